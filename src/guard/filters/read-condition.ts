// The logic of a condition: AND, OR, NOT and the subqueries that act as joins.

import type { BoundQuery, Slot } from '../../sql/bind/bound-query.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import type { Binary, Expr, Logical, Subquery } from '../../sql/syntax/tree.js';
import type { Claim, Claims } from './claims.js';

/** Which values pass: some, those above or below a bound, all but some, or null. */
export type Extent = 'closed' | 'above' | 'below' | 'all but' | 'null';

/** Where the condition is true and `claim` holds, `slot` has a restricted value. */
export type Conclude<Evidence> = (slot: Slot, claim: Claim<Evidence>, extent: Extent) => void;

export interface ConditionReader<Evidence> {
  readonly bound: BoundQuery;
  readonly claims: Claims<Evidence>;
  readComparison(expr: Expr, holds: boolean, conclude: Conclude<Evidence>): void;
}

export function readCondition<Evidence>(
  graph: ConditionReader<Evidence>,
  expr: Expr,
  conclude: Conclude<Evidence>,
  holds = true,
  inExists = false,
): void {
  if (expr.kind === 'logical') {
    if ((expr.operator === 'AND') !== holds) readAlternatives(graph, expr, conclude, holds, inExists);
    else for (const operand of expr.operands) readCondition(graph, operand, conclude, holds, inExists);
  } else if (expr.kind === 'unary' && expr.operator === 'NOT')
    readCondition(graph, expr.operand, conclude, !holds, inExists);
  else if (expr.kind === 'unary' && holds && (expr.operator === 'IS TRUE' || expr.operator === 'IS FALSE'))
    readCondition(graph, expr.operand, conclude, expr.operator === 'IS TRUE', inExists);
  else if (holds && expr.kind === 'binary' && testsTruth(graph.bound, expr))
    readCondition(graph, expr.left, conclude, true, inExists);
  else if (expr.kind === 'subquery' && expr.form === 'exists') {
    // One level is followed, so that nested subqueries are not read again and again.
    if (holds && !inExists) readExists(graph, expr, conclude);
  } else graph.readComparison(expr, holds, conclude);
}

/** `(a = b) = TRUE`. In SQLite, `TRUE` can be a column's name. */
function testsTruth({ dialect }: BoundQuery, { operator, left, right }: Binary): boolean {
  const isTrue = right.kind === 'literal' && right.type === 'boolean' && right.value === 'TRUE';
  const compares = left.kind === 'in' || (left.kind === 'binary' && left.operator === '=');
  return operator === '=' && isTrue && compares && !dialectSpec(dialect).names.canShadowBooleans;
}

/** A row passes only if some row of the subquery meets its WHERE, which can speak of the outer columns. */
function readExists<Evidence>(
  graph: ConditionReader<Evidence>,
  subquery: Subquery,
  conclude: Conclude<Evidence>,
): void {
  const { body, orderBy } = subquery.query;
  if (body.kind !== 'select' || !body.where || body.groupBy || body.having || body.qualify) return;
  const plain = body.windows.length + body.distinctOn.length === 0;
  if (plain && [...body.items, ...orderBy].every(({ expr }) => hidesNoAggregate(graph.bound, expr)))
    readCondition(graph, body.where, conclude, true, true);
}

/**
 * An aggregate gives a row even where none meets the WHERE. One can hide in a deeper subquery, in a function
 * that the contract allows, or in PostgreSQL's `t.count`, so only the simplest items are trusted.
 */
function hidesNoAggregate(bound: BoundQuery, expr: Expr): boolean {
  if (expr.kind === 'star') return expr.replace.length === 0;
  if (expr.kind !== 'column') return expr.kind === 'literal';
  return (
    !dialectSpec(bound.dialect).functions.fieldsCanBeCalls ||
    (bound.references.get(expr)?.[0]?.certain ?? false)
  );
}

interface Branch<Evidence> {
  readonly claim: Claim<Evidence>;
  readonly extents: Set<Extent>;
}

/** A column is restricted only if every alternative restricts it, and together they do not let all pass. */
function readAlternatives<Evidence>(
  graph: ConditionReader<Evidence>,
  { operands }: Logical,
  conclude: Conclude<Evidence>,
  holds: boolean,
  inExists: boolean,
): void {
  const branches = new Map<Slot, Branch<Evidence>[]>();
  for (const [position, operand] of operands.entries()) {
    const note: Conclude<Evidence> = (slot, claim, extent) => {
      const earlier = branches.get(slot) ?? [];
      if (earlier.length < position) return;
      earlier[position] ??= { claim: graph.claims.any(), extents: new Set() };
      graph.claims.link(claim, earlier[position].claim);
      earlier[position].extents.add(extent);
      branches.set(slot, earlier);
    };
    readCondition(graph, operand, note, holds, inExists);
  }
  for (const [slot, all] of branches) {
    const extent =
      all.length === operands.length ? unite(all.map(({ extents }) => narrowest(extents))) : null;
    if (extent) conclude(slot, graph.claims.all(all.map(({ claim }) => claim)), extent);
  }
}

function narrowest(extents: ReadonlySet<Extent>): Extent {
  if (extents.has('null')) return 'null';
  if (extents.has('closed') || (extents.has('above') && extents.has('below'))) return 'closed';
  return extents.has('above') ? 'above' : extents.has('below') ? 'below' : 'all but';
}

function unite(extents: readonly Extent[]): Extent | null {
  const valued = extents.filter((extent) => extent !== 'null');
  if (valued.length <= 1) return valued[0] ?? 'null';
  if (valued.includes('all but') || (valued.includes('above') && valued.includes('below'))) return null;
  return valued.find((extent) => extent !== 'closed') ?? 'closed';
}
