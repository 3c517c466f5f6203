import type { ExactNumber } from '../common/yaml/exact-number.js';
import type { PrincipalScope } from './principal-scope.js';

export type WriteOperation = 'create' | 'update' | 'delete' | 'call';

/** The most rows of one step. */
export const MOST_ROWS = 10_000;

/** Such as `30m` or `1h`. `durationMs` gives its length. */
export type Duration = string;

/** What a write, or one of its steps, does. Where it names one of its own fields or key columns, the spelling is exact. */
export interface Change {
  /** `schema.table`. */
  readonly table?: string | undefined;
  /** `schema.name`, for a call. */
  readonly procedure?: string | undefined;
  readonly operation?: WriteOperation | undefined;
  /** The columns that identify a row. Never empty for an update or a delete. */
  readonly key: readonly string[];
  /** By column, or for a call by argument. Empty for a delete. */
  readonly fields: Readonly<Record<string, WriteField>>;
  /** It may delete or change other rows through foreign keys. */
  readonly cascade: boolean;
  /** A changed row may end outside the proposer's rows, as in a transfer to another store. */
  readonly may_leave?: boolean | undefined;
  /** Left out, it is 1. */
  readonly max_rows?: number | undefined;
  /** SQL that each row must meet, at proposal and at execution. */
  readonly only_if?: string | undefined;
}

export interface WrittenStep extends Change {
  readonly name: string;
  readonly description?: string | undefined;
  /** A proposal may leave it out. */
  readonly optional?: boolean | undefined;
}

/** One write that an agent may propose. `stepsOf` gives what it does, whether or not it has `steps`. */
export interface DeclaredWrite extends PrincipalScope, Change {
  /** The tool's name. */
  readonly name: string;
  readonly description: string | null;
  readonly steps?: readonly WrittenStep[] | undefined;
  readonly review: Review;
  /** How long an approval stays good. */
  readonly execute_within: Duration;
  /** The most entries of this write that one principal may have waiting. */
  readonly max_pending: number;
  readonly standing_orders: readonly StandingOrder[];
}

export interface DeclaredStep extends Pick<Change, 'key' | 'fields' | 'cascade'> {
  /** Null for a write that has no `steps`. */
  readonly name: string | null;
  readonly description: string | null;
  readonly operation: WriteOperation;
  /** For a call, the procedure. */
  readonly table: string;
  readonly may_leave: boolean;
  readonly max_rows: number;
  readonly only_if: string | null;
  readonly optional: boolean;
}

/** In the order that they run. A write with no `steps` is one. */
export function stepsOf(write: DeclaredWrite): DeclaredStep[] {
  const written = write.steps ?? [{ ...write, name: null, description: null, optional: false }];
  return written.map((step) => ({
    name: step.name,
    description: step.description ?? null,
    operation: step.operation ?? 'update',
    table: step.table ?? step.procedure ?? '',
    key: step.key,
    fields: step.fields,
    cascade: step.cascade,
    may_leave: step.may_leave === true,
    max_rows: step.max_rows ?? 1,
    only_if: step.only_if ?? null,
    optional: step.optional === true,
  }));
}

/** How an Affidavit, a correction and a Standing Order name a column of a step. */
export const inStep = (step: string | null, column: string): string =>
  step === null ? column : `${step}.${column}`;

/** The step and the column of a `from`. A step's name has no dot. */
export function splitFrom(from: string): [step: string, column: string] {
  const dot = from.indexOf('.');
  return [from.slice(0, dot), from.slice(dot + 1)];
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
  /** It takes an amount to add to whatever the row holds at execution. The bounds are then those of the result. */
  readonly relative?: boolean | undefined;
  /** Inclusive. Text is a date or a time. */
  readonly min?: ExactNumber | string | undefined;
  readonly max?: ExactNumber | string | undefined;
  readonly one_of?: readonly ListedValue[] | undefined;
  /** A regular expression that the whole value must match. */
  readonly pattern?: string | undefined;
  readonly fixed?: ListedValue | undefined;
  /** It is set to the time of execution. */
  readonly now?: boolean | undefined;
  /** `step.column` of an earlier step of one row. */
  readonly from?: string | undefined;
  /** A trigger fills it, so the write leaves it out. */
  readonly generated?: boolean | undefined;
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
  /** By field or key column, as `inStep` names it. */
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
