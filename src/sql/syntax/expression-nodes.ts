// The expression half of the syntax tree. Parentheses leave no node. `start` is an offset into the text.
import type { Query } from './query-nodes.js';

export interface Identifier {
  /** As the engine reads it: unescaped and, if unquoted, folded (PostgreSQL down, Snowflake up). */
  readonly name: string;
  /** For comparing: `name`, lower-cased where the engine ignores the case of column names. */
  readonly key: string;
  /** The opening quote, or `''`. SQLite reads a `"` name that matches no column as a string. */
  readonly quote: string;
  readonly start: number;
}

export interface Literal {
  readonly kind: 'literal';
  readonly start: number;
  readonly type: 'string' | 'number' | 'boolean' | 'null' | 'hex' | 'bits';
  /** A string's unescaped value, a number's text, `TRUE`, `FALSE`, `NULL`, or the digits of `x''` or `b''`. */
  readonly value: string;
}

/** A dotted name: a column, a whole row, a struct's field, an output alias or a lambda's parameter. */
export interface ColumnRef {
  readonly kind: 'column';
  readonly start: number;
  readonly parts: readonly Identifier[];
}

/** `*` or `t.*`. `COUNT(*)` holds none: see `Call.star`. */
export interface Star {
  readonly kind: 'star';
  readonly start: number;
  readonly qualifier: readonly Identifier[];
  /** The text has no `*`: `FROM t` alone, `TABLE t`, `PIVOT t ON …`, or SQLite's `x IN t`. */
  readonly implicit: boolean;
  /** `EXCLUDE` or `EXCEPT`. */
  readonly exclude: readonly ColumnRef[];
  readonly replace: readonly { readonly expr: Expr; readonly column: Identifier }[];
  readonly rename: readonly { readonly column: ColumnRef; readonly to: Identifier }[];
}

/** DuckDB's `COLUMNS(…)`, and `* LIKE '…'`, whose `selector` is that `binary` node. It can read any column. */
export interface Columns {
  readonly kind: 'columns';
  readonly start: number;
  readonly selector: Expr;
  readonly form: 'columns' | 'unpacked' | 'pattern';
}

/** Prefix: `NOT`, `-`, `+`, `~`, `BINARY`… Postfix: `IS NULL`, `IS NOT NULL`, `IS TRUE`, `IS NOT FALSE`… */
export interface Unary {
  readonly kind: 'unary';
  readonly start: number;
  readonly operator: string;
  readonly postfix: boolean;
  readonly operand: Expr;
}

/** Upper-case and canonical: `=` for `==`, `<>` for `!=`, `NOT LIKE`, `IS NOT DISTINCT FROM`, SQLite's `IS`. */
export interface Binary {
  readonly kind: 'binary';
  readonly start: number;
  readonly operator: string;
  readonly left: Expr;
  readonly right: Expr;
}

/** A whole chain, flat. MySQL's `&&` and `||` are these too. */
export interface Logical {
  readonly kind: 'logical';
  readonly start: number;
  readonly operator: 'AND' | 'OR';
  readonly operands: readonly Expr[];
}

export interface InList {
  readonly kind: 'in';
  readonly start: number;
  readonly negated: boolean;
  readonly operand: Expr;
  readonly list: readonly Expr[];
}

export interface Between {
  readonly kind: 'between';
  readonly start: number;
  readonly negated: boolean;
  readonly symmetric: boolean;
  readonly operand: Expr;
  readonly low: Expr;
  readonly high: Expr;
}

/** `operand = ANY (array)`. With a subquery it is a `Subquery`. */
export interface Quantified {
  readonly kind: 'quantified';
  readonly start: number;
  readonly operator: string;
  readonly quantifier: 'ANY' | 'ALL';
  readonly operand: Expr;
  readonly array: Expr;
}

export interface TypeName {
  /** Lower-case, without modifiers or array bounds: `character varying`. */
  readonly name: string;
  /** The whole type, as it is printed: `character varying(3)[]`. */
  readonly sql: string;
  /** False if it is, or holds, a type that users defined, which can be a table's row type. */
  readonly builtin: boolean;
}

/** `CAST(x AS t)` and `x::t`; `TRY_CAST` and `SAFE_CAST`; and `DATE '2025-01-01'`. */
export interface Cast {
  readonly kind: 'cast';
  readonly start: number;
  readonly form: 'cast' | 'try' | 'literal';
  readonly operand: Expr;
  readonly type: TypeName;
}

