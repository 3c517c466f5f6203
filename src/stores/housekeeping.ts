import type { Clock } from '../common/clock.js';
import { createGate } from '../gate/create-gate.js';
import type { Storage } from './storage.js';

const DAY_MS = 86_400_000;
const TRIM_EVERY_MS = 3_600_000;

export interface Housekeeping {
  readonly storage: Pick<Storage, 'docket' | 'audit'>;
  readonly clock: Clock;
  /** With none, everything is kept. */
  readonly retentionDays: number | undefined;
  onError(error: unknown): void;
}

/** Runs the expiry sweeper, and retention if it is set. Returns what stops them. */
export function startHousekeeping({
  storage,
  clock,
  retentionDays,
  onError,
}: Housekeeping): () => Promise<void> {
  const retentionMs = retentionDays === undefined ? undefined : Math.ceil(retentionDays * DAY_MS);
  const sweeper = createGate({ docket: storage.docket, clock })
    .sweeper({ retentionMs, onError, intervalMs: 5000 })
    .start();
  if (retentionMs === undefined) return () => sweeper.stop();

  let trimming: Promise<unknown> = Promise.resolve();
  const trim = (): void => {
    const olderThan = new Date(Math.max(0, clock.now().getTime() - retentionMs));
    trimming = trimming.then(() => storage.audit.trim(olderThan)).catch(onError);
  };
  const timer = setInterval(trim, TRIM_EVERY_MS).unref();
  trim();
  return async () => {
    clearInterval(timer);
    await Promise.all([sweeper.stop(), trimming]);
  };
}
