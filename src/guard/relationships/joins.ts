// The joins of a query, as pairs of sources and the stored columns that they equate.
import type { Relationship } from '../../semantic/model.js';
import type { Block, BoundQuery, Scan, Slot, Source } from '../../sql/bind/bound-query.js';
import { equatedColumns } from '../../sql/bind/equated.js';

/** One side of a join: a source, and the read of a table that its key columns come from. */
export interface JoinSide {
  readonly source: Source;
  readonly scan: Scan;
  /** The table's rows were grouped or cut down on the way, so they may well be one for each key. */
  readonly reduced: boolean;
}

export interface QueryJoin {
  readonly left: JoinSide;
  readonly right: JoinSide;
  /** The stored columns' lower-cased names. */
  readonly pairs: (readonly [string, string])[];
  readonly start: number;
}

interface Traced {
  readonly side: JoinSide;
  readonly stored: Slot;
}

export function trace(start: Slot): Traced | null {
  let source: Source | null = null;
  let reduced = false;
  for (let slot: Slot | undefined = start; slot; slot = slot.output?.slots[0]) {
    // A `USING` column belongs to the table that it shows.
    if (!slot.source.renames) source ??= slot.source;
    const { scan, relation } = slot.source;
    if (scan && source) return { side: { source, scan, reduced }, stored: slot };
    const { block } = relation;
    reduced ||=
      relation.stopsFilters || (block !== null && (block.grouped || block.windowed || block.select.distinct));
  }
  return null;
}

/** Columns that are equal through a third count as equated too. */
export function joinsOf(
  bound: BoundQuery,
  block: Block,
): { joins: QueryJoin[]; equal(a: Scan, x: string, b: Scan, y: string): boolean } {
  const joins = new Map<Scan, Map<Scan, QueryJoin>>();
  const classes = new Map<Scan, Map<string, object>>();
  const parents = new Map<object, object>();
  const root = (scan: Scan, name: string): object => {
    const columns = classes.get(scan) ?? new Map<string, object>();
    let node = columns.get(name) ?? {};
    for (let parent = parents.get(node); parent; parent = parents.get(node)) node = parent;
    classes.set(scan, columns.set(name, node));
    return node;
  };

  for (const { left, right, written } of block.conditions.flatMap((condition) =>
    equatedColumns(bound, condition),
  )) {
    const [a, b] = [trace(left), trace(right)].sort(
      (x, y) => (x?.side.scan.ref.start ?? 0) - (y?.side.scan.ref.start ?? 0),
    );
    if (!a || !b || a.side.source === b.side.source) continue;
    const pair = [a.stored.name?.toLowerCase() ?? '', b.stored.name?.toLowerCase() ?? ''] as const;
    const [one, other] = [root(a.side.scan, pair[0]), root(b.side.scan, pair[1])];
    if (one !== other) parents.set(other, one);
    const partners = joins.get(a.side.scan) ?? new Map<Scan, QueryJoin>();
    const start = written?.start ?? b.side.scan.ref.start;
    const join = partners.get(b.side.scan) ?? { left: a.side, right: b.side, pairs: [], start };
    join.pairs.push(pair);
    joins.set(a.side.scan, partners.set(b.side.scan, join));
  }
  return {
    joins: [...joins.values()].flatMap((partners) => [...partners.values()]),
    equal: (a, x, b, y) => root(a, x) === root(b, y),
  };
}

/** A relationship laid over a join. */
export interface Reading {
  readonly relationship: Relationship;
  readonly from: JoinSide;
  readonly to: JoinSide;
  readonly start: number;
}
