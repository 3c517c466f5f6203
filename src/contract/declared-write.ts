import type { ExactNumber } from '../common/yaml/exact-number.js';
import type { PrincipalScope } from './principal-scope.js';

export type WriteOperation = 'create' | 'update' | 'delete';

/** Such as `30m` or `1h`. `durationMs` gives its length. */
export type Duration = string;

/** One write that an agent may propose. Where it names one of its own fields or key columns, the spelling is exact. */
export interface DeclaredWrite extends PrincipalScope {
  /** The tool's name. */
  readonly name: string;
  readonly description: string | null;
  /** `schema.table`. */
  readonly table: string;
  readonly operation: WriteOperation;
  /** The columns that identify the row. Never empty for an update or a delete. */
  readonly key: readonly string[];
  /** By column. Empty for a delete, and for nothing else. */
  readonly fields: Readonly<Record<string, WriteField>>;
  readonly review: Review;
  /** How long an approval stays good. */
  readonly execute_within: Duration;
  /** The write may delete or change other rows through foreign keys. */
  readonly cascade: boolean;
  /** The changed row may end outside the proposer's rows, as in a transfer to another store. */
  readonly may_leave?: boolean | undefined;
  /** The most entries of this write that one principal may have waiting. */
  readonly max_pending: number;
  readonly standing_orders: readonly StandingOrder[];
}

export interface WriteField {
  readonly required: boolean;
  readonly description: string | null;
  /** Each is `schema.table.column`. Null stands for columns of the same name and the foreign key's target. */
  readonly evidence_from: readonly string[] | null;
  readonly require_evidence: boolean;
  readonly source: FieldSource | null;
  /** Three capital letters. It makes the field Money. */
  readonly currency: string | null;
  /** As a foreign key, it may name a row that the proposer cannot see. */
  readonly any_row?: boolean | undefined;
}

/** A citation that the gateway builds itself. */
export interface FieldSource {
  /** `schema.table.column`. */
  readonly column: string;
  /** From a column of the source's table to a field or key column of the write. Never empty. */
  readonly match: Readonly<Record<string, string>>;
}

export interface Review {
  /** Null lets any reviewer of the tenant decide. */
  readonly reviewers: readonly string[] | null;
  /** A reviewer with one of these may decide too. */
  readonly roles?: readonly string[] | undefined;
  /** Above 1, `reviewers` names at least as many. */
  readonly approvals: number;
  /** Null stands for the gate's default. */
  readonly expires_in: Duration | null;
}

export interface StandingOrder {
  readonly id: string;
  readonly version: string;
  /** By field or key column. */
  readonly when: Readonly<Record<string, Condition>>;
  readonly once_per: readonly string[];
  readonly max_per_day: number | null;
}

/** `String(value)` gives its exact text. */
export type ListedValue = string | boolean | ExactNumber;

/** Either `in` or a range is set, never both. A bare list in the file is `in`. Bounds are inclusive. */
export interface Condition {
  readonly in: readonly ListedValue[] | null;
  readonly min: ExactNumber | null;
  readonly max: ExactNumber | null;
}
