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
  const equalities = source.block.conditions
    .filter((condition) => restricts(condition, source))
    .flatMap((condition) => equatedColumns(bound, condition))
    .filter(({ written }) => written === null || isQualified(written))
    .map(({ left, right }) => [shownSlot(left), shownSlot(right)] as const)
    .map(([left, right]) =>
      left.source === source ? { own: left, other: right } : { own: right, other: left },
    )
    .filter(({ own, other }) => own.source === source && isStored(own) && isStored(other));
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
