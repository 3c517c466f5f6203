import type { CallOptions } from './engine.js';
import { cancelled, type EngineError, timedOut } from './engine-error.js';
import { LONGEST_TIMEOUT_MS } from './limits.js';

/** The end of some work, by its time limit or its caller's signal. Its steps go through `race`, one at a time. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #passed: EngineError | null = null;
  #fail: ((error: EngineError) => void) | null = null;

  constructor(
    timeoutMs: number,
    private readonly caller: AbortSignal | undefined,
    late: () => EngineError,
  ) {
    this.#timer = setTimeout(() => this.#pass(late()), Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
    if (caller?.aborted) this.#cancel();
    else caller?.addEventListener('abort', this.#cancel);
  }

  /** Tells the work to stop. A step ends even if the work takes no notice. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Why the work was stopped, if it was. */
  get passed(): EngineError | null {
    return this.#passed;
  }

  race<T>(step: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#passed) return reject(this.#passed);
      this.#fail = reject;
      step().then(resolve, reject);
    });
  }

  end(): void {
    clearTimeout(this.#timer);
    this.caller?.removeEventListener('abort', this.#cancel);
  }

  readonly #cancel = (): void => this.#pass(cancelled());

  #pass(error: EngineError): void {
    this.#passed ??= error;
    this.#fail?.(this.#passed);
    this.#controller.abort(this.#passed);
  }
}

/** For one query. It is not begun if its caller has already given up. */
export async function withDeadline<Result>(
  { timeoutMs, signal }: CallOptions,
  work: (deadline: Deadline) => Promise<Result>,
): Promise<Result> {
  const deadline = new Deadline(timeoutMs, signal, () => timedOut(timeoutMs));
  try {
    if (deadline.passed) throw deadline.passed;
    return await work(deadline);
  } finally {
    deadline.end();
  }
}
