import type { Json } from '../common/json.js';
import type { CardNotes } from '../protocol/card.js';
import type { DocketEntry, Execution, Status } from '../protocol/entry.js';

/** Fixed at filing. A store indexes `queue`, `proposer` and `likeness`. */
export interface Labels {
  /** Which executor should run the entry. */
  readonly queue: string | null;
  readonly proposer: string | null;
  /** A digest of the proposer's roles and attributes, if it has any. */
  readonly claims?: string;
  /** Equal for entries that were filed with the same values. */
  readonly likeness?: string;
  /** The rules under which it was proposed, for an audit log. */
  readonly contractDigest: string | null;
  /** What it changes, for the same. */
  readonly database?: string;
  readonly tables?: readonly string[];
}

export interface Links {
  /** The executed entry that this one reverses. */
  readonly undoes: string | null;
  /** The entries filed to reverse this one, oldest first, whatever became of them. */
  readonly undos: readonly string[];
}

/** An entry and all that is kept beside it. It is plain JSON, so a store may keep it as one text. */
export interface NewRow {
  /** As stored: a due entry is still `pending` here until it is swept. Read it with `entryAt`. */
  readonly entry: DocketEntry;
  readonly notes: CardNotes;
  /** The host's own data. The gate never looks inside. */
  readonly attachment: Json;
  /** The executor's own data on how the entry ended, likewise. */
  readonly result?: Json;
  readonly labels: Labels;
  readonly links: Links;
  /** Keys that the tenant holds for good once this entry is approved, by anyone. */
  readonly onceKeys: readonly string[];
  /** Someone has acted on its expiry, so no decision may land, even by a clock that runs behind. */
  readonly lapsed: boolean;
}

export interface DocketRow extends NewRow {
  /** A positive integer that grows in filing order. The store assigns it. */
  readonly sequence: number;
  /** 0 at filing, and one more after each change. */
  readonly revision: number;
}

/** What retention leaves of an entry, so that a replay still finds its outcome. It holds no field value. */
export interface Tombstone {
  readonly retired: true;
  readonly tenantId: string;
  readonly entryId: string;
  readonly toolName: string;
  readonly proposer: string | null;
  readonly claims?: string;
  readonly status: Status;
  readonly execution: Execution | null;
  readonly decidedAt: string;
  readonly supersededBy?: string;
}

export function isTombstone(found: object): found is Tombstone {
  return 'retired' in found;
}

export function tombstoneOf({ entry, labels }: NewRow): Tombstone {
  return {
    retired: true,
    tenantId: entry.tenantId,
    entryId: entry.entryId,
    toolName: entry.toolName,
    proposer: labels.proposer,
    ...(labels.claims && { claims: labels.claims }),
    status: entry.status === 'pending' ? 'expired' : entry.status,
    execution: entry.execution,
    decidedAt: entry.decidedAt ?? entry.expiresAt,
    ...(entry.lineage.supersededBy && { supersededBy: entry.lineage.supersededBy }),
  };
}
