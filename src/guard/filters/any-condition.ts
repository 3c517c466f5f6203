// The standard of `required_filter`: some real condition narrows the column, whatever its values.
import type { BoundQuery, Output, Slot } from '../../sql/bind/bound-query.js';
import { NONE } from '../../sql/syntax/build.js';
import { forEachChild } from '../../sql/syntax/children.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { wordSet } from '../../sql/word-set.js';
import { type Equality, equalitiesOf } from './equalities.js';
import type { FilterGraph, Standard } from './filter-graph.js';
import type { Conclude, Extent } from './read-condition.js';

type Graph = FilterGraph<true>;

const OPPOSITE: Record<Extent, Extent | null> = {
  closed: 'all but',
  'all but': 'closed',
  above: 'below',
  below: 'above',
  null: null,
};

const COMPARISONS = new Map<string, Extent>([
  ...['=', '<=>', 'IS', 'IS NOT DISTINCT FROM', '@>', '<@', '&&'].map(
    (operator) => [operator, 'closed'] as const,
  ),
  ...['<>', 'IS NOT', 'IS DISTINCT FROM'].map((operator) => [operator, 'all but'] as const),
  ['>', 'above'],
  ['>=', 'above'],
  ['<', 'below'],
  ['<=', 'below'],
]);

/** A condition on one of these narrows its argument too. */
const NARROWING_CALLS =
  wordSet(`lower upper trim date datetime timestamp year quarter month week day extract date_part datepart
  date_trunc datetrunc timestamp_trunc datetime_trunc time_bucket strftime to_char to_date date_format format_date timezone
  julianday unixepoch epoch to_timestamp from_unixtime date_diff datediff timestampdiff age substr substring left
  coalesce ifnull nvl make_date`);

export const ANY_CONDITION: Standard<true> = {
  carries: () => true,

  constant(bound, { expressions, relation: { block } }) {
    const oneRow = block?.grouped && block.select.groupBy === null;
    return oneRow || expressions.every((expr) => isConstant(bound, expr)) ? true : null;
  },

  read(graph, expr, holds, conclude) {
    const narrow = (subject: Expr, extent: Extent | null, others: readonly Expr[]): void =>
      readComparison(graph, subject, extent && (holds ? extent : OPPOSITE[extent]), others, conclude);
    for (const equality of equalitiesOf(graph.bound, expr, holds)) readEquality(graph, equality, conclude);
    if (expr.kind === 'column') narrow(expr, 'above', NONE);
    else if (expr.kind === 'in' && expr.negated === holds)
      narrow(expr.operand, holds ? 'all but' : 'closed', expr.list);
    else if (expr.kind === 'between') {
      narrow(expr.operand, expr.negated ? 'all but' : 'closed', [expr.low, expr.high]);
      if (expr.negated === holds) return;
      readComparison(graph, expr.low, 'below', [expr.operand], conclude);
      readComparison(graph, expr.high, 'above', [expr.operand], conclude);
    } else if (expr.kind === 'quantified')
      narrow(expr.operand, COMPARISONS.get(expr.operator) ?? null, [expr.array]);
    else if (expr.kind === 'unary' && holds && /^IS NOT (TRUE|FALSE)$/.test(expr.operator))
      narrow(expr.operand, 'all but', NONE);
    else if (expr.kind === 'unary' && expr.operator === (holds ? 'IS NULL' : 'IS NOT NULL'))
      readComparison(graph, expr.operand, 'null', NONE, conclude);
    else if (expr.kind === 'binary' || (expr.kind === 'construct' && expr.form === 'operator')) {
      const [left, right] = expr.kind === 'binary' ? [expr.left, expr.right] : expr.operands;
      const operator = expr.kind === 'binary' ? expr.operator : (expr.words[1] ?? '').trim();
      if (!left || !right || (right.kind === 'literal' && right.type === 'null')) return;
      const extent = COMPARISONS.get(operator);
      narrow(left, extent ?? patternExtent(operator, right), [right]);
      if (extent) narrow(right, extent === 'above' || extent === 'below' ? OPPOSITE[extent] : extent, [left]);
    }
  },
};

