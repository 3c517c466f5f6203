// A `through` chain repeats joins that a query often makes itself.
import type { BoundQuery, Slot, Source } from '../../sql/bind/bound-query.js';
import { equatedColumns } from '../../sql/bind/equated.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { TablePolicy } from '../table-policy.js';
import { restricts, shownSlot } from './restrictions.js';

/**
 * Whether each row of the source must match, on a route's own columns, a row of another scan that is the
 * caller's. Routes have no cycle, so every such chain ends at a scan that keeps its condition.
 */
export function isCarriedByJoin(
  bound: BoundQuery,
  source: Source,
  policies: ReadonlyMap<Source, TablePolicy>,
): boolean {
  const routes = policies.get(source)?.rows?.routes ?? [];
  if (routes.length === 0 || source.block.sources.length === 1) return false;
  const isStored = (slot: Slot): boolean => {
    const { masks, blocks } = policies.get(slot.source) ?? {};
    const key = slot.name?.toLowerCase() ?? '';
    return masks?.has(key) === false && blocks?.some(({ columns }) => columns.has(key)) === false;
  };
  const equalities: { readonly own: Slot; readonly other: Slot }[] = [];
  for (const condition of source.block.conditions) {
    if (!restricts(condition, source)) continue;
    for (const { left, right, written } of equatedColumns(bound, condition)) {
      if (written !== null && !isQualified(written)) continue;
      const isOnLeft = shownSlot(left).source === source;
      const own = shownSlot(isOnLeft ? left : right);
      const other = shownSlot(isOnLeft ? right : left);
      if (own.source === source && isStored(own) && isStored(other)) equalities.push({ own, other });
    }
  }
  return routes.some(({ table, pairs }) =>
    equalities.some(
      ({ other: { source: parent } }) =>
        policies.get(parent)?.table === table &&
        pairs.every(
          ({ column, target, loose }) =>
            !loose &&
            equalities.some(
              ({ own, other }) => own.name === column && other.source === parent && other.name === target,
            ),
        ),
    ),
  );
}

/** A policy is dropped on the binder's word here, so only for names that leave it nothing to misread. */
const isQualified = (equality: Expr): boolean =>
  equality.kind === 'binary' &&
  [equality.left, equality.right].every((side) => side.kind === 'column' && side.parts.length > 1);
