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

/** One dialect's safe built-in functions. Each list is lower-case names between white space. */
export interface FunctionLists {
  /** Window functions too. */
  readonly scalar: string;
  readonly aggregate: string;
  readonly volatile: string;
  readonly setReturning: string;
  /** From names to their columns. `?` is for columns that depend on the arguments; `=` marks a scalar's; `-` a hidden one. */
  readonly table: Readonly<Record<string, string>>;
}
