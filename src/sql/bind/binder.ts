// The state that the parts of the binder share.

import type { TableName } from '../catalog.js';
import type { DialectSpec } from '../dialects/dialect-spec.js';
import { SqlSyntaxError } from '../syntax/syntax-error.js';
import type { Aggregate, Block, BoundQuery, Output, Relation, Source } from './bound-query.js';
import { addOutput } from './relation.js';
import type { Schema } from './schema.js';

/** The most columns that the stars and column look-ups of one query may go through. */
const COLUMN_BUDGET = 500_000;

export interface Binder {
  readonly schema: Schema;
  readonly spec: DialectSpec;
  readonly bound: Omit<BoundQuery, 'result'>;
  /** With no catalog: the keys of the columns that the rules say a table has. */
  readonly presumed: (table: TableName) => readonly string[];
  ctes: CteFrame | null;
  aggregate: Aggregate | null;
  lambdaParameters: readonly string[];
  /** The depth of the outermost scope that a name has reached, which tells whether a subquery is correlated. */
  outermostRead: number;
  /** How many CTEs are being bound early, because one before them names them. */
  earlyCtes: number;
  spent: number;
  /** Where the rules for case vary, the names by which the query has looked for columns. */
  readonly spellings: string[];
}

export interface CteFrame {
  readonly parent: CteFrame | null;
  find(key: string, start: number): { readonly name: string; readonly relation: Relation } | null;
  /** Whether the engine might not look further out for a name that `find` does not know. */
  mayHide(key: string): boolean;
}

/** Two sides of a join. `merged` holds the columns of `USING` or `NATURAL`, which hide those of the sides. */
export interface JoinedNames {
  readonly kind: 'joined';
  readonly left: Names;
  readonly right: Names;
  readonly merged: Source | null;
  /** MySQL lists the right side of such a right join first. */
  readonly swapped: boolean;
}

export type Names = Source | JoinedNames;

export interface Scope {
  readonly parent: Scope | null;
  readonly depth: number;
  readonly block: Block | null;
  names: Names | null;
  /** The select list's aliases, where the clause being bound can see them. */
  aliases: ReadonlyMap<string, Output> | null;
  /** In `HAVING`, outside calls and subqueries, an alias wins over a column that is not grouped. */
  aliasesFirst: boolean;
  /** In `HAVING`, outside aggregates, DuckDB and MySQL pass over a column that is not grouped. */
  keysOnly: boolean;
  /** It stands between a CTE's body and the query around it. */
  wallsCte: boolean;
}

export const newScope = (parent: Scope | null, block: Block | null, names: Names | null): Scope => ({
  parent,
  depth: parent ? parent.depth + 1 : 0,
  block,
  names,
  aliases: null,
  aliasesFirst: false,
  keysOnly: false,
  wallsCte: false,
});

/** Stars over stars can double a query's columns at each level, so their cost is capped. */
export function spend(binder: Binder, columns: number): void {
  binder.spent += columns;
  if (binder.spent <= COLUMN_BUDGET) return;
  throw new SqlSyntaxError(
    'query-too-large',
    `The query's stars and names lead through more than ${COLUMN_BUDGET} columns in all. Name and qualify the columns that you need.`,
    0,
  );
}

export function addQueryOutput(
  binder: Binder,
  relation: Relation,
  name: string | null,
  key: string | null,
  hidden = false,
): Output {
  const output = addOutput(relation, name, key, null, hidden);
  binder.bound.outputs.push(output);
  return output;
}
