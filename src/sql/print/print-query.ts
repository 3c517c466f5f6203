import { withoutCollation } from '../syntax/names.js';
import type { Cte, GroupBy, Query, QueryBody, Select, SelectItem, SetOperation } from '../syntax/tree.js';
import { orderItem, windowSpec } from './print-call.js';
import { expression, template } from './print-expression.js';
import { fromItem } from './print-from.js';
import type { Printer } from './printer.js';

export function query(out: Printer, node: Query): string {
  const ctes =
    node.ctes.length === 0 ? '' : `WITH ${node.recursive ? 'RECURSIVE ' : ''}${out.list(node.ctes, cte)} `;
  return (
    ctes +
    body(out, node.body) +
    out.clause(' ORDER BY ', node.orderBy, orderItem) +
    (node.limit ? template(out, node.limit) : '')
  );
}

function cte(out: Printer, node: Cte): string {
  const key = node.usingKey.length === 0 ? '' : ` USING KEY${out.columnList(node.usingKey)}`;
  const materialized =
    node.materialized === null ? '' : node.materialized ? 'MATERIALIZED ' : 'NOT MATERIALIZED ';
  const after = node.searchAndCycle ? template(out, node.searchAndCycle) : '';
  return `${out.name(node.name)}${out.columnList(node.columns)}${key} AS ${materialized}(${query(out, node.query)})${after}`;
}

function body(out: Printer, node: QueryBody): string {
  switch (node.kind) {
    case 'select':
      return select(out, node);
    case 'set-operation':
      return setOperation(out, node);
    case 'values':
      return `VALUES ${out.list(node.rows, (_, row) => `${node.rowKeyword ? 'ROW' : ''}(${out.list(row, expression)})`)}`;
    case 'query':
      return `(${query(out, node)})`;
  }
}

function setOperation(out: Printer, { operator, all, byName, operands }: SetOperation): string {
  const quantifier = all ? ' ALL' : out.spec.printing.setOperationsNeedQuantifier ? ' DISTINCT' : '';
  const { bareFirstArm } = out.spec.printing;
  const arm = (_: Printer, node: QueryBody): string => {
    if (node.kind !== 'set-operation') return body(out, node);
    // SQLite takes no parentheses here and needs none; MariaDB takes none in a recursive CTE.
    const groupsFromLeft =
      bareFirstArm === 'always' ||
      (bareFirstArm === 'unless-intersect' && operator !== 'INTERSECT' && node.operator !== 'INTERSECT');
    return node === operands[0] && groupsFromLeft ? body(out, node) : `(${body(out, node)})`;
  };
  return out.list(operands, arm, ` ${operator}${quantifier}${byName ? ' BY NAME' : ''} `);
}

/** Whether the select is only the parser's wrapper around DuckDB's `PIVOT t ON …`. */
function isPivotStatement({ from, items: [item] }: Select): boolean {
  const isStatement = (from?.kind === 'pivot' || from?.kind === 'unpivot') && from.statement;
  return isStatement && item?.expr.kind === 'star';
}

function select(out: Printer, node: Select): string {
  if (node.from && isPivotStatement(node)) return fromItem(out, node.from).slice(1, -1);
  let sql = node.distinct ? 'SELECT DISTINCT ' : 'SELECT ';
  if (node.distinctOn.length > 0) sql += `ON (${out.list(node.distinctOn, expression)}) `;
  if (node.valueTable) sql += `AS ${node.valueTable} `;
  sql += out.list(node.items, selectItem);
  if (node.from) sql += ` FROM ${fromItem(out, node.from)}`;
  else if (node.where && out.spec.printing.whereNeedsFrom) sql += ' FROM DUAL';
  if (node.where) sql += ` WHERE ${expression(out, node.where)}`;
  if (node.groupBy) sql += ` GROUP BY ${groupBy(out, node.groupBy)}`;
  if (node.having) sql += ` HAVING ${expression(out, node.having)}`;
  const windows = out.clause(
    ' WINDOW ',
    node.windows,
    (_, { name, spec }) => `${out.name(name)} AS ${windowSpec(out, spec)}`,
  );
  const qualify = node.qualify ? ` QUALIFY ${expression(out, node.qualify)}` : '';
  sql += out.spec.grammar.queries.windowFollowsQualify ? qualify + windows : windows + qualify;
  return node.sample ? sql + template(out, node.sample) : sql;
}

function groupBy(out: Printer, node: GroupBy): string {
  const { items, modifier } = node;
  if (modifier === 'ALL') return modifier;
  const keys = out.list(items, expression) + out.clause(', ', out.groupKeys?.get(node) ?? [], expression);
  return modifier === '' ? keys : modifier === 'DISTINCT' ? `DISTINCT ${keys}` : `${keys} ${modifier}`;
}

export function selectItem(out: Printer, item: SelectItem): string {
  const name = item.alias?.name ?? item.textName ?? quotedStringName(out, item);
  const sql = expression(out, item.expr);
  return name === null ? sql : `${sql} AS ${out.spec.printing.quoteName(name)}`;
}

function quotedStringName(out: Printer, { expr, stringName }: SelectItem): string | null {
  return stringName !== undefined && out.expressions?.get(withoutCollation(expr))?.kind === 'literal'
    ? stringName
    : null;
}
