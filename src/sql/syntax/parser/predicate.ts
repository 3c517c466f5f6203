// What follows a comparison, IS, IN, BETWEEN or LIKE.
import {
  binary,
  construct,
  listConstruct,
  NONE,
  query,
  selectAll,
  subquery,
  Template,
  table,
  unary,
} from '../build.js';
import type { Expr } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression, expressionAbove, operators } from './expression.js';
import { uniqueKeys } from './json.js';
import { stringLiteral } from './literal.js';
import { atSubquery, parenthesizedQuery } from './query.js';
import { tableName } from './table.js';
import { tableFunction } from './table-function.js';

const SPELLINGS = new Map([
  ['==', '='],
  ['!=', '<>'],
  ['MOD', '%'],
  ['RLIKE', 'REGEXP'],
]);

/** Any operator that takes one right operand. */
export function comparison(p: Cursor, left: Expr, written: string, power: number): Expr {
  const operator = SPELLINGS.get(written) ?? written;
  if (atQuantifier(p)) return quantified(p, left, operator);
  const node = binary(operator, left, operators(p, power));
  const { infix } = p.precedence;
  if (
    !p.grammar.expressions.chainsComparisons &&
    power === infix.get('=') &&
    infix.get(p.token.word) === power
  ) {
    p.fail('AND or OR between two comparisons');
  }
  return node;
}

export function atQuantifier(p: Cursor, ahead = 0): boolean {
  const { word } = p.peek(ahead);
  return (
    (word === 'ANY' || word === 'ALL' || word === 'SOME') &&
    p.peek(ahead + 1).word === '(' &&
    p.grammar.expressions.hasQuantifiers
  );
}

function quantified(p: Cursor, operand: Expr, operator: string): Expr {
  const quantifier = p.next().word === 'ALL' ? 'ALL' : 'ANY';
  const { start } = operand;
  if (atSubquery(p))
    return subquery(quantifier === 'ALL' ? 'all' : 'any', parenthesizedQuery(p), start, operand, operator);
  const items = p.parenthesized(expression);
  if (p.grammar.expressions.quantifiersTakeLists) {
    const patterns = listConstruct('special', '(', items, ')', start);
    const node = new Template().operand(operand).text(` ${operator} ${quantifier} `).operand(patterns);
    if (p.grammar.expressions.quantifiedListTakesEscape && p.accept('ESCAPE'))
      node.text(' ESCAPE ').operand(stringLiteral(p));
    return node.build('operator', start);
  }
  const [array] = items;
  if (!array || items.length > 1 || p.peek(-2).word === ',')
    return p.unsupported(`A list after ${quantifier}`, 'Give one array or a subquery.', start);
  return { kind: 'quantified', start, operator, quantifier, operand, array };
}

export function isPredicate(p: Cursor, left: Expr, power: number): Expr {
  let is = p.accept('NOT') ? 'IS NOT' : 'IS';
  if (p.acceptPair('DISTINCT', 'FROM')) return binary(`${is} DISTINCT FROM`, left, operators(p, power));
  if (p.grammar.expressions.isTakesAnyOperand) {
    // Here IS is an ordinary operator: `a IS NULL + 1` is `a IS (NULL + 1)`.
    const right = operators(p, power);
    const isTest = right.kind === 'literal' && (right.type === 'null' || right.type === 'boolean');
    return isTest ? unary(`${is} ${right.value}`, left, left.start, true) : binary(is, left, right);
  }
  if (p.grammar.expressions.hasIsJsonAndNormalized) {
    if (p.accept('JSON')) {
      const test = `${is} JSON ${p.acceptAny('VALUE', 'SCALAR', 'ARRAY', 'OBJECT')}`.trimEnd();
      return unary(test + uniqueKeys(p), left, left.start, true);
    }
    const form = p.acceptAny('NFC', 'NFD', 'NFKC', 'NFKD');
    if (form) is += ` ${form}`;
    if (form || p.at('NORMALIZED'))
      return unary(`${is} ${p.expectAny('NORMALIZED')}`, left, left.start, true);
  }
  return unary(`${is} ${p.expectAny('NULL', 'TRUE', 'FALSE', 'UNKNOWN')}`, left, left.start, true);
}

