import type { Block, BoundQuery, Slot } from '../../sql/bind/bound-query.js';
import { onlySlot } from '../../sql/bind/equated.js';
import type { Expr, WindowSpec } from '../../sql/syntax/tree.js';

/** The columns that every window of a block is partitioned by. */
export function partitionKeys(bound: BoundQuery, { windows, select }: Block): ReadonlySet<Slot> {
  // Engines differ on which of two like-named windows is meant, so the name leads to neither.
  const named = new Map<string, readonly Expr[]>();
  const keysOf = ({ base, partitionBy }: WindowSpec): readonly Expr[] =>
    base && partitionBy.length === 0 ? (named.get(base.key) ?? []) : partitionBy;
  for (const { name, spec } of select.windows) named.set(name.key, keysOf(spec));
  if (new Set([...named.keys()].map((key) => key.toLowerCase())).size < select.windows.length) named.clear();

  const distinct = [...new Set(windows.map(keysOf))];
  const [first = [], ...others] = distinct.map(
    (keys) => new Set(keys.flatMap((key) => onlySlot(bound, key) ?? [])),
  );
  // A loose collation puts values in one partition that a filter can tell apart.
  return new Set(
    [...first].filter((slot) => !slot.type?.comparesLoosely && others.every((keys) => keys.has(slot))),
  );
}
