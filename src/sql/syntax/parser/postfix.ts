// Casts, subscripts, fields and method calls, which bind more tightly than any operator.
import { call, cast, identifier, NONE, Template } from '../build.js';
import type { Expr, Identifier } from '../tree.js';
import { columnNames } from './alias.js';
import { functionCall } from './call.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { typeName } from './type-name.js';

export function postfixes(p: Cursor, first: Expr): Expr {
  if (!p.grammar.expressions.hasPostfixes) return first;
  let expr = first;
  for (;;) {
    if (p.token.type !== 'symbol') return expr;
    if (p.accept('::')) expr = cast('cast', expr, typeName(p), expr.start);
    else if (p.at('[') || (p.at(':') && p.grammar.expressions.hasColonPaths)) expr = subscripts(p, expr);
    else if (p.accept('.')) expr = member(p, expr);
    else if (p.grammar.expressions.hasFactorial && p.accept('!')) {
      const factorial = call(NONE, identifier('factorial', expr.start), expr.start);
      factorial.args = [expr];
      expr = factorial;
    } else return expr;
    p.grow();
  }
}

function member(p: Cursor, operand: Expr): Expr {
  const { start } = operand;
  if (p.accept('*')) return { kind: 'field', start, operand, name: null, except: exceptedFields(p) };
  const name = p.label();
  if (!p.grammar.calls.hasMethodCalls || !p.at('('))
    return { kind: 'field', start, operand, name, except: NONE };
  // Printed first, a reserved word is a function's name only in quotes.
  const node = call(
    NONE,
    p.keywords.reserved.has(name.name.toUpperCase()) ? { ...name, quote: '"' } : name,
    start,
  );
  node.args = [operand];
  return functionCall(p, node);
}

function exceptedFields(p: Cursor): readonly Identifier[] {
  if (!p.grammar.expressions.fieldStarTakesExcept || !p.atPair('EXCEPT', '(')) return NONE;
  p.next();
  return columnNames(p);
}

/** A run of subscripts is one node, since PostgreSQL's `a[1][2]` is not `(a[1])[2]`. */
function subscripts(p: Cursor, operand: Expr): Expr {
  const path =
    operand.kind === 'column'
      ? new Template().operand(operand)
      : new Template().text('(').operand(operand).text(')');
  for (;;) {
    if (p.accept('[')) subscript(p, path.text('['));
    else if (p.grammar.expressions.hasColonPaths && (p.at(':') || p.at('.'))) {
      // The keys of a path keep their case even when unquoted.
      const separator = p.next().word;
      const { text } = p.token;
      path.text(separator + p.quote({ ...p.label(), name: text }));
    } else return path.build('subscript', operand.start);
  }
}

function subscript(p: Cursor, path: Template): void {
  const position =
    p.grammar.expressions.hasOffsetSubscripts && p.peek().word === '('
      ? p.acceptAny('OFFSET', 'ORDINAL', 'SAFE_OFFSET', 'SAFE_ORDINAL')
      : '';
  if (position) path.text(`${position}(`).operand(expression(p)).text(')');
  else if (!p.at(':') && !p.at('::')) path.operand(expression(p));
  for (let colons = 0; colons < 2 && (p.at(':') || p.at('::')); colons++) {
    path.text(p.next().word === '::' ? ' : : ' : ' : ');
    if (p.grammar.expressions.sliceMayEndInDash && p.atPair('-', ':')) path.text(p.next().word);
    else if (!p.at(']') && !p.at(':')) path.operand(expression(p));
  }
  path.text(p.expectAny(']'));
}
