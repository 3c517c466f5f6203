import type { Expr, WindowSpec } from './tree.js';

/**
 * Calls `visit` on each expression directly under `expr`. It does not enter a `Subquery`'s query, and leaves
 * out the names that a `Star` excludes or renames, which are not read.
 */
export function forEachChild(expr: Expr, visit: (child: Expr) => void): void {
  switch (expr.kind) {
    case 'literal':
    case 'column':
      return;
    case 'star':
      for (const replacement of expr.replace) visit(replacement.expr);
      return;
    case 'columns':
      visit(expr.selector);
      return;
    case 'unary':
    case 'cast':
    case 'field':
      visit(expr.operand);
      return;
    case 'binary':
      visit(expr.left);
      visit(expr.right);
      return;
    case 'logical':
    case 'construct':
      for (const operand of expr.operands) visit(operand);
      return;
    case 'in':
      visit(expr.operand);
      for (const item of expr.list) visit(item);
      return;
    case 'between':
      visit(expr.operand);
      visit(expr.low);
      visit(expr.high);
      return;
    case 'quantified':
      visit(expr.operand);
      visit(expr.array);
      return;
    case 'call':
      for (const argument of expr.args) visit(argument);
      for (const item of expr.orderBy) visit(item.expr);
      if (expr.tail) visit(expr.tail);
      if (expr.filter) visit(expr.filter);
      if (expr.over) forEachInWindow(expr.over, visit);
      return;
    case 'subquery':
      if (expr.operand) visit(expr.operand);
      return;
    case 'lambda':
      visit(expr.body);
      return;
    default:
      expr satisfies never;
  }
}

export function forEachInWindow(window: WindowSpec, visit: (child: Expr) => void): void {
  for (const key of window.partitionBy) visit(key);
  for (const item of window.orderBy) visit(item.expr);
  if (window.frame) visit(window.frame);
}
