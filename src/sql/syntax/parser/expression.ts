import { binary, construct, unary } from '../build.js';
import type { Expr, Logical } from '../tree.js';
import type { Cursor } from './cursor.js';
import { postfixes } from './postfix.js';
import { atQuantifier, between, comparison, inPredicate, isPredicate, patternMatch } from './predicate.js';
import { primary } from './primary.js';

const NEGATABLE = new Set(['BETWEEN', 'IN', 'LIKE', 'ILIKE', 'GLOB', 'SIMILAR', 'REGEXP', 'RLIKE', 'MATCH']);

export const expression = (p: Cursor): Expr => operators(p, 0);

/** An expression made only of operators that bind more tightly than `operator`. */
export const expressionAbove = (p: Cursor, operator: string): Expr =>
  operators(p, p.precedence.infix.get(operator) ?? 0);

export function operators(p: Cursor, floor: number): Expr {
  const outer = p.descend();
  let left = prefixed(p, floor);
  let previous = Number.POSITIVE_INFINITY;
  for (let power = infixPower(p); power > floor; power = infixPower(p)) {
    // DuckDB has no `a IS NULL + 1` or `a = ANY (b) + 1`, and reads them as something else.
    if (
      power > previous &&
      p.grammar.expressions.misreadsOperatorAfterPredicate &&
      power >= otherOperators(p)
    )
      p.fail('parentheses before this operator');
    previous = p.grammar.expressions.quantifierBindsLikeConcat && atQuantifier(p, 1) ? 0 : power;
    const followsInterval = left.kind === 'construct' && left.form === 'interval';
    left = infix(p, left, power);
    if (followsInterval) refuseOperatorAfterInterval(p);
    if (p.at('::')) left = postfixes(p, left);
    p.grow();
  }
  p.ascend(outer);
  return left;
}

function refuseOperatorAfterInterval(p: Cursor): void {
  if (
    p.grammar.expressions.leadingIntervalTakesInOperators &&
    infixPower(p) > (p.precedence.infix.get('AND') ?? 0)
  )
    p.unsupported('An operator after INTERVAL … + x', 'Write x + INTERVAL …, or use parentheses.');
}

/** The level of `||` and of every operator that has none of its own. */
const otherOperators = (p: Cursor): number => p.precedence.infix.get('||') ?? 0;

function prefixed(p: Cursor, floor: number): Expr {
  const { word, start } = p.token;
  const power = p.precedence.prefix.get(word);
  if (power === undefined) return postfixes(p, primary(p));
  // In DuckDB `a * ~b` is `a`, then a star that is matched against `b`; and `@` takes in a following `||`.
  const reach = p.grammar.expressions.absoluteTakesInConcat && word === '@' ? power - 1 : power;
  if (p.grammar.expressions.misreadsLooserPrefix && word !== 'NOT' && reach < floor)
    p.fail('parentheses around this operator');
  p.next();
  const operand = operators(p, reach);
  if (p.grammar.expressions.dropsUnaryPlus && word === '+') return operand;
  return unary(word === '!' ? 'NOT' : word, operand, start);
}

/** How tightly the operator at the cursor binds, or 0 if there is none. */
function infixPower(p: Cursor): number {
  const { infix } = p.precedence;
  const { word } = p.token;
  switch (word) {
    case ',':
    case ')':
      return 0;
    case 'NOT': {
      const negated = p.peek().word;
      if (negated === 'NULL')
        return p.grammar.expressions.hasPostfixNotNull ? (infix.get('NOTNULL') ?? 0) : 0;
      return NEGATABLE.has(negated) ? (infix.get(negated) ?? 0) : 0;
    }
    case 'AT':
      if (p.peek().word !== 'TIME' && p.peek().word !== 'LOCAL') return 0;
      break;
    case 'OPERATOR':
      return p.peek().word === '(' ? p.unsupported('OPERATOR(…)', 'Write the operator itself.') : 0;
    case 'SOUNDS':
    case 'MEMBER':
      if (p.peek().word !== (word === 'SOUNDS' ? 'LIKE' : 'OF')) return 0;
  }
  const power = infix.get(word) ?? 0;
  return power > 0 &&
    p.grammar.expressions.quantifierBindsLikeConcat &&
    p.token.type === 'symbol' &&
    atQuantifier(p, 1)
    ? otherOperators(p)
    : power;
}

function logicalOperator(p: Cursor): Logical['operator'] | null {
  const { word } = p.token;
  if (word === 'AND' || word === 'OR') return word;
  if (!p.grammar.expressions.hasSymbolicAndOr) return null;
  return word === '&&' ? 'AND' : word === '||' ? 'OR' : null;
}

function infix(p: Cursor, left: Expr, power: number): Expr {
  const logical = logicalOperator(p);
  if (logical) {
    const operands = [left];
    while (logicalOperator(p) === logical) {
      p.next();
      p.checkChain(operands.push(operators(p, power)), logical);
    }
    return { kind: 'logical', start: left.start, operator: logical, operands };
  }
  const negated = p.accept('NOT');
  const { word } = p.next();
  switch (word) {
    case 'IS':
      return isPredicate(p, left, power);
    case 'ISNULL':
      return unary('IS NULL', left, left.start, true);
    case 'NULL':
    case 'NOTNULL':
      return unary('IS NOT NULL', left, left.start, true);
    case 'IN':
      return inPredicate(p, left, negated, power);
    case 'BETWEEN':
      return between(p, left, negated, power);
    case 'COLLATE':
      return construct('collate', ['', ` COLLATE ${collation(p)}`], [left], left.start);
    case 'AT':
      if (p.accept('LOCAL')) return construct('operator', ['', ' AT LOCAL'], [left], left.start);
      p.next();
      p.expect('ZONE');
      return construct('operator', ['', ' AT TIME ZONE ', ''], [left, operators(p, power)], left.start);
    case 'MEMBER':
      p.next();
      return construct('operator', ['', ' MEMBER OF (', ')'], [left, operators(p, power)], left.start);
    case 'SOUNDS':
      p.next();
      return binary('SOUNDS LIKE', left, operators(p, power));
    default:
      return NEGATABLE.has(word)
        ? patternMatch(p, left, word, negated, power)
        : comparison(p, left, word, power);
  }
}

function collation(p: Cursor): string {
  const { collationName } = p.grammar.expressions;
  const part = (): string =>
    p.quote(p.token.type === 'string' && collationName !== 'name' ? p.identifier(p.next()) : p.label());
  if (collationName === 'string') return p.quoteString(p.expectType('string'));
  let name = part();
  while (p.accept('.')) name += `.${part()}`;
  return name;
}
