/** What a comparison proves. */
export interface Comparisons {
  /** A cast to `STRING` turns every word into 0. */
  readonly stringTypeIsNumeric: boolean;
  /** Text that a subquery gives has the connection's collation, which can win over a column's. */
  readonly literalCollationCanWin: boolean;
  /** `list_contains([…], x)` holds only where `x IN (…)` does. */
  readonly listContainsIsIn: boolean;
  /** Rows compare as structs, in which null equals null. */
  readonly rowsMatchNulls: boolean;
}
