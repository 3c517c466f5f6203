import type { Call, Identifier, OrderItem, WindowSpec } from '../syntax/tree.js';
import { expression, operand, template } from './print-expression.js';
import type { Printer } from './printer.js';

/** In a GROUP BY, a bare `cube(…)` or `rollup(…)` would be no call. */
const PLAIN_NAME = /^(?!(?:cube|rollup)$)[a-z_]\w*$/i;

/** Many functions are keywords, and mean something else in quotes. */
const functionName = (out: Printer, name: Identifier): string =>
  !name.quote && PLAIN_NAME.test(name.name) ? name.name : out.name(name);

export const orderItem = (out: Printer, item: OrderItem): string =>
  expression(out, item.expr) + item.modifiers;

export function call(out: Printer, node: Call): string {
  let sql = functionName(out, node.name);
  if (node.form === 'bare') return sql;
  let { args } = node;
  if (node.form === 'method' && args[0]) {
    sql = `${operand(out, args[0])}.${sql}`;
    args = args.slice(1);
  } else if (node.qualifier.length > 0) sql = `${out.list(node.qualifier, functionName, '.')}.${sql}`;
  sql += node.distinct ? '(DISTINCT ' : '(';
  if (node.star) sql += '*';
  else sql += node.words ? template(out, { words: node.words, operands: args }) : out.list(args, expression);
  const orderBy = out.clause('ORDER BY ', node.orderBy, orderItem);
  const nulls = node.nulls && ` ${node.nulls}`;
  const { nullTreatment } = out.spec.printing;
  if (nullTreatment === 'before-order') sql += nulls;
  if (orderBy && !node.withinGroup) sql += ` ${orderBy}`;
  if (nullTreatment === 'after-order') sql += nulls;
  sql += node.tail ? `${template(out, node.tail)})` : ')';
  if (node.withinGroup) sql += ` WITHIN GROUP (${orderBy})`;
  if (node.fromLast) sql += ' FROM LAST';
  if (node.filter) sql += ` FILTER (WHERE ${expression(out, node.filter)})`;
  if (nullTreatment === 'after-call') sql += nulls;
  return node.over ? `${sql} OVER ${windowSpec(out, node.over)}` : sql;
}

export function windowSpec(out: Printer, { base, bare, partitionBy, orderBy, frame }: WindowSpec): string {
  const name = base ? out.name(base) : '';
  if (bare) return name;
  const parts = [
    name,
    out.clause('PARTITION BY ', partitionBy, expression),
    out.clause('ORDER BY ', orderBy, orderItem),
    frame ? template(out, frame) : '',
  ];
  return `(${parts.filter(Boolean).join(' ')})`;
}