export function inPredicate(p: Cursor, operand: Expr, negated: boolean, power: number): Expr {
  const { start } = operand;
  const form = negated ? 'not in' : 'in';
  if (atSubquery(p)) return subquery(form, parenthesizedQuery(p), start, operand);
  if (p.grammar.expressions.allowsEmptyInList && p.acceptPair('(', ')'))
    return { kind: 'in', start, negated, operand, list: NONE };
  if (p.at('(')) return { kind: 'in', start, negated, operand, list: p.parenthesized(expression) };
  const { inWithoutParentheses } = p.grammar.expressions;
  if (inWithoutParentheses === 'table') {
    const { start: at } = p.token;
    const name = tableName(p);
    const source = p.at('(') ? tableFunction(p, name, false, at) : table(name, at);
    if (source.alias) p.unsupported('An alias after IN function(…)', 'Write IN (SELECT …).', at);
    return subquery(form, query(selectAll(source), at), start, operand);
  }
  const operator = ` ${form.toUpperCase()} `;
  if (inWithoutParentheses === 'unnest' && p.accept('UNNEST')) {
    return construct('operator', ['', `${operator}UNNEST(`, ')'], [operand, operators(p, power)], start);
  }
  if (inWithoutParentheses !== 'value') p.fail('(');
  // In parentheses the right side would be a list of one, so only what needs none can be printed.
  const container = operators(p, power);
  if (
    !['column', 'call', 'cast', 'literal'].includes(container.kind) &&
    !(container.kind === 'construct' && container.form !== 'operator' && container.form !== 'collate')
  ) {
    p.unsupported('IN before an operator expression', 'Use contains(list, value).', container.start);
  }
  return construct('operator', ['', operator, ''], [operand, container], start);
}

export function between(p: Cursor, operand: Expr, negated: boolean, power: number): Expr {
  const symmetric =
    p.keywords.reserved.has('SYMMETRIC') && p.acceptAny('SYMMETRIC', 'ASYMMETRIC') === 'SYMMETRIC';
  const low = expressionAbove(p, 'AND');
  p.expect('AND');
  const high = operators(p, p.grammar.expressions.upperBoundMayBePredicate ? power - 1 : power);
  return { kind: 'between', start: operand.start, negated, symmetric, operand, low, high };
}

function patternOperand(p: Cursor, power: number): Expr {
  const operand = operators(p, power);
  // MySQL refuses `a LIKE b NOT IN (c)`, and MariaDB groups it from the right, unlike `a LIKE b IN (c)`.
  return p.grammar.expressions.misreadsNotAfterPattern && p.at('NOT')
    ? p.fail('parentheses around the match before NOT')
    : operand;
}

export function patternMatch(p: Cursor, left: Expr, word: string, negated: boolean, power: number): Expr {
  const name = word === 'SIMILAR' ? `SIMILAR ${p.expectAny('TO')}` : (SPELLINGS.get(word) ?? word);
  const operator = negated ? `NOT ${name}` : name;
  if (atQuantifier(p) && p.grammar.expressions.patternsTakeQuantifiers) return quantified(p, left, operator);
  if (p.grammar.expressions.patternsTakeUnnest && p.peek().word === 'UNNEST') {
    const words = ['', ` ${operator} ${p.expectAny('ANY', 'SOME', 'ALL')} ${p.next().word}(`, ')'];
    return construct('operator', words, [left, operators(p, power)], left.start);
  }
  const pattern = patternOperand(p, power);
  if (p.accept('ESCAPE'))
    return construct(
      'operator',
      ['', ` ${operator} `, ' ESCAPE ', ''],
      [left, pattern, patternOperand(p, power)],
      left.start,
    );
  const node = binary(operator, left, pattern);
  return left.kind === 'star'
    ? { kind: 'columns', start: left.start, selector: node, form: 'pattern' }
    : node;
}
