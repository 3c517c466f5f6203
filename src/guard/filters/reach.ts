// Which reads a condition restricts.
import type { Block, BoundQuery, Condition, Slot, Source } from '../../sql/bind/bound-query.js';
import { conjunctsOf } from '../../sql/bind/equated.js';
import { NONE } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';

const FALSE_ON_NULL = /^(=|<>|[<>]=?|(NOT )?I?LIKE)$/;

export function reaches({ block, clause, from, to, position }: Condition, slot: Slot): boolean {
  const { source } = slot;
  if (source.block !== block || source.position < from || source.position >= to) return false;
  return position < source.sealedAt && (clause !== 'having' || block.groupKeys.has(slot));
}

/**
 * The block's conditions. Where a later one drops every row that an outer join pads with nulls, that join keeps
 * no unmatched row, and so its condition restricts the side that it would have kept.
 */
export function effectiveConditions(bound: BoundQuery, block: Block): readonly Condition[] {
  if (!block.conditions.some(({ outer }) => outer)) return block.conditions;
  const neverPadded = new Set<Source>();
  const conditions: Condition[] = [];
  for (const written of block.conditions.toReversed()) {
    const condition = widened(written, neverPadded);
    conditions.push(condition);
    if (condition.clause === 'having') continue;
    for (const slot of columnsNeverNull(bound, condition))
      if (reaches(condition, slot)) neverPadded.add(slot.source);
  }
  return conditions.reverse();
}

function widened(condition: Condition, neverPadded: ReadonlySet<Source>): Condition {
  if (!condition.outer || neverPadded.size === 0) return condition;
  const { start, middle, end } = condition.outer;
  const present = (from: number, to: number): boolean =>
    condition.block.sources.slice(from, to).some((source) => neverPadded.has(source));
  return {
    ...condition,
    from: present(middle, end) ? start : condition.from,
    to: present(start, middle) ? end : condition.to,
  };
}

/** A name that may not be the table's could be an outer query's column, which says nothing of this join. */
function columnsNeverNull(bound: BoundQuery, { expr }: Condition): Slot[] {
  return conjunctsOf(expr)
    .flatMap(operandsNeverNull)
    .flatMap((operand) => {
      const slots = bound.references.get(operand);
      return slots?.length === 1 && slots[0]?.certain ? slots : NONE;
    });
}

function operandsNeverNull(test: Expr): readonly Expr[] {
  switch (test.kind) {
    case 'binary':
      return FALSE_ON_NULL.test(test.operator) ? [test.left, test.right] : NONE;
    case 'in':
    case 'between':
      return test.negated ? NONE : [test.operand];
    case 'unary':
      return test.operator === 'IS NOT NULL' ? [test.operand] : NONE;
    default:
      return NONE;
  }
}
