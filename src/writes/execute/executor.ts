import type { NewRow } from '../../docket/row.js';
import type { WriteContext } from '../context.js';
import { type Approved, executeEntry } from './execute-entry.js';

const PAGE_SIZE = 50;
/** Notices wake the executor. The poll is only a net under them, and the longest pause between retries. */
const POLL_MS = 5000;
const FIRST_RETRY_MS = 50;

/** Carries out this queue's approved entries, one at a time and in filing order. */
export class Executor {
  #running: Promise<void> | null = null;
  #wokenAgain = false;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;
  #failedPasses = 0;

  constructor(
    private readonly context: WriteContext,
    private readonly onError: (error: unknown) => void,
  ) {}

  /**
   * Resolves once every entry that was approved before this call has been tried. It never rejects. An
   * executor with nothing older to do starts on `approved` without reading it from the Docket again.
   */
  wake(approved?: NewRow): Promise<void> {
    this.#wokenAgain = true;
    if (this.#stopped) return Promise.resolve();
    const isNext = this.#failedPasses === 0 && approved?.labels.queue === this.context.queue;
    this.#running ??= this.#run(isNext ? approved : undefined);
    return this.#running;
  }

  /** Lets the entry in hand finish. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#running;
    clearTimeout(this.#timer);
  }

  async #run(first: Approved | undefined): Promise<void> {
    clearTimeout(this.#timer);
    if (first) await this.#attempt(first);
    while (this.#wokenAgain && !this.#stopped) {
      this.#wokenAgain = false;
      const isClean = await this.#pass().catch((error: unknown) => this.#report(error));
      this.#failedPasses = isClean ? 0 : this.#failedPasses + 1;
    }
    this.#running = null;
    const pause = this.#failedPasses === 0 ? POLL_MS : FIRST_RETRY_MS * 2 ** (this.#failedPasses - 1);
    this.#timer = setTimeout(() => this.wake(), Math.min(pause, POLL_MS)).unref();
  }

  /** False if an entry must be tried again. One that fails does not hold up those behind it. */
  async #pass(): Promise<boolean> {
    const { gate, queue } = this.context;
    let isClean = true;
    let cursor: string | null = null;
    do {
      const page = await gate.list(
        { allTenants: true, unexecuted: true, queue },
        { limit: PAGE_SIZE, cursor },
      );
      for (const view of page.items) if (!this.#stopped && !(await this.#attempt(view))) isClean = false;
      cursor = page.cursor;
    } while (cursor !== null && !this.#stopped);
    return isClean;
  }

  #attempt(view: Approved): Promise<boolean> {
    return executeEntry(this.context, view).then(
      () => true,
      (error: unknown) => this.#report(error),
    );
  }

  #report(error: unknown): false {
    this.onError(error);
    return false;
  }
}
