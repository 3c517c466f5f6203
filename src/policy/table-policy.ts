// What one caller gets of one table. Reads, previews, citations, sources and writes all go by it.
import type { MaskEntry } from '../contract/access-section.js';
import type { FilterValue, Rule } from '../contract/contract.js';
import type { Place } from '../contract/places.js';
import type { TableName } from '../sql/catalog.js';
import type { Expr } from '../sql/syntax/tree.js';

/** A condition that a rule makes the query's own text put on every scan of a table. */
export type RowFilter = {
  readonly rule: Rule;
  /** As the database spells it, where the catalog has it. */
  readonly column: string;
} & (
  | { readonly kind: 'values'; readonly values: readonly FilterValue[] }
  /** `required_filter`: some condition on the column is needed, and no values are known. */
  | { readonly kind: 'required'; readonly metByJoinedTable: boolean }
  /** The rule lists no values for the caller, who so gets no rows. */
  | { readonly kind: 'unlisted' }
);

/** Columns that no query may read. */
export interface ColumnBlock {
  /** Null for columns that the database computes from a masked or a blocked one. */
  readonly rule: Rule | null;
  /** Lower-cased. It has the computed columns that read a blocked one, and names that the table lacks. */
  readonly columns: ReadonlySet<string>;
}

export interface ColumnMask {
  /** As the database spells it. */
  readonly column: string;
  readonly entry: MaskEntry;
  readonly place: Place;
  /** The masked value, of the row named by the table's `alias`. */
  readonly value: Expr;
  /** Those that the contract's own expression reads in subqueries. */
  readonly tables?: readonly TableName[];
  /** It could fail on some row, or has another type than the column, which a comparison would convert. */
  readonly canFail: boolean;
}

/** Why a caller gets nothing of a table that `allowed_tables` may well list. */
export interface Closure {
  readonly code: 'table-closed' | 'no-rows-granted' | 'principal-not-listed';
  /** For the caller. It names nothing that is hidden. */
  readonly message: string;
  /** For the operator. */
  readonly cause: string;
  readonly place: Place | null;
  /** No line of the contract speaks of the table, so one more would open it. */
  readonly uncovered: boolean;
}

/** The caller's rows: `access.rows` and `required_filter_values` together. */
export interface RowCondition {
  /** It holds for exactly the caller's rows of a table named by `alias`. Its values are literals. */
  readonly condition: Expr;
  /** The table's own columns that it reads, as stored. */
  readonly columns: readonly string[];
  /** The tables that its subqueries read. */
  readonly tables: readonly TableName[];
  /** Columns that it holds to some of the caller's values, as text. */
  readonly listedValues: ReadonlyMap<string, readonly string[]>;
  /** Columns that it holds to a single value, as text. A new row that leaves one out can be given it. */
  readonly fixedValues: ReadonlyMap<string, string>;
  /** Some row, the caller's or not, could make it fail. */
  readonly canFail: boolean;
  /** A row that is joined along one of these to a visible row need only meet `besidesRoutes`. */
  readonly routes: readonly Route[];
  readonly besidesRoutes: Expr | null;
}

/** A `through`: the columns by which a table's row refers to a row of `table`. */
export interface Route {
  readonly table: TableName;
  readonly pairs: readonly {
    readonly column: string;
    readonly target: string;
    /** `=` on the two could match text that differs, and so several tenants' rows. */
    readonly loose: boolean;
  }[];
}

export interface TablePolicy {
  readonly table: TableName;
  /** The name that `rows` and `masks` know the table's row by. */
  readonly alias: string;
  /** If set, the caller may neither read nor change any row. */
  readonly closure: Closure | null;
  /** Null where every row is the caller's. Under a closure it holds for none. */
  readonly rows: RowCondition | null;
  /** The caller may be missing some of the table's rows. */
  readonly filtered: boolean;
  /** By lower-cased column. */
  readonly masks: ReadonlyMap<string, ColumnMask>;
  /** The caller's rules on the table, at every level of enforcement, and what they ask of a query. */
  readonly rules: readonly Rule[];
  readonly filters: readonly RowFilter[];
  readonly blocks: readonly ColumnBlock[];
  /** The lines of the contract that decide its rows, each with what it says. */
  readonly grounds: readonly { readonly place: Place; readonly says: string }[];
}
