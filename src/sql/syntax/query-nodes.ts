// The query half of the syntax tree.
import type { Call, Construct, Expr, Identifier, OrderItem, WindowSpec } from './expression-nodes.js';

export interface Query {
  readonly kind: 'query';
  readonly start: number;
  readonly ctes: readonly Cte[];
  /** `RECURSIVE` was written. SQLite and Snowflake let a CTE name itself without it. */
  readonly recursive: boolean;
  readonly body: QueryBody;
  /** DuckDB's `ORDER BY ALL` is one `keyword` construct. */
  readonly orderBy: readonly OrderItem[];
  /** `LIMIT`, `OFFSET` and `FETCH`. */
  readonly limit: Construct | null;
}

/** A `Query` here is in parentheses and has a `WITH`, an `ORDER BY` or a limit of its own. */
export type QueryBody = Select | SetOperation | Values | Query;

export interface Cte {
  readonly name: Identifier;
  readonly columns: readonly Identifier[];
  readonly materialized: boolean | null;
  readonly query: Query;
  /** `USING KEY`, `SEARCH` and `CYCLE` name only columns of the CTE itself. */
  readonly usingKey: readonly Identifier[];
  readonly searchAndCycle: Construct | null;
  /** The columns that `SEARCH` and `CYCLE` append. */
  readonly addedColumns: readonly Identifier[];
}

export interface SelectItem {
  readonly expr: Expr;
  readonly alias: Identifier | null;
  /** The name that the engine takes from the text of an item with no alias. It is printed as an alias. */
  readonly textName: string | null;
  /** Its name if it is a double-quoted name that SQLite turns out to read as a string. */
  readonly stringName?: string;
}

export interface GroupBy {
  /** May hold `rollup`, `cube`, `grouping sets` and `row` constructs. Empty for `ALL`. */
  readonly items: readonly Expr[];
  readonly modifier: '' | 'ALL' | 'DISTINCT' | 'WITH ROLLUP';
}

export interface Select {
  readonly kind: 'select';
  readonly start: number;
  /** True for `DISTINCT ON` too. */
  readonly distinct: boolean;
  readonly distinctOn: readonly Expr[];
  /** BigQuery's `SELECT AS STRUCT` and `SELECT AS VALUE`. */
  readonly valueTable: '' | 'STRUCT' | 'VALUE';
  readonly items: readonly SelectItem[];
  readonly from: FromItem | null;
  readonly where: Expr | null;
  readonly groupBy: GroupBy | null;
  readonly having: Expr | null;
  readonly windows: readonly { readonly name: Identifier; readonly spec: WindowSpec }[];
  readonly qualify: Expr | null;
  /** DuckDB's `USING SAMPLE`, which samples before `WHERE`. */
  readonly sample: Construct | null;
}

/** A run of one operator, flat, applied from the left. */
export interface SetOperation {
  readonly kind: 'set-operation';
  readonly start: number;
  readonly operator: 'UNION' | 'INTERSECT' | 'EXCEPT';
  readonly all: boolean;
  readonly byName: boolean;
  readonly operands: readonly QueryBody[];
}

export interface Values {
  readonly kind: 'values';
  readonly start: number;
  readonly rows: readonly (readonly Expr[])[];
  /** MySQL's `VALUES ROW(…)`. */
  readonly rowKeyword: boolean;
}

export interface Alias {
  readonly name: Identifier;
  /** These rename the first columns, by position. */
  readonly columns: readonly Identifier[];
}

/** A table, a view or a CTE. */
export interface TableRef {
  readonly kind: 'table';
  readonly start: number;
  readonly name: readonly Identifier[];
  readonly alias: Alias | null;
  /** PostgreSQL's `ONLY`. */
  readonly only: boolean;
  /** MySQL's `PARTITION (…)`. */
  readonly partitions: readonly Identifier[];
  /** Index hints, as printed, or `''`. */
  readonly hints: string;
  readonly sample: Construct | null;
}

export interface DerivedTable {
  readonly kind: 'derived';
  readonly start: number;
  /** `LATERAL` was written. DuckDB needs no keyword. */
  readonly lateral: boolean;
  readonly query: Query;
  readonly alias: Alias | null;
  readonly sample: Construct | null;
}

/** Its arguments can always see the items to its left. */
export interface TableFunction {
  readonly kind: 'table-function';
  readonly start: number;
  readonly lateral: boolean;
  /** Several only in `ROWS FROM (…)`. */
  readonly calls: readonly Call[];
  /** `table` is Snowflake's `TABLE(f(…))`. */
  readonly form: 'plain' | 'rows from' | 'table';
  /** The columns that `JSON_TABLE` or a column definition list declares. They replace the function's own. */
  readonly declaredColumns: readonly Identifier[];
  /** For a column definition list, `AS t(a int)`: the type of each of `declaredColumns`, as printed. */
  readonly declaredTypes: readonly string[];
  /** The last column that `WITH ORDINALITY` or BigQuery's `WITH OFFSET` adds. */
  readonly ordinality: Identifier | null;
  readonly alias: Alias | null;
}

/** Commas are joins too, grouped as the engine groups them. */
export interface Join {
  readonly kind: 'join';
  readonly start: number;
  readonly type: 'comma' | 'cross' | 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'positional';
  readonly natural: boolean;
  readonly asof: boolean;
  readonly left: FromItem;
  readonly right: FromItem;
  /** MySQL and SQLite allow a condition on a `cross` join; it is then an `inner` one here. */
  readonly on: Expr | null;
  readonly using: readonly Identifier[];
  /** `(a JOIN b) AS j`, which hides the names inside. */
  readonly alias: Alias | null;
}

export interface PivotKey {
  readonly expr: Expr;
  /** Both are null where the engine finds the values itself. */
  readonly values: readonly SelectItem[] | null;
  readonly query: Query | null;
  /** Snowflake's `IN (ANY ORDER BY …)`. */
  readonly orderBy: readonly OrderItem[];
}

/** With no `groupBy`, it groups by, and so reads, every column of `source` that it does not name. */
export interface Pivot {
  readonly kind: 'pivot';
  readonly start: number;
  /** DuckDB's `PIVOT t ON …`. */
  readonly statement: boolean;
  readonly source: FromItem;
  readonly aggregates: readonly SelectItem[];
  readonly keys: readonly PivotKey[];
  /** Snowflake's `DEFAULT ON NULL (…)`. */
  readonly fallback: Expr | null;
  readonly groupBy: readonly Expr[];
  readonly alias: Alias | null;
}

/** Gives the columns of `source` that `columns` does not name, then `nameColumn`, then `valueColumns`. */
export interface Unpivot {
  readonly kind: 'unpivot';
  readonly start: number;
  /** DuckDB's `UNPIVOT t ON …`. */
  readonly statement: boolean;
  readonly source: FromItem;
  readonly includeNulls: boolean;
  readonly columns: readonly SelectItem[];
  readonly nameColumn: Identifier;
  readonly valueColumns: readonly Identifier[];
  readonly alias: Alias | null;
}

export type FromItem = TableRef | DerivedTable | TableFunction | Join | Pivot | Unpivot;
