import { column, star } from '../build.js';
import type { ColumnRef, Expr, Identifier, Star } from '../tree.js';
import { nameOrString } from './alias.js';
import { argumentOrLambda } from './call.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { startsQuery } from './query.js';

export function starExpression(p: Cursor, qualifier: readonly Identifier[], start: number): Star {
  p.next();
  const node = star(qualifier, start);
  if (!p.grammar.expressions.starTakesEdits) return node;
  const exceptsColumns =
    p.atPair('EXCEPT', '(') && !startsQuery(p, 2) && p.grammar.expressions.starTakesExcept;
  if ((exceptsColumns || p.at('EXCLUDE')) && p.next()) node.exclude = oneOrMany(p, columnPath);
  if (p.accept('REPLACE')) node.replace = oneOrMany(p, () => ({ expr: expression(p), column: afterAs(p) }));
  if (p.accept('RENAME')) node.rename = oneOrMany(p, () => ({ column: columnPath(p), to: afterAs(p) }));
  return node;
}

const oneOrMany = <Item>(p: Cursor, item: (p: Cursor) => Item): Item[] =>
  p.at('(') ? p.parenthesized(item) : [item(p)];

function afterAs(p: Cursor): Identifier {
  if (!p.grammar.expressions.starEditsMayOmitAs || p.at('AS')) p.expect('AS');
  return p.label();
}

function columnPath(p: Cursor): ColumnRef {
  const { start } = p.token;
  const parts = [nameOrString(p)];
  while (p.accept('.')) parts.push(p.label());
  return column(parts, start);
}

/** `COLUMNS(…)` or `*COLUMNS(…)`. */
export function columnsExpression(p: Cursor): Expr {
  const { start } = p.token;
  const form = p.accept('*') ? 'unpacked' : 'columns';
  p.next();
  p.expect('(');
  const selector = argumentOrLambda(p);
  p.expect(')');
  return { kind: 'columns', start, selector, form };
}
