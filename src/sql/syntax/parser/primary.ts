// The operands that operators are made of.
import { builtinFunctionNamed } from '../../functions/builtins.js';
import { call, cast, column, listConstruct, literal, NONE, subquery, Template } from '../build.js';
import type { Expr, Identifier } from '../tree.js';
import { functionCall } from './call.js';
import {
  arrayLiteral,
  keywordLambda,
  keywordStruct,
  mapLiteral,
  structLiteral,
  typedArray,
} from './collection.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { CALLABLE_KEYWORDS } from './keywords.js';
import { intervalLiteral, prefixedLiteral, stringLiteral } from './literal.js';
import { pathParts } from './path.js';
import { atSubquery, parenthesizedQuery } from './query.js';
import { columnsExpression, starExpression } from './star.js';
import { typeName } from './type-name.js';

export function primary(p: Cursor): Expr {
  const { type, text, start } = p.token;
  switch (type) {
    case 'word':
      return keywordExpression(p) ?? prefixedLiteral(p) ?? named(p);
    case 'quoted':
      return named(p);
    case 'string':
      return stringLiteral(p);
    case 'number':
    case 'hex':
    case 'bits':
      p.next();
      return literal(type, text, start);
    default:
      return symbolExpression(p);
  }
}

function symbolExpression(p: Cursor): Expr {
  const { word, start } = p.token;
  if (word === '(') return parenthesized(p);
  if (word === '*')
    return p.grammar.expressions.hasColumnsExpression && p.peek().word === 'COLUMNS' && p.peek(2).word === '('
      ? columnsExpression(p)
      : starExpression(p, NONE, start);
  if (word === '[' && p.grammar.literals.hasBracketArrays) return arrayLiteral(p, '[', start);
  if (word === '{' && p.grammar.literals.hasBraceStructs) return structLiteral(p);
  if (word === '#' && p.grammar.expressions.hasHashPositions)
    p.unsupported('A column given by position, as in #1,', 'Name the column.');
  if (/^[?$:@]/.test(word)) p.unsupported('A parameter or a variable', 'Write the value in the query.');
  return p.fail('an expression');
}

function parenthesized(p: Cursor): Expr {
  const { start } = p.token;
  if (atSubquery(p)) return subquery('scalar', parenthesizedQuery(p), start);
  const items = p.parenthesized(expression);
  const [only] = items;
  if (!only || items.length > 1) return listConstruct('row', '(', items, ')', start);
  return p.peek(-2).word === ',' ? listConstruct('row', 'ROW(', items, ')', start) : only;
}

/** The syntax that the word at the cursor starts, or null if it is an ordinary name there. */
function keywordExpression(p: Cursor): Expr | null {
  const { word, start } = p.token;
  const following = p.peek().word;
  switch (word) {
    case 'NULL':
    case 'TRUE':
    case 'FALSE':
      p.next();
      return literal(word === 'NULL' ? 'null' : 'boolean', word, start);
    case 'CASE':
      return caseExpression(p);
    case 'CAST':
    case 'TRY_CAST':
    case 'SAFE_CAST':
      return following === '(' ? castExpression(p) : null;
    case 'EXISTS':
      return following === '(' && p.next() ? subquery('exists', parenthesizedQuery(p), start) : null;
    case 'INTERVAL':
      return intervalLiteral(p);
    case 'ARRAY':
      if (!p.grammar.literals.hasArrayKeyword) return null;
      if (following === '<' && p.grammar.literals.hasTypedArrays) return typedArray(p);
      if (following === '[' && p.next()) return arrayLiteral(p, 'ARRAY[', start);
      return following === '(' && p.next() ? subquery('array', parenthesizedQuery(p), start) : null;
    case 'ROW':
      if (following !== '(' || !p.grammar.literals.hasRowKeyword) return null;
      p.next();
      return listConstruct(
        'row',
        'ROW(',
        p.acceptPair('(', ')') ? NONE : p.parenthesized(expression),
        ')',
        start,
      );
    case 'STRUCT':
      return p.grammar.literals.hasStructKeyword ? keywordStruct(p) : null;
    case 'MAP':
      return p.grammar.literals.hasMapKeyword && following === '{' ? mapLiteral(p) : null;
    case 'LAMBDA':
      return p.grammar.expressions.hasLambdaKeyword ? keywordLambda(p) : null;
    case 'COLUMNS':
      return p.grammar.expressions.hasColumnsExpression && following === '(' ? columnsExpression(p) : null;
    case 'XMLELEMENT':
    case 'XMLPARSE':
    case 'XMLSERIALIZE':
      return following === '(' ? p.unsupported(word, 'Build the text with concat or format.') : null;
    case 'NEXT':
    case 'PREVIOUS':
      return following === 'VALUE' && p.peek(2).word === 'FOR'
        ? p.unsupported('Reading a sequence', 'Read a table.')
        : null;
    default:
      return following === '(' || !p.keywords.bareCalls.has(word) ? null : bareCall(p);
  }
}

