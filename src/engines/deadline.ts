import type { CallOptions } from './engine.js';
import { EngineError } from './engine-error.js';

/** Gives `work` a signal that aborts, with an `EngineError`, when the call is cancelled or its time is up. */
export async function withDeadline<Result>(
  { timeoutMs, signal }: CallOptions,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new EngineError('cancelled', 'The query was cancelled.'));
  const late = `The query ran past its limit of ${timeoutMs / 1000} s, and was stopped.`;
  const timer = setTimeout(() => controller.abort(new EngineError('timeout', late)), timeoutMs);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    controller.signal.throwIfAborted();
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
