import { cancelled, EngineError } from '../engines/engine-error.js';
import { LONGEST_TIMEOUT_MS } from '../engines/limits.js';

/** What a call may take beyond its query's time limit, to wait, connect and check the schema. */
const GRACE_MS = 1000;

/** The end of one call, whatever it is waiting for. Its steps go through `race`, one at a time. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #passed: EngineError | null = null;
  #fail: ((error: EngineError) => void) | null = null;

  constructor(
    timeoutMs: number,
    private readonly caller?: AbortSignal,
  ) {
    const expire = (): void =>
      this.#pass(new EngineError('timeout', `The database gave no answer in ${timeoutMs / 1000} s.`));
    this.#timer = setTimeout(expire, Math.min(timeoutMs + GRACE_MS, LONGEST_TIMEOUT_MS));
    if (caller?.aborted) this.#cancel();
    else caller?.addEventListener('abort', this.#cancel);
  }

  /** Tells an engine to stop. The call ends even if the engine takes no notice. */
  get signal(): AbortSignal {
    return this.#controller.signal;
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
