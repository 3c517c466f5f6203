// What the binder learns of a query: where each name leads, and which conditions reach which tables.
import type { CatalogColumn, ColumnType, TableName } from '../catalog.js';
import type { Dialect } from '../dialect.js';
import type {
  Call,
  Cast,
  ColumnRef,
  Columns,
  Expr,
  Identifier,
  Literal,
  OrderItem,
  Query,
  Select,
  Star,
  Subquery,
  TableRef,
  WindowSpec,
} from '../syntax/tree.js';

/** A column of a table or of a query's result. */
export interface Output {
  /** Null where the engine makes one up. */
  name: string | null;
  key: string | null;
  readonly relation: Relation;
  readonly stored: CatalogColumn | null;
  /** What it shows unchanged. Several where it shows one of them, as a full join's `USING` column does. */
  slots: readonly Slot[];
  /** In a set operation, the columns that give it values. */
  arms: readonly Output[];
  /** What computes it: one expression, or one for each row of `VALUES`. */
  expressions: readonly Expr[];
  /** Null where it is computed, or mixes types. */
  type: ColumnType | null;
  /** In a recursive CTE's view of itself, the CTE's finished column. */
  loopsBackTo: Output | null;
}

/** A run of columns whose names and number are unknown, as a star gives with no catalog. */
export interface Gap {
  /** How many known outputs come before it. */
  readonly at: number;
  /** What it shows, if it shows a source's columns unchanged. */
  readonly source: Source | null;
  readonly except: ReadonlySet<string>;
}

/** The columns of a table or of a query's result. */
export interface Relation {
  outputs: Output[];
  gaps: Gap[];
  /** Readable by name but left out of `*`. */
  readonly hidden: Output[];
  readonly block: Block | null;
  /** A filter on the result cannot be moved onto its inputs, because of a limit or the like. A window is judged apart. */
  stopsFilters: boolean;
  /** How many queries a look-up can pass through by way of its gaps. */
  gapDepth: number;
  /** How many sources read it. A CTE can have any number. */
  readers: number;
  /** Filled on the first look-up. */
  index: Map<string, Output> | null;
}

/** One column of one source. */
export interface Slot {
  readonly source: Source;
  readonly name: string | null;
  readonly key: string | null;
  readonly output: Output | null;
  readonly type: ColumnType | null;
  /** The column is known to exist. */
  readonly certain: boolean;
  /** Where the query first reads it, or -1. */
  readAt: number;
  /** The query's text holds its name. */
  readByName: boolean;
  /** How often the query reads it other than to show it unchanged. */
  uses: number;
}

/** A read of every column, by a star or a whole-row reference. */
export interface WideRead {
  readonly start: number;
  readonly except: ReadonlySet<string>;
}

/** One item of a FROM clause. Each reference to a table or a CTE is a source of its own. */
export interface Source {
  readonly kind: 'source';
  readonly block: Block;
  /** Its place in `block.sources`. */
  readonly position: number;
  readonly name: Identifier | null;
  readonly relation: Relation;
  readonly slots: Map<Output | string, Slot>;
  scan: Scan | null;
  /** It only renames other sources of its block, so reading it reads them. */
  renames: readonly Source[] | null;
  /** It is the right side of a semi or anti join, and so adds no rows or columns. */
  filtersOnly: boolean;
  /** An outer join can pad it with nulls. */
  optional: boolean;
  /** The conditions from this place in `block.conditions` onwards do not reach it. */
  sealedAt: number;
}

/** One read of a stored table. */
export interface Scan {
  readonly source: Source;
  readonly ref: TableRef;
  /** Null if no such table is known. */
  readonly table: TableName | null;
  readonly wideReads: WideRead[];
  /** Names that it would have answered to if it had such a column, with their offsets. */
  readonly missed: { readonly key: string; readonly start: number }[];
}

/** Rows of the sources `from` up to `to` take part in the result only where it holds. */
export interface Condition {
  readonly clause: 'where' | 'join' | 'having';
  readonly block: Block;
  readonly position: number;
  readonly from: number;
  readonly to: number;
  readonly expr: Expr | null;
  /** The pairs that `USING` or `NATURAL` equates. */
  readonly equated: readonly (readonly [Slot, Slot])[];
  /** For an outer join: its left side is the sources `start` up to `middle`, and its right side ends at `end`. */
  readonly outer: { readonly start: number; readonly middle: number; readonly end: number } | null;
}

export interface Aggregate {
  readonly call: Call;
  readonly slots: Slot[];
}

/** One SELECT. */
export interface Block {
  readonly select: Select;
  /** The ORDER BY that sees its tables. */
  readonly order: readonly OrderItem[];
  readonly sources: Source[];
  readonly conditions: Condition[];
  readonly aggregates: Aggregate[];
  grouped: boolean;
  /** The columns of a plain `GROUP BY`. */
  groupKeys: ReadonlySet<Slot>;
  /** The window of each call that has one. */
  readonly windows: WindowSpec[];
  windowed: boolean;
}

export interface BoundQuery {
  readonly query: Query;
  readonly dialect: Dialect;
  readonly result: Relation;
  readonly blocks: Block[];
  readonly scans: Scan[];
  /** Every output but those of stored tables. */
  readonly outputs: Output[];
  /**
   * The column that a name surely stands for. With no catalog there can be several, of which the one that
   * exists is meant. A name that could mean different things is left out.
   */
  readonly references: Map<Expr, readonly Slot[]>;
  /** The source that the first `count` parts of a name stand for. If that is all of them, it is a whole row. */
  readonly qualifiers: Map<ColumnRef | Star, { readonly source: Source; readonly count: number }>;
  readonly subqueries: Map<Subquery, { readonly relation: Relation; readonly correlated: boolean }>;
  /** References to CTEs that are spelt differently from their declarations. */
  readonly respelt: Map<TableRef, string>;
  /** Each star that reads columns and, in a select list, the columns that it gives, if all are known. */
  readonly stars: Map<Star | Columns, readonly (Slot | Output)[] | null>;
  /** Names in double quotes that match no column, which SQLite reads as text. */
  readonly quotedStrings: Map<Expr, Literal>;
  readonly unknownNames: ColumnRef[];
  /** Names that leave a CTE's body, which SQLite resolves wherever the CTE is used. */
  readonly strayNames: Identifier[];
  /** Names that the engine may read as a call, as PostgreSQL reads `t.f` as `f(t)`. */
  readonly hiddenCalls: Identifier[];
  /** Calls that are not among the safe built-in functions, or that a user's function could answer. */
  readonly foreignCalls: Call[];
  readonly foreignCasts: Cast[];
  /** The keys of a PIVOT whose values the query does not list. */
  readonly openPivotKeys: Expr[];
  /** Each full-text `MATCH`, with what it searches. */
  readonly textSearches: { readonly start: number; readonly searched: readonly Expr[] }[];
  /** The offset of each join. */
  readonly joins: number[];
  clockRead: string | null;
  skipsRows: boolean;
}
