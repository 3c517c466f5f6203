/** What is known of a built-in function that is safe to call. */
export interface FunctionInfo {
  readonly aggregate: boolean;
  /** In a select list it multiplies rows, as `unnest` does. */
  readonly setReturning: boolean;
  /** Two calls with the same arguments can differ. */
  readonly volatile: boolean;
}

export interface TableFunctionInfo {
  /** The output columns; null where they depend on the arguments' types. */
  readonly columns: readonly string[] | null;
  /** Readable by name but left out of `*`. */
  readonly hiddenColumns: readonly string[];
  /** It gives one value a row, so a table alias with no column list names the column too. */
  readonly scalar: boolean;
}
