// A connection can go silent while it is still being opened, when there is no session to ask about.
import type { Line } from './silence.js';

/** When a second and a third attempt start beside a first that has no answer. */
const OVERTAKE_MS = [2500, 8000];
const LONGEST_SET_UP_MS = 30_000;

/** The first connection that opens. Only the first attempt's failure counts, so its time limit holds. */
export function firstToOpen<L extends { close(): Promise<void> }>(
  connect: (giveUp: AbortSignal) => Promise<L>,
  giveUp: AbortSignal,
): Promise<L> {
  return new Promise((resolve, reject) => {
    const attempts = new Set<AbortController>();
    let isOver = false;
    const end = (): void => {
      isOver = true;
      timers.forEach(clearTimeout);
      giveUp.removeEventListener('abort', end);
      for (const attempt of attempts) attempt.abort(giveUp.reason);
    };
    const start = async (): Promise<void> => {
      const attempt = new AbortController();
      attempts.add(attempt);
      const link = await connect(attempt.signal).finally(() => attempts.delete(attempt));
      if (isOver) {
        await link.close();
        throw giveUp.reason;
      }
      end();
      resolve(link);
    };
    const timers = OVERTAKE_MS.map((ms) => setTimeout(() => start().catch(() => {}), ms));
    giveUp.addEventListener('abort', end);
    start().catch((error: unknown) => {
      end();
      reject(error);
    });
  });
}

/** Runs a new connection's first statements, and closes it if they fail, go unanswered or are given up. */
export async function settingUp<L extends Line & { close(): Promise<void> }>(
  link: L,
  giveUp: AbortSignal | undefined,
  work: () => Promise<unknown>,
): Promise<L> {
  const cut = (): void => link.cut();
  const timer = setTimeout(cut, LONGEST_SET_UP_MS);
  giveUp?.addEventListener('abort', cut);
  try {
    giveUp?.throwIfAborted();
    await work();
    return link;
  } catch (error) {
    await link.close();
    throw error;
  } finally {
    clearTimeout(timer);
    giveUp?.removeEventListener('abort', cut);
  }
}
