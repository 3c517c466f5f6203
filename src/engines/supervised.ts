import { withDeadline } from './deadline.js';
import type { CallOptions } from './engine.js';
import { EngineError, StaleConnectionError } from './engine-error.js';
import type { Link } from './pool.js';
import { FIRST_LOOK_MS, watchLine } from './silence.js';

/**
 * Answers a timeout or a cancellation at once, even if the database or the network never does. `onDoubt` hears
 * that the link may have gone silent.
 */
export function supervised<L extends Link, T>(
  link: L,
  options: CallOptions,
  work: (link: L) => Promise<T>,
  onDoubt: () => void,
): Promise<T> {
  return withDeadline(options, async (deadline) => {
    const { line } = link;
    let isOver = false;
    const watch = line && setTimeout(() => void watchLine(line, () => isOver, onDoubt), FIRST_LOOK_MS);
    try {
      return await deadline.race(() => work(link));
    } catch (error) {
      if (error !== deadline.passed) throw withoutSecrets(error, options.parameters ?? []);
      // It was too short a wait for the watch to have looked.
      if (line && deadline.passed?.fault === 'timeout' && options.timeoutMs <= 3 * FIRST_LOOK_MS) onDoubt();
      void link.close();
      throw error;
    } finally {
      isOver = true;
      clearTimeout(watch);
    }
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
