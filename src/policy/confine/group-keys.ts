// `GROUP BY c.id` lets a query show `c.name` only where `c` is a real table. Such columns become keys too.
import type { Block, BoundQuery, Slot, Source } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import type { CatalogTable } from '../../sql/catalog.js';
import { applied, column, identifier } from '../../sql/syntax/build.js';
import type { Expr, GroupBy } from '../../sql/syntax/tree.js';
import { walkAfterGrouping, walkExpression } from '../../sql/syntax/walk.js';
import { shownSlot } from './restrictions.js';
import type { RuledScan } from './scan-subquery.js';

export function addedGroupKeys(
  bound: BoundQuery,
  { spec, catalog }: Schema,
  planned: readonly RuledScan[],
  expressions: Map<Expr, Expr>,
): Map<GroupBy, Expr[]> {
  const added = new Map<GroupBy, Expr[]>();
  const { keyGroupsOnlyTables, ungroupable } = spec.policy;
  if (!keyGroupsOnlyTables || !catalog) return added;
  for (const block of new Set(planned.map(({ scan }) => scan.source.block))) {
    const { groupBy } = block.select;
    if (!groupBy) continue;
    const grouped = new Set(groupBy.items.flatMap((expr) => groupedBy(bound, block, expr)).map(shownSlot));
    const byKey = planned.filter((plan) => plan.scan.source.block === block && isGroupedByKey(plan, grouped));
    const names = new Map(byKey.map(({ scan, name }) => [scan.source, name]));
    if (names.size === 0) continue;

    const keys = new Map<Slot | Source, Expr>();
    const named = (source: Source, rest: readonly string[]): Expr => {
      const qualifier = names.get(source) ?? source.name;
      return column([...(qualifier ? [qualifier] : []), ...rest.map((name) => identifier(name))]);
    };
    const show = (slot: Slot, ref: Expr | null): void => {
      if (!names.has(shownSlot(slot).source) || grouped.has(shownSlot(slot))) return;
      const stored = named(slot.source, [slot.name ?? '']);
      if (ref && ungroupable?.types.test(slot.type?.name ?? ''))
        expressions.set(ref, applied(ungroupable.anyValue(slot.name ?? ''), stored));
      else keys.set(slot, stored);
    };
    const aggregates = new Set<Expr>(block.aggregates.map(({ call }) => call));
    const visit = (expr: Expr): boolean => {
      if (expr.kind === 'star')
        for (const given of bound.stars.get(expr) ?? []) if ('source' in given) show(given, null);
      for (const slot of bound.references.get(expr) ?? []) show(slot, expr);
      const row = expr.kind === 'column' || expr.kind === 'star' ? bound.qualifiers.get(expr) : undefined;
      const isWhole =
        expr.kind === 'column'
          ? row?.count === expr.parts.length
          : expr.kind === 'star' && bound.stars.get(expr) === null;
      if (row && isWhole && names.has(row.source)) keys.set(row.source, named(row.source, []));
      return !aggregates.has(expr);
    };
    walkAfterGrouping(block.select, visit);
    for (const { expr } of block.order) walkExpression(expr, visit);
    added.set(groupBy, [...keys.values()]);
  }
  return added;
}

function groupedBy(bound: BoundQuery, block: Block, expr: Expr): readonly Slot[] {
  if (expr.kind === 'construct' && expr.form === 'row')
    return expr.operands.flatMap((each) => groupedBy(bound, block, each));
  if (expr.kind !== 'literal') return bound.references.get(expr) ?? [];
  const shown = bound.outputs.filter(({ relation }) => relation.block === block);
  return shown[Number(expr.value) - 1]?.slots ?? [];
}

/** Masked values can repeat, and are then no key. Hashed ones cannot. */
function isGroupedByKey({ scan, policy }: RuledScan, grouped: ReadonlySet<Slot>): boolean {
  const { primaryKey } = policy.table as CatalogTable;
  const names = new Set([...grouped].filter(({ source }) => source === scan.source).map(({ name }) => name));
  const isKept = (name: string): boolean =>
    (policy.masks.get(name.toLowerCase())?.entry.mask ?? 'hash') === 'hash';
  return primaryKey.length > 0 && primaryKey.every((name) => names.has(name) && isKept(name));
}
