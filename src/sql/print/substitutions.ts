import type { Expr, SelectItem, Star, TableRef } from '../syntax/tree.js';

/** What to print in place of some of the tree's nodes. */
export interface Substitutions {
  /** Each table's full name, spelt as stored. A table that is left out, such as a CTE, is printed as written. */
  readonly tables?: ReadonlyMap<TableRef, readonly string[]>;
  /** A pinned value, a column's full spelling, or the string that a double-quoted SQLite name turned out to be. */
  readonly expressions?: ReadonlyMap<Expr, Expr>;
  /** The items that a `*` in a select list stands for. */
  readonly stars?: ReadonlyMap<Star, readonly SelectItem[]>;
}
