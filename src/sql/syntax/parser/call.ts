import { wordSet } from '../../word-set.js';
import { construct, type Draft, subquery, Template } from '../build.js';
import type { Call, Construct, Expr } from '../tree.js';
import { lambda } from './collection.js';
import type { Cursor } from './cursor.js';
import { datePartArgument } from './date-part.js';
import { expression } from './expression.js';
import { jsonBehaviours } from './json.js';
import { stringLiteral } from './literal.js';
import { orderItem } from './ordering.js';
import { parseQuery } from './query.js';
import { specialArguments, specialCall } from './special-call.js';
import { windowSpec } from './window.js';

/** Where `x -> …` is a lambda. Anywhere else the arrow reads JSON. */
const TAKES_LAMBDA = wordSet(
  'apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce list_transform reduce transform',
);

/** Reads a call from its `(` to the end of its `OVER`. A method's receiver is already in `args`. */
export function functionCall(p: Cursor, node: Draft<Call>): Expr {
  const special = specialCall(p, node);
  if (special) return special;
  callArguments(p, node);
  if (p.token.type !== 'word') return node;
  if (p.acceptPair('WITHIN', 'GROUP')) {
    if (node.orderBy.length > 0) p.fail('one ORDER BY');
    for (const word of ['(', 'ORDER', 'BY']) p.expect(word);
    node.orderBy = p.list(orderItem);
    node.withinGroup = true;
    p.expect(')');
  }
  if (p.acceptPair('FILTER', '(')) {
    if (!p.grammar.calls.filterMayOmitWhere || p.at('WHERE')) p.expect('WHERE');
    node.filter = expression(p);
    p.expect(')');
  }
  if (atCountingEnd(p, node) && p.next()) node.fromLast = p.next().word === 'LAST';
  nullTreatment(p, node);
  if (p.accept('OVER')) node.over = windowSpec(p);
  return node;
}

/** `NTH_VALUE(…) FROM LAST`. It needs an `OVER`, so no FROM clause can start here. */
function atCountingEnd(p: Cursor, { name }: Call): boolean {
  if (!p.grammar.calls.hasFromFirstOrLast || name.key.toLowerCase() !== 'nth_value') return false;
  return p.atPair('FROM', 'FIRST') || p.atPair('FROM', 'LAST');
}

export function callArguments(p: Cursor, node: Draft<Call>): void {
  // A quoted name would make MySQL call a stored function in place of the built-in one.
  if (p.grammar.calls.quotedNameIsStoredFunction && node.name.quote && node.qualifier.length === 0)
    p.unsupported('A quoted function name', 'Write it without quotes.', node.start);
  p.expect('(');
  // DuckDB drops the star of `x.f(*)`.
  if (node.args.length > 0 && p.atPair('*', ')')) p.unsupported('A star in x.f(*)', 'Write f(x).');
  if (p.atPair('*', ')') && (node.name.key.toLowerCase() === 'count' || !p.grammar.calls.expandsStar)) {
    p.next();
    node.star = true;
  } else if (!p.at(')') && !specialArguments(p, node)) {
    node.distinct = p.accept('DISTINCT');
    if (!node.distinct) p.accept('ALL');
    if (!p.at('ORDER')) node.args = plainArguments(p, node);
  }
  if (!p.at(')')) {
    nullTreatment(p, node);
    if (p.acceptPair('ORDER', 'BY')) node.orderBy = p.list(orderItem);
    nullTreatment(p, node);
    node.tail = callTail(p, node);
  }
  p.expect(')');
}

function plainArguments(p: Cursor, node: Call): Expr[] {
  const { start } = p.token;
  if (p.grammar.calls.takesBareSubquery && (p.at('SELECT') || p.at('WITH')))
    return [subquery('scalar', parseQuery(p), start)];
  const name = node.name.key.toLowerCase();
  const { takesArrowLambdas, arrowIsAlwaysLambda } = p.grammar.calls;
  const takesLambda = arrowIsAlwaysLambda || (takesArrowLambdas && TAKES_LAMBDA.has(name));
  let position = node.args.length;
  const written = p.list(() => {
    const index = position++;
    return (
      namedArgument(p) ??
      datePartArgument(p, name, index) ??
      (takesLambda && index > 0 ? argumentOrLambda(p) : expression(p))
    );
  });
  return node.args.length === 0 ? written : node.args.concat(written);
}

function namedArgument(p: Cursor): Expr | null {
  const { start } = p.token;
  if (p.grammar.calls.hasVariadic && p.accept('VARIADIC'))
    return construct('named argument', ['VARIADIC ', ''], [expression(p)], start);
  const arrow = p.peek().word;
  if ((arrow !== '=>' && arrow !== ':=') || !p.grammar.calls.hasNamedArguments) return null;
  const name = p.grammar.calls.argumentNamesTakeQuotes
    ? p.quote(p.label())
    : p.expectWord("an argument's name");
  p.next();
  return construct('named argument', [`${name} ${arrow} `, ''], [expression(p)], start);
}

/** `x -> …`, `(x, i) -> …`, or any expression. */
export function argumentOrLambda(p: Cursor): Expr {
  const { start } = p.token;
  const listed = p.at('(') && p.afterBrackets().word === '->';
  if (!listed && !(p.atName() && p.peek().word === '->')) return expression(p);
  const parameters = listed ? p.parenthesized(() => p.name()) : [p.name()];
  p.next();
  return lambda(parameters, expression(p), start);
}

function nullTreatment(p: Cursor, node: Draft<Call>): void {
  if (p.acceptPair('IGNORE', 'NULLS')) node.nulls = 'IGNORE NULLS';
  else if (p.acceptPair('RESPECT', 'NULLS')) node.nulls = 'RESPECT NULLS';
}

function callTail(p: Cursor, node: Call): Construct | null {
  const { index, token } = p;
  const tail = new Template();
  if (p.grammar.calls.hasHavingClause && p.accept('HAVING'))
    tail.text(` HAVING ${p.expectAny('MAX', 'MIN')} `).operand(expression(p));
  if (p.grammar.calls.hasSeparatorClause && p.accept('SEPARATOR'))
    tail.text(' SEPARATOR ').operand(stringLiteral(p));
  if (p.grammar.calls.hasUsingClause && p.accept('USING'))
    tail.text(` USING ${p.expectWord('a character set')}`);
  if (p.grammar.calls.hasLimitClause && p.accept('LIMIT')) {
    tail.text(' LIMIT ').operand(expression(p));
    if (p.at(',') || p.at('OFFSET')) tail.text(` ${p.next().word} `).operand(expression(p));
  }
  if (node.name.key.startsWith('json')) jsonBehaviours(p, tail);
  return p.index === index ? null : tail.build('clause', token.start);
}
