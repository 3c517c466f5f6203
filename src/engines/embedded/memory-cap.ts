import { EngineError } from '../engine-error.js';

interface Capped {
  kill(cause: EngineError): unknown;
}

/** The memory cap ended the query's process. */
export class OverCapError extends EngineError {
  constructor(megabytes: number) {
    super(
      'resources',
      `The query was stopped at the memory cap of ${megabytes} MB. Ask for less, or have --max-memory-mb raised.`,
    );
  }
}

/** What the processes of one database may grow by, together. Past it, the largest is ended. */
export class MemoryCap {
  readonly #grown = new Map<Capped, number>();

  constructor(private readonly megabytes: number) {}

  get bytes(): number {
    return this.megabytes * 2 ** 20;
  }

  report(reporter: Capped, bytes: number): void {
    const sizes = [...this.#grown.set(reporter, bytes)];
    if (sizes.reduce((sum, [, size]) => sum + size, 0) <= this.bytes) return;
    const [largest] = sizes.reduce((most, each) => (each[1] > most[1] ? each : most));
    largest.kill(new OverCapError(this.megabytes));
  }

  forget(ended: Capped): void {
    this.#grown.delete(ended);
  }
}