export interface OrderItem {
  readonly expr: Expr;
  /** `''`, or the keywords as printed: ` DESC NULLS LAST`. */
  readonly modifiers: string;
}

export interface WindowSpec {
  /** The named window that this one is, or extends. */
  readonly base: Identifier | null;
  /** `OVER w`, with no parentheses. */
  readonly bare: boolean;
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly OrderItem[];
  readonly frame: Construct | null;
}

export interface Call {
  readonly kind: 'call';
  readonly start: number;
  readonly qualifier: readonly Identifier[];
  readonly name: Identifier;
  /** `bare`: `CURRENT_DATE`, `USER`. `method`: DuckDB's `x.lower()`, where `x` is `args[0]`. */
  readonly form: 'plain' | 'bare' | 'method';
  readonly args: readonly Expr[];
  /** `COUNT(*)`; `args` is empty. */
  readonly star: boolean;
  readonly distinct: boolean;
  /** For `SUBSTRING(a FROM b)` and its like: the text before each argument, and after the last. */
  readonly words: readonly string[] | null;
  /** Inside the parentheses, or in `WITHIN GROUP`. */
  readonly orderBy: readonly OrderItem[];
  readonly withinGroup: boolean;
  /** What ends the parentheses: `SEPARATOR ','`, `LIMIT 1`. */
  readonly tail: Construct | null;
  /** `NTH_VALUE(…) FROM LAST`. */
  readonly fromLast: boolean;
  readonly nulls: '' | 'IGNORE NULLS' | 'RESPECT NULLS';
  readonly filter: Expr | null;
  readonly over: WindowSpec | null;
}

export interface Subquery {
  readonly kind: 'subquery';
  readonly start: number;
  /** `NOT EXISTS` is a `NOT` over `exists`. `SOME` is `any`. `argument` is that of `JSON_ARRAY(SELECT …)`. */
  readonly form: 'scalar' | 'exists' | 'array' | 'argument' | 'in' | 'not in' | 'any' | 'all';
  /** The left side of `in`, `not in`, `any` and `all`. */
  readonly operand: Expr | null;
  /** The comparison of `any` and `all`, or `''`. */
  readonly operator: string;
  readonly query: Query;
}

export interface Lambda {
  readonly kind: 'lambda';
  readonly start: number;
  readonly parameters: readonly Identifier[];
  readonly body: Expr;
  /** Part of a list comprehension, which declares the parameters itself. */
  readonly implicit: boolean;
}

/** `(x).name`, or `(x).*` when `name` is null. PostgreSQL can read it as `name(x)`. */
export interface Field {
  readonly kind: 'field';
  readonly start: number;
  readonly operand: Expr;
  readonly name: Identifier | null;
  /** BigQuery's `(x).* EXCEPT (…)`. All of `x` still counts as read. */
  readonly except: readonly Identifier[];
}

export type ConstructForm =
  | 'case'
  | 'row'
  | 'array'
  | 'struct'
  | 'map'
  | 'comprehension'
  | 'subscript'
  | 'interval'
  | 'collate'
  /** An operator with its own grammar: `LIKE … ESCAPE`, `AT TIME ZONE`, `MEMBER OF`, DuckDB's `x IN list`. */
  | 'operator'
  | 'named argument'
  /** A word that is not a name: a date part, `ALL` in `ORDER BY ALL`. */
  | 'keyword'
  | 'rollup'
  | 'cube'
  | 'grouping sets'
  /** A frame, a sample, a limit, a call's tail. */
  | 'clause'
  /** Other syntax that gives a value. */
  | 'special';

/** Syntax that reads its operands and nothing else. It prints as `words[0] operands[0] words[1] …`. */
export interface Construct {
  readonly kind: 'construct';
  readonly start: number;
  readonly form: ConstructForm;
  /** Written by the parser, never copied from the text. One longer than `operands`. */
  readonly words: readonly string[];
  readonly operands: readonly Expr[];
}

export type Expr =
  | Literal
  | ColumnRef
  | Star
  | Columns
  | Unary
  | Binary
  | Logical
  | InList
  | Between
  | Quantified
  | Cast
  | Call
  | Subquery
  | Lambda
  | Field
  | Construct;
