import type { CallOptions } from './engine.js';
import { cancelled, EngineError, StaleConnectionError, timedOut } from './engine-error.js';
import { LONGEST_TIMEOUT_MS } from './limits.js';
import type { Link } from './pool.js';
import { FIRST_LOOK_MS, watchLine } from './silence.js';

/**
 * Answers a timeout or a cancellation at once, even if the database or the network never does. `onDoubt` hears
 * that the link may have gone silent.
 */
export function supervised<L extends Link, T>(
  link: L,
  { timeoutMs, signal, parameters = [] }: CallOptions,
  work: (link: L) => Promise<T>,
  onDoubt: () => void,
): Promise<T> {
  if (signal?.aborted) return Promise.reject(cancelled());
  return new Promise((resolve, reject) => {
    let isOver = false;
    const disarm = (): void => {
      isOver = true;
      clearTimeout(timer);
      clearTimeout(watch);
      signal?.removeEventListener('abort', cancel);
    };
    const stop = (error: EngineError): void => {
      disarm();
      reject(error);
      void link.close();
    };
    const cancel = (): void => stop(cancelled());
    const expire = (): void => {
      // It was too short a wait for the watch to have looked.
      if (line && timeoutMs <= 3 * FIRST_LOOK_MS) onDoubt();
      stop(timedOut(timeoutMs));
    };
    const { line } = link;
    const timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
    const watch = line && setTimeout(() => void watchLine(line, () => isOver, onDoubt), FIRST_LOOK_MS);
    signal?.addEventListener('abort', cancel);
    work(link).then(
      (result) => {
        disarm();
        resolve(result);
      },
      (error: unknown) => {
        disarm();
        reject(withoutSecrets(error, parameters));
      },
    );
  });
}

/** A driver's error holds more than its message, such as the values bound, so it is left behind. */
function withoutSecrets(error: unknown, secrets: readonly string[]): unknown {
  if (secrets.length === 0 || !(error instanceof EngineError)) return error;
  const message = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), error.message);
  return error instanceof StaleConnectionError
    ? new StaleConnectionError(message, { isOurDoing: error.isOurDoing })
    : new EngineError(error.fault, message);
}