function patternExtent(operator: string, pattern: Expr): Extent | null {
  if (!/^(NOT )?(I?LIKE|GLOB|SIMILAR TO|REGEXP|RLIKE)$|^!?~\*?$/.test(operator)) return null;
  if (pattern.kind === 'literal' && /^[%_*?.^$+]*$/.test(pattern.value)) return null;
  return /^(NOT|!)/.test(operator) ? 'all but' : 'closed';
}

function readEquality(
  graph: Graph,
  { subject, options, semiJoin }: Equality,
  conclude: Conclude<true>,
): void {
  if (!('relation' in options)) {
    if (!options.every((each) => each.kind === 'literal' && each.type === 'null'))
      readComparison(graph, subject, 'closed', options, conclude);
    return;
  }
  const slots = subjectOf(graph.bound, subject);
  if (semiJoin && slots.length > 0) graph.claims.link(graph.allRestricted(slots), graph.wanted(options));
  for (const slot of slots) conclude(slot, graph.restricted(options), 'closed');
}

/** The subject is narrowed if everything that it is compared with is constant, or narrowed itself. */
function readComparison(
  graph: Graph,
  subject: Expr,
  extent: Extent | null,
  others: readonly Expr[],
  conclude: Conclude<true>,
): void {
  const slots = subjectOf(graph.bound, subject);
  if (!extent || slots.length === 0) return;
  const inputs = others.map((other) => inputsOf(graph.bound, other));
  if (inputs.includes(null)) return;
  const columns = inputs.flatMap((each) => each ?? []);
  const claim = columns.length > 0 ? graph.allRestricted(columns) : graph.claims.fact(true);
  for (const slot of slots) conclude(slot, claim, extent);
}

function subjectOf(bound: BoundQuery, expr: Expr): readonly Slot[] {
  if (expr.kind === 'column') return bound.references.get(expr) ?? NONE;
  const wraps =
    expr.kind === 'cast' ||
    (expr.kind === 'call' && NARROWING_CALLS.has(expr.name.name.toLowerCase())) ||
    (expr.kind === 'binary' && (expr.operator === '+' || expr.operator === '-')) ||
    (expr.kind === 'construct' && (expr.form === 'collate' || expr.words[1]?.includes('TIME ZONE')));
  if (!wraps) return NONE;
  const varying: Expr[] = [];
  forEachChild(expr, (child) => {
    if (!isConstant(bound, child)) varying.push(child);
  });
  const [only] = varying;
  return only && varying.length === 1 ? subjectOf(bound, only) : NONE;
}

/** Remembered, since each level of `c + 1 + 1 + …` asks about all that is below it. */
const constants = new WeakMap<Expr, boolean>();

function isConstant(bound: BoundQuery, expr: Expr): boolean {
  if (expr.kind === 'literal') return true;
  if (expr.kind === 'column') return bound.quotedStrings.has(expr);
  let constant = constants.get(expr);
  if (constant === undefined) {
    constant = !hasUnknownInputs(bound, expr);
    forEachChild(expr, (child) => {
      constant &&= isConstant(bound, child);
    });
    constants.set(expr, constant);
  }
  return constant;
}

const hasUnknownInputs = (bound: BoundQuery, expr: Expr): boolean =>
  expr.kind === 'star' ||
  expr.kind === 'columns' ||
  (expr.kind === 'subquery' && bound.subqueries.get(expr)?.correlated === true);

/** The columns that an expression depends on, or null if they are not all known. */
function inputsOf(bound: BoundQuery, expr: Expr): (Slot | Output)[] | null {
  const inputs: (Slot | Output)[] = [];
  let known = true;
  const visit = (node: Expr): void => {
    if (node.kind === 'column' && !bound.quotedStrings.has(node)) {
      const slots = bound.references.get(node);
      if (slots) inputs.push(...slots);
      else known = false;
    } else if (hasUnknownInputs(bound, node)) known = false;
    if (known) forEachChild(node, visit);
  };
  visit(expr);
  return known ? inputs : null;
}
