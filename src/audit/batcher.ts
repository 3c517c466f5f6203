const DELAY_MS = 100;
const RETRY_MS = 1000;
const MOST_ITEMS = 2000;
const MOST_CHARACTERS = 4_000_000;

/** Gathers records and writes them together. When it is full, or a write has failed, callers wait: nothing is dropped. */
export class Batcher<Item extends { readonly content: string }> {
  readonly #items: Item[] = [];
  #characters = 0;
  #timer: NodeJS.Timeout | null = null;
  #writing: Promise<void> | null = null;
  #closed = false;
  #isFailing = false;

  /** `write` is called with no items too, after `schedule` or `flush`. */
  constructor(private readonly write: (items: readonly Item[]) => Promise<void>) {}

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  async add(item: Item): Promise<void> {
    while (this.#isFailing || this.#items.length >= MOST_ITEMS || this.#characters >= MOST_CHARACTERS)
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
    if (!scheduled && this.isEmpty) return;
    await this.flush().catch((error) => {
      if (!this.isEmpty) throw error;
    });
  }

  #writeOnce(): Promise<void> {
    this.#writing ??= this.#writeBatch().finally(() => {
      this.#writing = null;
    });
    return this.#writing;
  }

  async #writeBatch(): Promise<void> {
    const batch = this.#items.slice();
    const characters = this.#characters;
    try {
      await this.write(batch);
    } catch (error) {
      this.#isFailing = !this.isEmpty;
      throw error;
    }
    this.#isFailing = false;
    this.#items.splice(0, batch.length);
    this.#characters -= characters;
  }
}
