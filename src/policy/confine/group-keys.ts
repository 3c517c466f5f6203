// `GROUP BY c.id` lets a query show `c.name` only where `c` is a real table. Such columns become keys too.
import type { Block, BoundQuery, Slot, Source } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import type { CatalogTable } from '../../sql/catalog.js';
import type { Policy } from '../../sql/dialects/questions/policy.js';
import { applied, column, identifier, listConstruct } from '../../sql/syntax/build.js';
import type { ColumnRef, Expr, GroupBy, Identifier, Star } from '../../sql/syntax/tree.js';
import { walkAfterGrouping, walkExpression } from '../../sql/syntax/walk.js';
import { shownSlot } from './restrictions.js';
import type { RuledScan } from './scan-subquery.js';

/** A column that cannot be a key is shown by way of an aggregate, which goes into `expressions`. */
export function addedGroupKeys(
  bound: BoundQuery,
  { spec, catalog }: Schema,
  planned: readonly RuledScan[],
  expressions: Map<Expr, Expr>,
): Map<GroupBy, Expr[]> {
  const added = new Map<GroupBy, Expr[]>();
  if (!spec.policy.keyGroupsOnlyTables || !catalog) return added;
  for (const block of new Set(planned.map(({ scan }) => scan.source.block))) {
    const { groupBy } = block.select;
    if (!groupBy) continue;
    const grouped = new Set(groupBy.items.flatMap((expr) => groupedBy(bound, block, expr)).map(shownSlot));
    const byKey = planned.filter((plan) => plan.scan.source.block === block && isGroupedByKey(plan, grouped));
    if (byKey.length === 0) continue;
    const names = new Map(byKey.map(({ scan, name }) => [scan.source, name]));
    added.set(groupBy, new DependentColumns(bound, spec.policy, grouped, names, expressions).keysFor(block));
  }
  return added;
}

class DependentColumns {
  readonly #keys = new Map<Slot | Source, Expr>();

  /** `names` has the scans that are grouped by their primary keys. */
  constructor(
    private readonly bound: BoundQuery,
    private readonly forms: Policy,
    private readonly grouped: ReadonlySet<Slot>,
    private readonly names: ReadonlyMap<Source, Identifier | null>,
    private readonly expressions: Map<Expr, Expr>,
  ) {}

  keysFor(block: Block): Expr[] {
    const aggregates = new Set<Expr>(block.aggregates.map(({ call }) => call));
    const visit = (expr: Expr): boolean => {
      if (expr.kind === 'column') this.#readName(expr);
      else if (expr.kind === 'star') this.#readStar(expr);
      return !aggregates.has(expr);
    };
    walkAfterGrouping(block.select, visit);
    for (const { expr } of block.order) walkExpression(expr, visit);
    return [...this.#keys.values()];
  }

  #readName(ref: ColumnRef): void {
    const [slot] = this.bound.references.get(ref) ?? [];
    const aggregated = slot && this.#show(slot);
    if (aggregated) this.expressions.set(ref, aggregated);
    else if (this.bound.qualifiers.get(ref)?.count === ref.parts.length) this.#showRow(ref);
  }

  #readStar(star: Star): void {
    const given = this.bound.stars.get(star);
    if (given === null) this.#showRow(star);
    const slots = (given ?? []).filter((each) => 'source' in each);
    const aggregated = slots.map((slot) => this.#show(slot));
    if (!aggregated.some(Boolean) || slots.some(({ name }) => name === null)) return;
    const items = slots.map((slot, index) => aggregated[index] ?? this.#named(slot.source, slot.name));
    this.expressions.set(star, listConstruct('special', '', items, '', star.start));
  }

  /** Makes it a key or, if it cannot be one, gives what to print in its place. */
  #show(slot: Slot): Expr | null {
    const stored = shownSlot(slot);
    if (!this.names.has(stored.source) || this.grouped.has(stored)) return null;
    const { ungroupable } = this.forms;
    const ref = this.#named(slot.source, slot.name);
    if (ungroupable?.types.test(slot.type?.name ?? ''))
      return applied(ungroupable.anyValue(slot.name ?? ''), ref);
    this.#keys.set(slot, ref);
    return null;
  }

  #showRow(ref: ColumnRef | Star): void {
    const source = this.bound.qualifiers.get(ref)?.source;
    if (source && this.names.has(source)) this.#keys.set(source, this.#named(source, null));
  }

  #named(source: Source, name: string | null): Expr {
    const qualifier = this.names.get(source) ?? source.name;
    return column([...(qualifier ? [qualifier] : []), ...(name === null ? [] : [identifier(name)])]);
  }
}

function groupedBy(bound: BoundQuery, block: Block, expr: Expr): readonly Slot[] {
  if (expr.kind === 'construct' && expr.form === 'row')
    return expr.operands.flatMap((each) => groupedBy(bound, block, each));
  if (expr.kind === 'construct' && expr.form === 'grouping sets') {
    const [first = [], ...others] = expr.operands.map((each) => groupedBy(bound, block, each));
    return first.filter((slot) => others.every((set) => set.includes(slot)));
  }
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
