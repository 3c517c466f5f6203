import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../common/setup-error.js';
import type { NewRow } from '../docket/row.js';
import { changeOf, ENTRY_EVENTS_BETWEEN, type EntryEventRow, STRIDE } from './audit/entry-changes.js';
import type { Database } from './sql/database.js';
import type { EntryChange } from './storage.js';

type Listener = (change: EntryChange, row?: NewRow) => void;

/** An event still queued after this long was left by a process that died. */
const ABANDONED_MS = 500;

const CHAIN_STATE = `SELECT seq, (SELECT content FROM countersign.audit_queue ORDER BY id LIMIT 1) AS queued
  FROM countersign.audit_head`;

/** Tells listeners of changes to entries: this process's directly, and the others' by following the audit chain. */
export class ChangeFeed {
  readonly #listeners = new Set<Listener>();
  /** This process's events that the chain has yet to bring round again. */
  readonly #told = new Set<string>();
  #position = 0;
  #queued: { readonly content: string | null; readonly since: number } = { content: null, since: 0 };
  #stopWatching: (() => void) | null = null;
  #following: Promise<void> | null = null;
  #wokenMeanwhile = false;

  constructor(
    private readonly database: Database,
    private readonly sealSoon: () => void,
  ) {}

  async subscribe(listener: Listener): Promise<() => void> {
    const [state] = await this.database.all<{ seq: number }>(CHAIN_STATE);
    if (!this.#stopWatching) {
      this.#position = state?.seq ?? 0;
      this.#stopWatching = this.database.watch(() => this.#wake());
    }
    const subscription: Listener = (change, row) => listener(change, row);
    this.#listeners.add(subscription);
    return () => {
      this.#listeners.delete(subscription);
      if (this.#listeners.size === 0) this.#stop();
    };
  }

  /** Called once this process has committed the event. */
  announce(content: string, row?: NewRow): void {
    if (this.#listeners.size === 0) return;
    this.#told.add(content);
    this.#tell(content, row);
  }

  async close(): Promise<void> {
    this.#listeners.clear();
    this.#stop();
    await this.#following;
  }

  #stop(): void {
    this.#stopWatching?.();
    this.#stopWatching = null;
    this.#told.clear();
  }

  #wake(): void {
    this.#wokenMeanwhile = this.#following !== null;
    if (this.#following || !this.#stopWatching) return;
    this.#following = this.#follow()
      // The next wake starts from the same place.
      .catch(() => {})
      .finally(() => {
        this.#following = null;
        if (this.#wokenMeanwhile) this.#wake();
      });
  }

  async #follow(): Promise<void> {
    const [state] = await this.database.all<{ seq: number; queued: string | null }>(CHAIN_STATE);
    if (!state) return;
    if (state.queued !== this.#queued.content)
      this.#queued = { content: state.queued, since: performance.now() };
    else if (state.queued !== null && performance.now() - this.#queued.since > ABANDONED_MS) this.sealSoon();

    while (this.#position < state.seq && this.#stopWatching) {
      const through = Math.min(state.seq, this.#position + STRIDE);
      const rows = await this.database.all<EntryEventRow>(ENTRY_EVENTS_BETWEEN, this.#position, through);
      this.#position = through;
      for (const { content } of rows) if (!this.#told.delete(content)) this.#tell(content);
      if (through < state.seq) await nextTurn();
    }
  }

  #tell(content: string, row?: NewRow): void {
    const change = changeOf(content);
    for (const listener of this.#listeners) {
      try {
        listener(change, row);
      } catch (error) {
        // The change is stored: a listener must not make it look as if it failed.
        process.emitWarning(`A listener to the Docket threw: ${messageOf(error)}`);
      }
    }
  }
}
