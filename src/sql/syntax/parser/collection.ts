import { listConstruct, NONE, Template } from '../build.js';
import type { Expr, Identifier, Lambda } from '../tree.js';
import { nameOrString } from './alias.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { typeName } from './type-name.js';

export const lambda = (
  parameters: readonly Identifier[],
  body: Expr,
  start: number,
  implicit = false,
): Lambda => ({ kind: 'lambda', start, parameters, body, implicit });

/** `lambda x, i: …`. */
export function keywordLambda(p: Cursor): Lambda {
  const { start } = p.next();
  const parameters = p.list(nameOrString);
  p.expect(':');
  return lambda(parameters, expression(p), start);
}

export function arrayLiteral(p: Cursor, open: string, start: number): Expr {
  p.expect('[');
  const items = p.at(']') ? NONE : p.list(arrayElement);
  if (p.grammar.literals.hasComprehensions && items[0] && items.length === 1 && p.accept('FOR'))
    return comprehension(p, items[0], start);
  p.expect(']');
  return listConstruct('array', open, items, ']', start);
}

/** PostgreSQL takes `[…]` without `ARRAY` only inside another array. */
function arrayElement(p: Cursor): Expr {
  if (!p.grammar.literals.innerArraysOmitKeyword || !p.at('[')) return expression(p);
  const outer = p.descend();
  const inner = arrayLiteral(p, 'ARRAY[', p.token.start);
  p.ascend(outer);
  return inner;
}

function comprehension(p: Cursor, result: Expr, start: number): Expr {
  const parameters = p.list(nameOrString);
  p.expect('IN');
  const node = new Template().text('[').operand(lambda(parameters, result, start, true));
  node.text(` FOR ${parameters.map((name) => p.quote(name)).join(', ')} IN `).operand(expression(p));
  if (p.accept('IF')) node.text(' IF ').operand(lambda(parameters, expression(p), start, true));
  p.grow();
  return node.text(p.expectAny(']')).build('comprehension', start);
}

/** The entries between `{` and `}`. `key` reads a key and adds it to the template. */
function entries(p: Cursor, node: Template, key: () => void): Template {
  p.expect('{');
  while (!p.at('}')) {
    key();
    p.expect(':');
    node.text(': ').operand(expression(p));
    if (!p.accept(',')) break;
    if (!p.at('}')) node.text(', ');
  }
  return node.text(p.expectAny('}'));
}

export function structLiteral(p: Cursor): Expr {
  const { start } = p.token;
  const node = new Template().text('{');
  const key = (): void => {
    p.refuseRawEscapes();
    node.text(p.quoteString(p.token.type === 'string' ? p.next().text : p.name().name));
  };
  return entries(p, node, key).build('struct', start);
}

export function mapLiteral(p: Cursor): Expr {
  const { start } = p.next();
  const node = new Template().text('MAP {');
  return entries(p, node, () => node.operand(expression(p))).build('map', start);
}

/** BigQuery's `ARRAY<INT64>[…]`. */
export function typedArray(p: Cursor): Expr {
  const { start } = p.token;
  return arrayLiteral(p, `${typeName(p).sql}[`, start);
}

/** `STRUCT(a AS x, b)` or `STRUCT<x INT64>(a)`. */
export function keywordStruct(p: Cursor): Expr {
  const { start } = p.token;
  const node = new Template()
    .text(p.peek().word === '<' ? typeName(p).sql : p.next().word)
    .text(p.expectAny('('));
  while (!p.at(')')) {
    node.operand(expression(p));
    if (p.accept('AS')) node.text(` AS ${p.quote(p.label())}`);
    if (!p.accept(',')) break;
    node.text(', ');
  }
  return node.text(p.expectAny(')')).build('struct', start);
}
