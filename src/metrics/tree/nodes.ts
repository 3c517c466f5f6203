// Nodes of the compiled query. One node may be used in several places until `Steps.finish` copies the tree.
import * as build from '../../sql/syntax/build.js';
import type { Call, Expr, FromItem, OrderItem, Select, SelectItem } from '../../sql/syntax/tree.js';

export const NULL = build.literal('null', 'NULL');

export const number = (value: number): Expr =>
  value < 0 ? build.unary('-', number(-value), 0) : build.literal('number', String(value));

export const ONE = number(1);

/** For the compiler's own names, which are in lower case. */
export const columnOf = (table: string, name: string): Expr =>
  build.column([build.identifier(table), build.identifier(name)]);

export const item = (expr: Expr, name: string): SelectItem => build.selectItem(expr, build.identifier(name));

export function call(name: string, ...args: Expr[]): build.Draft<Call> {
  const node = build.call(build.NONE, build.identifier(name), 0);
  node.args = args;
  return node;
}

export function over(
  windowed: build.Draft<Call>,
  partitionBy: readonly Expr[],
  orderBy: readonly OrderItem[] = build.NONE,
): Expr {
  windowed.over = { base: null, bare: false, partitionBy, orderBy, frame: null };
  return windowed;
}

export const ascending = (expr: Expr): OrderItem => ({ expr, modifiers: '' });
export const descending = (expr: Expr): OrderItem => ({ expr, modifiers: ' DESC' });

export const equal = (left: Expr, right: Expr): Expr => build.binary('=', left, right);
export const isNull = (expr: Expr): Expr => build.unary('IS NULL', expr, 0, true);
export const isNotNull = (expr: Expr): Expr => build.unary('IS NOT NULL', expr, 0, true);
export const allOf = (conditions: readonly Expr[]): Expr => build.joined('AND', conditions);
export const anyOf = (conditions: readonly Expr[]): Expr => build.joined('OR', conditions);

export const when = (condition: Expr, value: Expr, otherwise?: Expr): Expr =>
  otherwise
    ? build.construct('case', ['CASE WHEN ', ' THEN ', ' ELSE ', ' END'], [condition, value, otherwise], 0)
    : build.construct('case', ['CASE WHEN ', ' THEN ', ' END'], [condition, value], 0);

export interface SelectParts {
  readonly items: readonly SelectItem[];
  readonly from: FromItem | null;
  readonly where?: readonly Expr[];
  /** How many of the first items are grouped by. */
  readonly groups?: number;
  readonly distinct?: boolean;
}

export function select({
  items,
  from,
  where = build.NONE,
  groups = 0,
  distinct = false,
}: SelectParts): Select {
  const node = build.select(0);
  node.distinct = distinct;
  node.items = items;
  node.from = from;
  if (where.length > 0) node.where = allOf(where);
  if (groups > 0)
    node.groupBy = { items: items.slice(0, groups).map((_, at) => number(at + 1)), modifier: '' };
  return node;
}

export const scalar = (parts: SelectParts): Expr =>
  build.subquery('scalar', build.query(select(parts), 0), 0);

export const union = (operands: readonly Select[], all: boolean) =>
  ({ kind: 'set-operation', start: 0, operator: 'UNION', all, byName: false, operands }) as const;
