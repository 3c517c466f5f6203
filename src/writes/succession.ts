import { EntryWatch } from './entry-watch.js';

/** One gateway's writes through its changes of contract. Only the newest executor takes entries. */
export class Succession {
  /** Shared, so that an agent who began to wait under one contract is woken under the next. */
  readonly watch = new EntryWatch();
  #stopLatest: (() => Promise<void>) | null = null;
  #stopping: Promise<unknown> = Promise.resolve();

  get hasBegun(): boolean {
    return this.#stopLatest !== null;
  }

  /** Stops the former executor. The entry that it has in hand finishes, and nothing waits for that. */
  takeOver(stop: () => Promise<void>): void {
    const former = this.#stopLatest;
    this.#stopLatest = stop;
    this.#stopping = Promise.all([this.#stopping, former?.()]).then(() => {});
  }

  async close(): Promise<void> {
    this.watch.close();
    await Promise.all([this.#stopping, this.#stopLatest?.()]);
  }
}
