/** Lets callers wait for a change to one entry, all through one subscription to the Docket. */
export class EntryWatch {
  readonly #waiters = new Map<string, Set<() => void>>();
  #closed = false;

  notify(entryId: string): void {
    for (const wake of this.#waiters.get(entryId) ?? []) wake();
  }

  close(): void {
    this.#closed = true;
    for (const entryId of this.#waiters.keys()) this.notify(entryId);
  }

  /**
   * Reads until `patienceMs` says that there is no more to wait for. That is given the time spent so far,
   * and the next read comes after what it returns, or sooner if the entry changes.
   */
  async until<Value>(
    entryId: string,
    read: () => Promise<Value>,
    patienceMs: (value: Value, spentMs: number) => number,
    signal?: AbortSignal,
  ): Promise<Value> {
    const start = performance.now();
    let endPause = (): void => {};
    const wake = (): void => endPause();
    const waiters = this.#waiters.get(entryId) ?? new Set();
    this.#waiters.set(entryId, waiters.add(wake));
    signal?.addEventListener('abort', wake);
    try {
      for (;;) {
        // Made before the read, so that a change during it is not missed.
        const pause = new Promise<void>((resolve) => {
          endPause = resolve;
        });
        const value = await read();
        const patience = patienceMs(value, performance.now() - start);
        if (patience <= 0 || this.#closed || signal?.aborted) return value;
        const timer = setTimeout(wake, patience);
        await pause;
        clearTimeout(timer);
        if (this.#closed || signal?.aborted) return value;
      }
    } finally {
      signal?.removeEventListener('abort', wake);
      waiters.delete(wake);
      if (waiters.size === 0) this.#waiters.delete(entryId);
    }
  }
}
