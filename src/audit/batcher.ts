const DELAY_MS = 100;
const RETRY_MS = 1000;
const MOST_ITEMS = 2000;
const MOST_CHARACTERS = 4_000_000;
/** One write is small, since SQLite runs it on the event loop. */
const ITEMS_AT_ONCE = 500;
const CHARACTERS_AT_ONCE = 500_000;

/** Gathers records and writes them together. When it is full, or a write has failed, callers wait: nothing is dropped. */
export class Batcher<Item extends { readonly content: string }> {
  readonly #items: Item[] = [];
  #characters = 0;
  #timer: NodeJS.Timeout | null = null;
  #writing: Promise<void> | null = null;
  #closed = false;
  #isFailing = false;

  /** `write` is called with no items too, after `schedule` or `flush`. `onFailing` hears of each outage once. */
  constructor(
    private readonly write: (items: readonly Item[]) => Promise<void>,
    private readonly onFailing: (error: unknown) => void,
  ) {}

  get size(): number {
    return this.#items.length;
  }

  get isFailing(): boolean {
    return this.#isFailing;
  }

  async add(item: Item): Promise<void> {
    while (this.#isFailing || this.size >= MOST_ITEMS || this.#characters >= MOST_CHARACTERS)
      await this.#writeOnce();
    if (this.#closed) throw new Error('The audit log is closed.');
    this.#items.push(item);
    this.#characters += item.content.length;
    this.schedule();
  }

  schedule(delayMs = DELAY_MS): void {
    if (this.#timer || this.#closed) return;
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.flush().catch(() => this.schedule(RETRY_MS));
    }, delayMs);
    // A first attempt keeps the process alive. Retries against a dead database must not.
    if (delayMs === RETRY_MS) this.#timer.unref();
  }

  /** Writes all that was added before this call. */
  async flush(): Promise<void> {
    await this.#writing?.catch(() => {});
    await this.#writeOnce();
  }

  async close(): Promise<void> {
    const scheduled = this.#timer !== null || this.#writing !== null;
    this.#closed = true;
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    if (!scheduled && this.size === 0) return;
    await this.flush().catch((error) => {
      if (this.size > 0) throw error;
    });
  }

  #writeOnce(): Promise<void> {
    this.#writing ??= this.#writeAll().finally(() => {
      this.#writing = null;
    });
    return this.#writing;
  }

  async #writeAll(): Promise<void> {
    let left = this.size;
    try {
      do left -= await this.#writeFirst(Math.min(left, ITEMS_AT_ONCE));
      while (left > 0);
      this.#isFailing = false;
    } catch (error) {
      const isNews = !this.#isFailing && !this.#closed;
      this.#isFailing = true;
      if (isNews) this.onFailing(error);
      throw error;
    }
  }

  /** Gives how many it wrote. */
  async #writeFirst(most: number): Promise<number> {
    const batch: Item[] = [];
    let characters = 0;
    for (const item of this.#items) {
      if (batch.length === most || characters >= CHARACTERS_AT_ONCE) break;
      batch.push(item);
      characters += item.content.length;
    }
    await this.write(batch);
    this.#items.splice(0, batch.length);
    this.#characters -= characters;
    return batch.length;
  }
}
