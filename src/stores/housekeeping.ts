import { setTimeout as sleep } from 'node:timers/promises';
import { type Clock, systemClock } from '../common/clock.js';
import { createGate } from '../gate/create-gate.js';
import { waryOfLeaps } from './leaps.js';
import type { Storage } from './storage.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const OFTEN_MS = 5000;
const ENTRIES_AT_ONCE = 100;
/** Other gateways on the Docket may have a longer idle spell than this one. */
const BUDGETS_KEPT_MS = 30 * DAY_MS;

export interface Housekeeping {
  readonly storage: Pick<Storage, 'docket' | 'audit' | 'budgets' | 'indexEntries'>;
  readonly clock: Clock;
  /** With none, everything is kept. */
  readonly retentionDays: number | undefined;
  onError(error: unknown): void;
}

/** Runs the expiry sweeper, the search index's upkeep, and retention if it is set. Returns what stops them. */
export function startHousekeeping({
  storage,
  clock,
  retentionDays,
  onError,
}: Housekeeping): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const every = async (intervalMs: number, chore: () => Promise<unknown>): Promise<void> => {
    do await chore().catch((error: unknown) => signal.aborted || onError(error));
    while (await sleep(intervalMs, true, { signal, ref: false }).catch(() => false));
  };
  // A host's own clock may leap on purpose.
  const removalClock = clock === systemClock ? waryOfLeaps(clock) : clock;
  const ago = (ms: number): Date => new Date(Math.max(0, removalClock.now().getTime() - Math.ceil(ms)));

  // Nobody hears this gate's warnings: the outbox draws its own.
  const sweeper = createGate({ docket: storage.docket, clock })
    .sweeper({ onError, intervalMs: OFTEN_MS, warnAheadMs: 0 })
    .start();
  const chores = [
    every(OFTEN_MS, () => storage.indexEntries(signal)),
    every(HOUR_MS, () => storage.budgets.forget(ago(BUDGETS_KEPT_MS).getTime(), signal)),
  ];
  if (retentionDays !== undefined) {
    const cutoff = (): Date => ago(retentionDays * DAY_MS);
    const retire = async (): Promise<void> => {
      for (let more = true; more && !signal.aborted; )
        ({ more } = await storage.docket.retire({ allTenants: true }, ENTRIES_AT_ONCE, cutoff()));
    };
    chores.push(
      every(OFTEN_MS, retire),
      every(HOUR_MS, () => storage.audit.trim(cutoff(), signal)),
    );
  }
  return async () => {
    stopping.abort();
    await Promise.all([sweeper.stop(), ...chores]);
  };
}
