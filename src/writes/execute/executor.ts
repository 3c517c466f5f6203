import type { NewRow } from '../../docket/row.js';
import type { WriteContext } from '../context.js';
import { type Approved, executeEntry } from './execute-entry.js';
import { isBlocked, SetAside } from './set-aside.js';

const PAGE_SIZE = 50;
/** Notices wake the executor. The poll is only a net under them, and the longest pause between retries. */
const POLL_MS = 5000;
const FIRST_RETRY_MS = 50;
/** A first attempt does not wait for locks, so that any number of blocked entries hold up no other. */
const FIRST_ATTEMPT = { lockWaitMs: 10 };
/** A lock that passes this soon leaves the order of entries as it is. */
const MOMENT_MS = 100;
const SLOW_MS = 2000;

/** Whether `work`, which never rejects, ends in that time. */
function endsWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void work.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/** Carries out this queue's approved entries, one at a time and in filing order. One that is held up is set aside. */
export class Executor {
  #running: Promise<void> | null = null;
  #wokenAgain = false;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;
  #failedPasses = 0;
  readonly #aside: SetAside;

  constructor(
    private readonly context: WriteContext,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#aside = new SetAside(context, onError);
  }

  /**
   * Resolves once every entry that was approved before this call has been tried. It never rejects. An
   * executor with nothing older to do starts on `approved` without reading it from the Docket again.
   */
  wake(approved?: NewRow): Promise<void> {
    this.#wokenAgain = true;
    if (this.#stopped) return Promise.resolve();
    const isNext = this.#failedPasses === 0 && approved?.labels.queue === this.context.queue;
    this.#running ??= this.#run(isNext ? approved : undefined);
    return this.#running.then(() => this.#aside.tried());
  }

  /** Lets the entries in hand finish. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#aside.stop();
    await this.#running;
    await this.#aside.tried();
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
    const listed = new Set<string>();
    let isClean = true;
    let cursor: string | null = null;
    do {
      const page = await gate.list(
        { allTenants: true, unexecuted: true, queue },
        { limit: PAGE_SIZE, cursor },
      );
      for (const view of page.items) {
        listed.add(view.entry.entryId);
        if (!this.#stopped && !(await this.#attempt(view))) isClean = false;
      }
      cursor = page.cursor;
    } while (cursor !== null && !this.#stopped);
    this.#aside.keepOnly(listed);
    return isClean;
  }

  async #attempt(view: Approved): Promise<boolean> {
    if (this.#aside.has(view)) {
      void this.#aside.retry(view);
      return false;
    }
    const attempt = executeEntry(this.context, view, FIRST_ATTEMPT);
    const isSlow = !(await endsWithin(Promise.allSettled([attempt]), SLOW_MS));
    if (isSlow && this.#aside.adopt(view, attempt)) return false;
    try {
      await attempt;
      return true;
    } catch (error) {
      if (!isBlocked(error)) return this.#report(error);
      const isAlone = this.#aside.isEmpty;
      const again = this.#aside.retry(view);
      if (isAlone) await endsWithin(again, MOMENT_MS);
      return false;
    }
  }

  #report(error: unknown): false {
    this.onError(error);
    return false;
  }
}