function bareCall(p: Cursor): Expr {
  const name = p.label();
  const node = call(NONE, name, name.start);
  node.form = 'bare';
  return node;
}

function caseExpression(p: Cursor): Expr {
  const { start } = p.next();
  const node = new Template().text('CASE');
  if (!p.at('WHEN')) node.text(' ').operand(expression(p));
  do {
    p.expect('WHEN');
    node.text(' WHEN ').operand(expression(p));
    p.expect('THEN');
    node.text(' THEN ').operand(expression(p));
  } while (p.at('WHEN'));
  if (p.accept('ELSE')) node.text(' ELSE ').operand(expression(p));
  p.expect('END');
  return node.text(' END').build('case', start);
}

function castExpression(p: Cursor): Expr {
  const { word, start } = p.next();
  if (word !== 'CAST' && word !== p.grammar.types.tryCast) {
    p.unsupported(`${word} in this dialect`, 'Use CAST.', start);
  }
  p.expect('(');
  const operand = expression(p);
  p.expect('AS');
  const type = typeName(p);
  if (p.grammar.types.castTakesFormat && p.accept('FORMAT')) {
    const formatted = new Template()
      .text(`${word}(`)
      .operand(operand)
      .text(` AS ${type.sql} FORMAT `)
      .operand(expression(p));
    if (p.acceptPair('AT', 'TIME')) formatted.text(` AT TIME ${p.expectAny('ZONE')} `).operand(expression(p));
    return formatted.text(p.expectAny(')')).build('special', start);
  }
  p.expect(')');
  return cast(word === 'CAST' ? 'cast' : 'try', operand, type, start);
}

/** A column, `t.*`, or a call. */
function named(p: Cursor): Expr {
  const { word, start } = p.token;
  if (
    !p.atName() &&
    !(p.peek().word === '(' && (CALLABLE_KEYWORDS.has(word) || p.keywords.bareCalls.has(word)))
  )
    p.fail('an expression');
  const parts = pathParts(p, p.label());
  while (p.accept('.')) {
    if (p.at('*')) return starExpression(p, parts, start);
    parts.push(...pathParts(p, p.label()));
    p.grow();
  }
  if (!p.at('(')) return column(parts, start);
  const last = parts.pop() as Identifier;
  if (!isMethodCall(p, parts, last)) return functionCall(p, call(parts, last, start));
  const node = call(NONE, last, start);
  node.form = 'method';
  node.args = [column(parts, start)];
  return functionCall(p, node);
}

/** DuckDB reads `x.f()` as `f(x)` unless `x` is a schema that has an `f`. */
function isMethodCall(p: Cursor, qualifier: readonly Identifier[], name: Identifier): boolean {
  const schema = qualifier.at(-1)?.key;
  if (!p.grammar.calls.hasMethodCalls || schema === undefined) return false;
  return (
    schema !== 'main' &&
    schema !== 'pg_catalog' &&
    schema !== 'system' &&
    builtinFunctionNamed(name.key, p.spec.name) !== undefined
  );
}
