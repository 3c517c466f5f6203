import { NONE } from '../syntax/build.js';
import type { Expr, Logical } from '../syntax/tree.js';
import type { BoundQuery, Condition, Slot } from './bound-query.js';

export function conjunctsOf(expr: Expr | null): readonly Expr[] {
  if (!expr) return NONE;
  if (!isConjunction(expr)) return [expr];
  return expr.operands.some(isConjunction) ? expr.operands.flatMap(conjunctsOf) : expr.operands;
}

const isConjunction = (expr: Expr): expr is Logical & { readonly operator: 'AND' } =>
  expr.kind === 'logical' && expr.operator === 'AND';

export interface EquatedColumns {
  readonly left: Slot;
  readonly right: Slot;
  /** Null for `USING` and `NATURAL`. */
  readonly written: Expr | null;
}

/** The one column that an expression surely is. */
export function onlySlot({ references }: BoundQuery, expr: Expr): Slot | undefined {
  const slots = expr.kind === 'column' ? references.get(expr) : undefined;
  return slots?.length === 1 ? slots[0] : undefined;
}

/** The pairs of columns that a condition always makes equal. */
export function equatedColumns(bound: BoundQuery, condition: Condition): EquatedColumns[] {
  const pairs: EquatedColumns[] = condition.equated.map(([left, right]) => ({ left, right, written: null }));
  for (const expr of conjunctsOf(condition.expr)) {
    if (expr.kind !== 'binary' || expr.operator !== '=') continue;
    const left = onlySlot(bound, expr.left);
    const right = left && onlySlot(bound, expr.right);
    if (left && right) pairs.push({ left, right, written: expr });
  }
  return pairs;
}
