// Which stored column each output shows, and whether the query chose its value.
//
// A query can choose a value in endless ways: a range, a pattern, a join to a literal, an ordering by distance.
// So any use of the column counts as choosing, anywhere in the query and in any read of its table, but for
// showing it, grouping by it, testing it for null, and equating it with a stored column that is not chosen.
import { isComputedFrom } from '../policy/computed-columns.js';
import type { Block, BoundQuery, Output, Slot } from '../sql/bind/bound-query.js';
import { conjunctsOf, equatedColumns } from '../sql/bind/equated.js';
import { placedCount } from '../sql/bind/relation.js';
import type { CatalogColumn } from '../sql/catalog.js';
import type { StoredOrigin } from './verdict.js';

export function originsOf(bound: BoundQuery): (StoredOrigin | null)[] {
  const chosen = chosenColumns(bound);
  // An offset, or a window that numbers rows, counts its way to any value of a key.
  const counts = bound.skipsRows || bound.blocks.some((block) => block.windowed);
  return bound.result.outputs.map((output, position) => {
    const slot = position < placedCount(bound.result) ? shownUnchanged(output) : null;
    const table = slot?.source.scan?.table;
    const stored = slot?.output?.stored;

    return table && stored ? { table, column: stored.name, pinned: counts || chosen.has(stored) } : null;
  });
}

/** Null where an outer join, a rollup or an aggregate can make up a null. */
function shownUnchanged(start: Output): Slot | null {
  for (let output: Output | null = start; output; ) {
    const block: Block | null = output.relation.block;
    const slot: Slot | undefined = output.slots[0];
    if (!slot || output.slots.length > 1 || slot.source.optional) return null;
    if (block?.grouped && !block.groupKeys.has(slot)) return null;
    if (slot.source.scan) return slot;
    output = slot.output;
  }
  return null;
}

type Column = Slot | Output | CatalogColumn;

function chosenColumns(bound: BoundQuery): Set<Column> {
  const harmless = new Map<Slot, number>();
  const equals = new Map<Column, Column[]>();
  const chosen = new Set<Column>();
  const excuse = (slot: Slot): unknown => harmless.set(slot, (harmless.get(slot) ?? 0) + 1);

  for (const condition of bound.blocks.flatMap((block) => block.conditions)) {
    for (const expr of conjunctsOf(condition.expr)) {
      const slots =
        expr.kind === 'unary' && expr.operator === 'IS NOT NULL'
          ? bound.references.get(expr.operand)
          : undefined;
      for (const slot of slots ?? []) excuse(slot);
    }
    for (const { left, right, written } of equatedColumns(bound, condition)) {
      const [a, b] = [storedBehind(left), storedBehind(right)];
      if (!a || !b) chosen.add(left).add(right);
      else
        for (const [from, to] of [
          [a, b],
          [b, a],
        ] as const)
          equals.set(from, [...(equals.get(from) ?? []).filter((each) => each !== to), to]);
      if (written) for (const slot of [left, right]) excuse(slot);
    }
  }
  const sources = bound.blocks.flatMap((block) => block.sources);
  for (const slot of sources.flatMap((source) => [...source.slots.values()]))
    if (slot.uses > (harmless.get(slot) ?? 0)) chosen.add(slot);

  const tables = new Map<Column, readonly CatalogColumn[]>();
  for (const { outputs, hidden } of new Set(bound.scans.map(({ source }) => source.relation))) {
    const columns = [...outputs, ...hidden].flatMap(({ stored }) => stored ?? []);
    for (const column of columns) tables.set(column, columns);
  }
  for (const column of chosen)
    for (const next of [...behind(column, tables.get(column)), ...(equals.get(column) ?? [])])
      chosen.add(next);
  return chosen;
}

function storedBehind(start: Slot): CatalogColumn | null {
  let slot: Slot | undefined = start;
  while (slot && !slot.source.scan) slot = slot.output?.slots.length === 1 ? slot.output.slots[0] : undefined;
  return slot?.output?.stored ?? null;
}

/** The columns whose values are chosen along with this one's. */
function behind(column: Column, siblings: readonly CatalogColumn[] = []): readonly Column[] {
  if ('arms' in column) return [...column.slots, ...column.arms];
  if (!('source' in column))
    return siblings.filter(
      (other) => isComputedFrom(other, column.name) || isComputedFrom(column, other.name),
    );
  const { output, source } = column;
  if (!source.scan) return output ? [output] : [...source.relation.outputs];
  // A system column can be any key by another name.
  return output?.stored ? [output.stored] : source.relation.outputs.flatMap(({ stored }) => stored ?? []);
}
