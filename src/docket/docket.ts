import type { Status } from '../protocol/entry.js';
import type { DocketRow, NewRow, Tombstone } from './row.js';
import type { Change } from './row-rules.js';
import type { Search } from './search/search.js';

/** An entry outside the scope does not exist. */
export interface Scope {
  readonly tenantId: string;
  readonly conversationId?: string | undefined;
}

/** `{ allTenants: true }` is for maintenance: sweeps, lists and counts. */
export type WideScope =
  Scope | { readonly allTenants: true; readonly tenantId?: undefined; readonly conversationId?: undefined };

export type Filter = WideScope & {
  /** As read at `now`: a due entry is `expired`, not `pending`. */
  readonly status?: Status | undefined;
  /** Only entries that are approved and not yet executed. */
  readonly unexecuted?: boolean | undefined;
  readonly toolName?: string | undefined;
  readonly proposer?: string | undefined;
  readonly queue?: string | undefined;
  readonly likeness?: string | undefined;
};

export interface Slice {
  readonly limit: number;
  readonly newestFirst?: boolean | undefined;
  /** Start past this `sequence`, in the direction of travel. */
  readonly after?: number | undefined;
}

export interface Counter {
  readonly key: string;
  readonly max: number;
  /** 1 by default. */
  readonly by?: number | undefined;
}

/** Which of an entry's annexes: that of its filing, or that of its execution. */
export type AnnexPart = 'filing' | 'result';

/** Conditions of a filing. Keys belong to the row's tenant. */
export interface Claims {
  /** None may be held yet. Each is also in the row's `onceKeys`. */
  readonly once?: readonly string[] | undefined;
  /** Each goes up by its `by`, and must not then be above its `max`. */
  readonly counters?: readonly Counter[] | undefined;
  /** Fewer than this many entries of the same tenant, proposer and tool may read pending at `filedAt`. */
  readonly maxPending?: number | undefined;
}

export type FileOutcome =
  | { readonly kind: 'filed'; readonly row: DocketRow }
  | { readonly kind: 'exists'; readonly row: DocketRow | Tombstone }
  | { readonly kind: 'claim-failed'; readonly claim: keyof Claims };

export interface Retired {
  /** The number of rows. */
  readonly removed: number;
  readonly more: boolean;
  /** How many conversations went too, from a store that keeps them. */
  readonly conversations?: number;
}

export interface Batch {
  /** Those that this call changed, and no other caller's. */
  readonly rows: readonly DocketRow[];
  /** Whether work remains. */
  readonly more: boolean;
}

/**
 * Where entries are kept. Each method is atomic, and durable when it resolves. A store has no clock, and
 * returns rows as stored; the gate checks arguments, applies deadlines and makes cursors.
 */
export interface Docket {
  /**
   * Calls `checkNewRow`. If the tenant has this id, as a row or a tombstone, returns that and claims
   * nothing. If a claim fails, changes nothing. Otherwise stores the row at revision 0 with its counters,
   * and its `onceKeys` if it is approved.
   */
  file(row: NewRow, claims: Claims, annex?: string): Promise<FileOutcome>;
  /**
   * Text too large to be read with each row, which `file` or an `execute` change stored in its own write. It goes
   * when its row does. A store without this method is given none.
   */
  annex?(tenantId: string, entryId: string, part: AnnexPart): Promise<string | null>;
  get(tenantId: string, entryId: string): Promise<DocketRow | Tombstone | null>;
  /**
   * Stores and returns `applyChange(row, change)` if the stored revision is still `row.revision`; otherwise
   * returns `null`. If the change approves the entry, the same write holds the result's `onceKeys`.
   */
  update(row: DocketRow, change: Change): Promise<DocketRow | null>;
  /** In order of `sequence`. */
  list(filter: Filter, slice: Slice, now: Date): Promise<readonly DocketRow[]>;
  /** Like `list`, for one tenant's rows that meet `search`. A Docket that lacks it is searched by reading its rows. */
  search?(filter: Filter & Scope, search: Search, slice: Slice, now: Date): Promise<readonly DocketRow[]>;
  count(filter: Filter, now: Date): Promise<number>;
  countPendingByTenant(now: Date): Promise<ReadonlyMap<string, number>>;
  /** Applies the `expire` change to at most `limit` rows that are stored pending with `expiresAt <= now`. */
  expireDue(scope: WideScope, limit: number, now: Date): Promise<Batch>;
  /**
   * Returns at most `limit` pending rows with `now < expiresAt <= until`, each only once in its life.
   * The mark that ensures this is the store's own, and leaves the revision alone.
   */
  takeExpiring(scope: WideScope, limit: number, now: Date, until: Date): Promise<Batch>;
  /**
   * Replaces with `tombstoneOf(row)` at most `limit` rows whose `decidedAt ?? expiresAt` is before
   * `olderThan`, but never an unexecuted one. `olderThan` is not in the future. Claims stay.
   */
  retire(scope: WideScope, limit: number, olderThan: Date): Promise<Retired>;
  /** Deletes a tenant's rows, tombstones and claims. Returns the number of rows. */
  purge(tenantId: string): Promise<number>;
}
