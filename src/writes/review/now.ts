// How a waiting entry stands against the database and the rest of the queue.
import type { StaleRow } from './set-view.js';

export const MOST_STALE = 100;
export const MOST_OTHERS = 5;

/** Another waiting entry that changes or deletes some of the same rows. */
export interface OtherEntry {
  readonly entryId: string;
  readonly write: string;
  readonly proposer: string | null;
  /** How many it shares. */
  readonly rows: number;
}

export interface OthersWaiting {
  /** The first few. */
  readonly others: readonly OtherEntry[];
  readonly otherCount: number;
}

export interface Now extends OthersWaiting {
  /** False where no gateway for the entry's database could be asked, and once the entry is settled. */
  readonly checked: boolean;
  /** The first hundred. */
  readonly stale: readonly StaleRow[];
  readonly staleCount: number;
}

export const nowOf = (stale: readonly StaleRow[] | null, others: OthersWaiting): Now => ({
  checked: stale !== null,
  stale: stale?.slice(0, MOST_STALE) ?? [],
  staleCount: stale?.length ?? 0,
  ...others,
});
