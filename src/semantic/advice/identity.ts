import type { Expr } from '../../sql/syntax/tree.js';
import type { Decomposition, Operator } from '../model.js';

const OPERATORS: Readonly<Record<string, Operator>> = {
  '+': 'sum',
  '-': 'difference',
  '/': 'ratio',
  '*': 'product',
};
const REAL = /^(?:float\d*|double(?: precision)?|real|numeric|decimal|number)(?: ?\(\d+, ?[1-9]\d*\))?$/i;
const SAFE_DIVISIONS = new Set(['safe_divide', 'try_divide', 'div0', 'div0null']);
const ZERO_GUARDS = new Set(['nullif', 'coalesce', 'ifnull', 'nvl']);

const isNumber = (node: Expr | undefined, value: number): boolean =>
  node?.kind === 'literal' && node.type === 'number' && Number(node.value) === value;

const isNothing = (node: Expr | undefined): boolean =>
  !node || isNumber(node, 0) || (node.kind === 'literal' && node.type === 'null');

/** What one guard of a division holds. No guard changes its value where it has one. */
function guarded(node: Expr): Expr | undefined {
  if (node.kind === 'cast') return REAL.test(node.type.sql) ? node.operand : undefined;
  if (node.kind === 'binary' && node.operator === '*')
    return isNumber(node.left, 1) ? node.right : isNumber(node.right, 1) ? node.left : undefined;
  if (node.kind === 'call') {
    const [left, right, more] = node.args;
    const name = node.name.name.toLowerCase();
    if (!left || !right || more) return undefined;
    if (SAFE_DIVISIONS.has(name)) return { kind: 'binary', start: node.start, operator: '/', left, right };
    return ZERO_GUARDS.has(name) && isNumber(right, 0) ? left : undefined;
  }
  if (node.kind !== 'construct' || node.form !== 'case') return undefined;
  const [test, then, otherwise, more] = node.operands;
  if (more || test?.kind !== 'binary' || test.left.kind !== 'column' || !isNumber(test.right, 0))
    return undefined;
  if (test.operator === '=') return isNothing(then) ? otherwise : undefined;
  return (test.operator === '<>' || test.operator === '>') && isNothing(otherwise) ? then : undefined;
}

function unguarded(node: Expr): Expr {
  const inner = guarded(node);
  return inner ? unguarded(inner) : node;
}

/** The identity that `tree` states, if it is one operator over names that `metricOf` knows. */
export function identityIn(tree: Expr, metricOf: (node: Expr) => string | undefined): Decomposition | null {
  const whole = unguarded(tree);
  const operator = whole.kind === 'binary' ? OPERATORS[whole.operator] : undefined;
  if (whole.kind !== 'binary' || !operator) return null;
  const isChain = operator === 'sum' || operator === 'product';
  const termsOf = (node: Expr): Expr[] =>
    node.kind === 'binary' && node.operator === whole.operator && (isChain || node === whole)
      ? [node.left, node.right].map(unguarded).flatMap(termsOf)
      : [node];
  const terms = termsOf(whole);
  const operands = terms.flatMap((term) => metricOf(term) ?? []);
  // Reconciliation and attribution take each operand's value by its name, so none may repeat.
  return new Set(operands).size === terms.length
    ? { operator, operands, convention: null, convention_operand: null }
    : null;
}
