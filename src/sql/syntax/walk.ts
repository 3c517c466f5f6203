// Visits every expression under a node, those of its subqueries included.
import { forEachChild, forEachInWindow } from './children.js';
import type { Expr, FromItem, QueryBody, Select } from './tree.js';

/** Returning false skips what is under the expression. */
export type Visitor = (expr: Expr) => boolean | undefined;

export function walkExpression(expr: Expr | null, visit: Visitor): void {
  if (!expr || visit(expr) === false) return;
  forEachChild(expr, (child) => walkExpression(child, visit));
  if (expr.kind === 'subquery') walkQuery(expr.query, visit);
}

export function walkQuery(body: QueryBody, visit: Visitor): void {
  switch (body.kind) {
    case 'query':
      for (const cte of body.ctes) walkQuery(cte.query, visit);
      walkQuery(body.body, visit);
      for (const { expr } of body.orderBy) walkExpression(expr, visit);
      walkExpression(body.limit, visit);
      return;
    case 'set-operation':
      for (const arm of body.operands) walkQuery(arm, visit);
      return;
    case 'values':
      for (const expr of body.rows.flat()) walkExpression(expr, visit);
      return;
    case 'select':
      if (body.from) walkFrom(body.from, visit);
      for (const expr of [body.where, ...(body.groupBy?.items ?? []), body.sample])
        walkExpression(expr, visit);
      walkAfterGrouping(body, visit);
  }
}

/** The clauses of a SELECT that see its groups, and not its rows. */
export function walkAfterGrouping(select: Select, visit: Visitor): void {
  const items = select.items.map(({ expr }) => expr);
  for (const expr of [...items, ...select.distinctOn, select.having, select.qualify])
    walkExpression(expr, visit);
  for (const { spec } of select.windows) forEachInWindow(spec, (expr) => walkExpression(expr, visit));
}

function walkFrom(item: FromItem, visit: Visitor): void {
  const walkAll = (expressions: readonly (Expr | null)[]): void => {
    for (const expr of expressions) walkExpression(expr, visit);
  };
  switch (item.kind) {
    case 'table':
      walkAll([item.sample]);
      return;
    case 'derived':
      walkQuery(item.query, visit);
      walkAll([item.sample]);
      return;
    case 'table-function':
      walkAll(item.calls);
      return;
    case 'join':
      walkFrom(item.left, visit);
      walkFrom(item.right, visit);
      walkAll([item.on]);
      return;
    case 'unpivot':
      walkFrom(item.source, visit);
      walkAll(item.columns.map(({ expr }) => expr));
      return;
    case 'pivot':
      walkFrom(item.source, visit);
      walkAll([...item.aggregates.map(({ expr }) => expr), ...item.groupBy, item.fallback]);
      for (const key of item.keys) {
        walkAll([key, ...(key.values ?? []), ...key.orderBy].map(({ expr }) => expr));
        if (key.query) walkQuery(key.query, visit);
      }
  }
}
