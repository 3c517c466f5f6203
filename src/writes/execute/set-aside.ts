import { SetupError } from '../../common/setup-error.js';
import { EngineError } from '../../engines/engine-error.js';
import { LOCK_TIMEOUT_MS } from '../../engines/limits.js';
import type { WriteContext } from '../context.js';
import { type Approved, executeEntry } from './execute-entry.js';

const SHORT_WAIT_MS = 250;
/** Most locks pass sooner, such as that of another executor on the same entry. */
const NOTICE_MS = 1000;
/** One for each of the two lanes here, and one for all else. */
const LEAST_CONNECTIONS = 3;

interface Waiting {
  attempt: Promise<void> | null;
  readonly notice: NodeJS.Timeout;
}

export const isBlocked = (error: unknown): boolean =>
  error instanceof EngineError && (error.fault === 'conflict' || error.fault === 'timeout');

/**
 * Entries that met another session's lock, or are slow. However many there are, they use two connections: one
 * waits long, so that a busy row is won at last, and on the other the rest take short turns.
 */
export class SetAside {
  readonly #entries = new Map<string, Waiting>();
  #isLongLaneFree: boolean;
  #shortLane: Promise<unknown> = Promise.resolve();
  #stopped = false;

  constructor(
    private readonly context: WriteContext,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#isLongLaneFree = (context.writer.concurrency ?? 1) >= LEAST_CONNECTIONS;
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  has({ entry }: Approved): boolean {
    return this.#entries.has(entry.entryId);
  }

  /** Tries the entry, unless that is under way. It never rejects. */
  retry(view: Approved): Promise<void> {
    const underWay = this.#entries.get(view.entry.entryId)?.attempt;
    if (underWay) return underWay;
    if (this.#isLongLaneFree) return this.#inLongLane(view, this.#execute(view, LOCK_TIMEOUT_MS));
    const attempt = this.#shortLane.then(() => this.#execute(view, SHORT_WAIT_MS));
    this.#shortLane = attempt.catch(() => {});
    return this.#follow(view, attempt);
  }

  /** Takes over a slow attempt, if there is room. */
  adopt(view: Approved, attempt: Promise<void>): boolean {
    if (!this.#isLongLaneFree) return false;
    void this.#inLongLane(view, attempt);
    return true;
  }

  /** Forgets those that another executor has settled. */
  keepOnly(entryIds: ReadonlySet<string>): void {
    for (const [entryId, { attempt }] of this.#entries)
      if (!attempt && !entryIds.has(entryId)) this.#forget(entryId);
  }

  /** Resolves when the attempts that are now under way have ended. */
  async tried(): Promise<void> {
    await Promise.all([...this.#entries.values()].map(({ attempt }) => attempt));
  }

  /** Starts no further attempt. */
  stop(): void {
    this.#stopped = true;
  }

  async #execute(view: Approved, lockWaitMs: number): Promise<void> {
    if (!this.#stopped) await executeEntry(this.context, view, { lockWaitMs });
  }

  #inLongLane(view: Approved, attempt: Promise<void>): Promise<void> {
    this.#isLongLaneFree = false;
    return this.#follow(view, attempt).then(() => {
      this.#isLongLaneFree = true;
    });
  }

  #follow({ entry: { entryId, toolName } }: Approved, attempt: Promise<void>): Promise<void> {
    const message = `Entry ${entryId} (${toolName}) is held up in the database, most likely by another session's lock. It runs when it can, and other entries go on.`;
    const waiting = this.#entries.get(entryId) ?? {
      attempt: null,
      notice: setTimeout(() => this.#stopped || this.onError(new SetupError(message)), NOTICE_MS).unref(),
    };
    this.#entries.set(entryId, waiting);
    waiting.attempt = attempt.then(
      () => this.#forget(entryId),
      (error: unknown) => {
        waiting.attempt = null;
        if (isBlocked(error)) return;
        this.#forget(entryId);
        this.onError(error);
      },
    );
    return waiting.attempt;
  }

  #forget(entryId: string): void {
    clearTimeout(this.#entries.get(entryId)?.notice);
    this.#entries.delete(entryId);
  }
}
