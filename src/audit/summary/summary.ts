// What `audit summary --json` prints, and the inbox's page plots. Types only.

export interface TableReader {
  readonly tenant: string;
  readonly principal: string | null;
  readonly reads: number;
}

/** A query of two tables is a read of each. */
export interface TableReads {
  /** Null if only records that name no database name this table. */
  readonly database: string | null;
  readonly table: string;
  readonly reads: number;
  readonly reader_count: number;
  readonly readers: readonly TableReader[];
}

/** A refusal counts once, under the first check that it broke. */
export interface RefusalCount {
  /** `blocked` is governance refusing, and `error` is a failure. */
  readonly kind: string;
  readonly code: string;
  readonly rule: string | null;
  readonly count: number;
  /** How many different callers met it. */
  readonly callers: number;
  /** The latest one's. */
  readonly message: string | null;
}

/** From a proposal to the last approval that it needed. Standing Orders take no time, and are left out. */
export interface ApprovalTimes {
  readonly count: number;
  readonly median_seconds: number | null;
  readonly p90_seconds: number | null;
  readonly longest_seconds: number | null;
  /** Each counts those that the one before does not. The last has no bound. */
  readonly histogram: readonly { readonly under_seconds: number | null; readonly count: number }[];
}

/** What became of one write's entries in the period. A reviewer's undo is not among them. */
export interface WriteCounts {
  readonly tenant: string;
  readonly tool: string;
  readonly proposed: number;
  readonly approved_unchanged: number;
  readonly corrected: number;
  readonly rejected: number;
  readonly expired: number;
  readonly withdrawn: number;
  readonly by_standing_order: number;
  /** People approved it at least once, and never corrected or rejected it. */
  readonly always_approved_unchanged: boolean;
}

export interface HourCounts {
  readonly start: string;
  readonly reads: number;
  readonly refusals: number;
}

/** In each list but `hours`, the most frequent comes first. */
export interface AuditSummary {
  readonly since: string | null;
  readonly until: string | null;
  readonly reads: number;
  readonly refusals: number;
  /** Only those with a read or a refusal, in order. They are counted from `since`. */
  readonly hours: readonly HourCounts[];
  readonly table_count: number;
  readonly tables: readonly TableReads[];
  readonly refused: readonly RefusalCount[];
  readonly approvals: ApprovalTimes;
  readonly writes: readonly WriteCounts[];
}
