// What a reviewer is shown of a change set's steps and rows.
import type { Json, JsonObject } from '../../common/json.js';
import type { FieldLabels } from '../labels/named-row.js';
import type { ChangedValue } from '../outcome.js';

/** What stands behind one value. `agent` is the agent's word alone, and `query` its own query's working. */
export type Grade = 'source' | 'cited' | 'rule' | 'words' | 'restored' | 'corrected' | 'query' | 'agent';

/** A row that stands out from the rest of its column. */
export interface OddRow {
  readonly row: number;
  /** Such as "It is the only one that is emptied." */
  readonly why: string;
}

export interface ColumnSummary {
  /** The column, without its step. */
  readonly name: string;
  /** How many rows set it, and how many of those to a value that nothing vouches for. */
  readonly rows: number;
  readonly unvouched: number;
  /** Set where every row gets one value. */
  readonly same?: Json;
  /** Exact, of a number that is no key. `before` is null on a create, and `after` on a delete. */
  readonly sums?: { readonly before: string | null; readonly after: string | null };
  readonly odd: readonly OddRow[];
}

/** A step of many rows, as it was proposed. */
export interface RowsSummary {
  readonly count: number;
  /** Rows of the query that would not have changed, and were dropped. */
  readonly unchanged: number;
  readonly query: string | null;
  readonly columns: readonly ColumnSummary[];
}

export interface CellView {
  /** Null on a create. */
  readonly before: Json;
  /** `{ "add": … }` in a relative field. */
  readonly after: Json;
  /** Only once a reviewer has corrected it. */
  readonly proposed?: Json;
  readonly grade: Grade;
}

export interface RowView {
  /** Its place in the step, from 1. Corrections and `leaveOut` name it by this. */
  readonly row: number;
  /** Null for a create that has not run. */
  readonly key: JsonObject | null;
  readonly label: string | null;
  /** By column, for foreign keys. */
  readonly labels: Readonly<Record<string, FieldLabels>>;
  /** By column. A row need not set every column of its step. */
  readonly cells: Readonly<Record<string, CellView>>;
  /** What a delete removes. */
  readonly deleted: JsonObject | null;
  readonly leftOut: boolean;
  /** How it had changed when the set failed as stale. */
  readonly stale: Pick<StaleRow, 'missing' | 'changes'> | null;
}

export interface RowsQuery {
  /** Needed only where several steps have many rows. */
  readonly step?: string | undefined;
  /** Text to find in a key, a label or a value, in any letter case. */
  readonly search?: string | undefined;
  /** Only these rows, such as the odd ones. */
  readonly rows?: readonly number[] | undefined;
  readonly only?: 'stale' | 'left-out' | 'corrected' | undefined;
  readonly offset?: number | undefined;
  /** 100 by default, and at most 10,000. */
  readonly limit?: number | undefined;
}

export interface RowsPage {
  readonly rows: readonly RowView[];
  /** How many match, on all pages. */
  readonly total: number;
}

/** A row that is no longer as its card shows it. */
export interface StaleRow {
  readonly step: string | null;
  readonly row: number;
  readonly key: JsonObject;
  readonly missing: boolean;
  readonly changes: readonly ChangedValue[];
}

export interface RowCorrection {
  readonly step?: string | null | undefined;
  readonly row: number;
  /** By column. `null` and `{ "$null": true }` both set NULL. */
  readonly values: JsonObject;
}
