import { DIALECTS, type Dialect } from '../../sql/dialect.js';
import { builtinFunction } from '../../sql/functions/builtins.js';
import { isSelfContained } from '../../sql/print/print-expression.js';
import { forEachChild } from '../../sql/syntax/children.js';
import { parseExpression } from '../../sql/syntax/parse.js';
import type { Call, ColumnRef, Expr, Identifier } from '../../sql/syntax/tree.js';
import { walkQuery } from '../../sql/syntax/walk.js';
import type { Sql } from '../definitions.js';
import { foldName } from '../names.js';
import { type Hole, holesIn } from './holes.js';
import { nodesIn } from './nodes.js';
import { edited, inDialect, orNull, tokensOf, withoutComments } from './tokens.js';

/** A name in a fragment that the model has to explain. */
export interface Name {
  readonly node: ColumnRef;
  readonly hole: Hole | null;
  /** Those that follow the hole, if there is one. */
  readonly parts: readonly Identifier[];
  readonly inAggregate: boolean;
  /** There, a name that the model does not know may be the subquery's own. */
  readonly inSubquery: boolean;
}

/** One parsed expression of a model. */
export interface Fragment {
  /** What was parsed: it has a plain name in place of each hole. */
  readonly text: string;
  readonly dialect: Dialect;
  readonly tree: Expr;
  readonly names: readonly Name[];
}

const STAND_IN = 'countersign_hole_';

export const textFor = (sql: Sql, dialect: Dialect | null): string =>
  typeof sql === 'string' ? sql : (sql[dialect ?? 'any'] ?? sql.any);

/** Throws `ModelError`. */
export function readFragment(sql: Sql, wanted: Dialect | null): Fragment {
  const written = textFor(sql, wanted);
  return inDialect(wanted, written, (dialect) => {
    const placed = holesIn(written, tokensOf(written, wanted));
    const standIn = (index: number): string => `${STAND_IN}${index}_`;
    const text = edited(
      written,
      placed.map(({ start, end }, index) => ({ start, end, text: standIn(index) })),
    );
    const holes = new Map(placed.map(({ hole }, index) => [standIn(index), hole]));
    const tree = parseExpression(text, dialect);
    return { text, dialect, tree, names: namesIn(tree, holes, dialect) };
  });
}

/** An aggregate of any engine counts, so that one which this engine lacks is not taken for a function of a row. */
export function isAggregate(node: Expr, dialect: Dialect): node is Call {
  if (node.kind !== 'call' || node.over) return false;
  if (node.withinGroup || node.filter || node.star || node.distinct) return true;
  const own = builtinFunction(node, dialect);
  return own ? own.aggregate : DIALECTS.some((other) => builtinFunction(node, other)?.aggregate);
}

function namesIn(tree: Expr, holes: ReadonlyMap<string, Hole>, dialect: Dialect): Name[] {
  const names: Name[] = [];
  const add = (node: ColumnRef, inAggregate: boolean, inSubquery: boolean, own: readonly string[]): void => {
    const first = foldName(node.parts[0]?.name ?? '');
    const hole = holes.get(first) ?? null;
    if (!own.includes(first))
      names.push({ node, hole, parts: node.parts.slice(hole ? 1 : 0), inAggregate, inSubquery });
  };
  const visit = (node: Expr, inAggregate: boolean, parameters: readonly string[]): void => {
    if (node.kind === 'column') add(node, inAggregate, false, parameters);
    const own = node.kind === 'lambda' ? node.parameters.map(({ name }) => foldName(name)) : [];
    const isInside = inAggregate || isAggregate(node, dialect);
    forEachChild(node, (child) => visit(child, isInside, [...parameters, ...own]));
    if (node.kind !== 'subquery') return;
    const sources = [...nodesIn(node.query, 'table'), ...nodesIn(node.query, 'derived')].map((source) =>
      foldName(source.alias?.name.name ?? (source.kind === 'table' ? (source.name.at(-1)?.name ?? '') : '')),
    );
    walkQuery(node.query, (inner) => {
      if (inner.kind !== 'column') return true;
      const isOwn = inner.parts.slice(0, -1).some(({ name }) => sources.includes(foldName(name)));
      if (!isOwn) add(inner, inAggregate, true, parameters);
      return false;
    });
  };
  visit(tree, false, []);
  return names;
}

/** The text with what `replace` gives in place of each name. It is told how the name's `parts` were written. */
export function rewrite(
  { text, dialect, names }: Fragment,
  replace: (name: Name, written: readonly string[]) => string | undefined,
): string {
  const ends = new Map(tokensOf(text, dialect).map(({ start, end }) => [start, end]));
  const edits = names.flatMap((name) => {
    const { start, parts } = name.node;
    const written = name.parts.map((part) => text.slice(part.start, ends.get(part.start)));
    const replacement = replace(name, written);
    const end = ends.get(parts.at(-1)?.start ?? start) ?? start;
    return replacement === undefined ? [] : [{ start, end, text: replacement }];
  });
  return withoutComments(edited(text, [...new Map(edits.map((edit) => [edit.start, edit])).values()]));
}

/** Null if it does not parse. */
export const treeOf = (sql: string): Expr | null => orNull(() => readFragment(sql, null))?.tree ?? null;

/** The column's name if `sql` is just a column, or one of a dataset. */
export function plainColumn(sql: string): string | null {
  const { tree, names: [name] = [] } = orNull(() => readFragment(sql, null)) ?? {};
  return tree?.kind === 'column' ? (name?.parts.at(-1)?.name ?? null) : null;
}

/** In brackets, unless it is already a single term. */
export function asTerm(sql: string): string {
  const tree = treeOf(sql);
  return tree && isSelfContained(tree) ? sql : `(${sql})`;
}
