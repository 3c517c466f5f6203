import type { Expr } from '../syntax/tree.js';
import type { BoundQuery, Condition, Slot } from './bound-query.js';

export function conjunctsOf(expr: Expr | null): readonly Expr[] {
  if (expr?.kind === 'logical' && expr.operator === 'AND') return expr.operands.flatMap(conjunctsOf);
  return expr ? [expr] : [];
}

export interface EquatedColumns {
  readonly left: Slot;
  readonly right: Slot;
  /** Null for `USING` and `NATURAL`. */
  readonly written: Expr | null;
}

/** The pairs of columns that a condition always makes equal. */
export function equatedColumns(bound: BoundQuery, condition: Condition): EquatedColumns[] {
  const pairs: EquatedColumns[] = condition.equated.map(([left, right]) => ({ left, right, written: null }));
  for (const expr of conjunctsOf(condition.expr)) {
    if (expr.kind !== 'binary' || expr.operator !== '=') continue;
    const [left, right] = [expr.left, expr.right].map((side) => {
      const slots = bound.references.get(side);
      return slots?.length === 1 ? slots[0] : undefined;
    });
    if (left && right) pairs.push({ left, right, written: expr });
  }
  return pairs;
}
