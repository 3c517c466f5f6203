import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../common/clock.js';
import { createGate } from '../gate/create-gate.js';
import type { Storage } from './storage.js';

const DAY_MS = 86_400_000;
const INDEX_EVERY_MS = 5000;
const TRIM_EVERY_MS = 3_600_000;

export interface Housekeeping {
  readonly storage: Pick<Storage, 'docket' | 'audit' | 'indexEntries'>;
  readonly clock: Clock;
  /** With none, everything is kept. */
  readonly retentionDays: number | undefined;
  onError(error: unknown): void;
}

function startIndexing({ storage, onError }: Pick<Housekeeping, 'storage' | 'onError'>): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const running = (async (): Promise<void> => {
    do await storage.indexEntries(signal).catch(onError);
    while (await sleep(INDEX_EVERY_MS, true, { signal, ref: false }).catch(() => false));
  })();
  return () => {
    stopping.abort();
    return running;
  };
}

/** Runs the expiry sweeper, the search index's upkeep, and retention if it is set. Returns what stops them. */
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
  const stopIndexing = startIndexing({ storage, onError });
  const stop = async (): Promise<void> => void (await Promise.all([sweeper.stop(), stopIndexing()]));
  if (retentionMs === undefined) return stop;

  let trimming: Promise<unknown> = Promise.resolve();
  const trim = (): void => {
    const olderThan = new Date(Math.max(0, clock.now().getTime() - retentionMs));
    trimming = trimming.then(() => storage.audit.trim(olderThan)).catch(onError);
  };
  const timer = setInterval(trim, TRIM_EVERY_MS).unref();
  trim();
  return async () => {
    clearInterval(timer);
    await Promise.all([stop(), trimming]);
  };
}
