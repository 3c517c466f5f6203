import type { DerivedTable, Expr, GroupBy, TableRef } from '../syntax/tree.js';

/** What to print in place of some of the tree's nodes. */
export interface Substitutions {
  /** Each table's full name, spelt as stored. A table that is left out, such as a CTE, is printed as written. */
  readonly tables?: ReadonlyMap<TableRef, readonly string[]>;
  /** The subquery that stands for a table. */
  readonly scans?: ReadonlyMap<TableRef, DerivedTable>;
  /** A pinned value, a name with another qualifier, or the string that a double-quoted SQLite name turned out to be. */
  readonly expressions?: ReadonlyMap<Expr, Expr>;
  /** Keys to add to a GROUP BY. */
  readonly groupKeys?: ReadonlyMap<GroupBy, readonly Expr[]>;
}
