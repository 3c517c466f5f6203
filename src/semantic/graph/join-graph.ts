import { groupBy } from '../collections.js';
import type { Relationship } from '../model.js';

export const MAX_HOPS = 3;

export class JoinGraph {
  readonly #byTable: ReadonlyMap<string, Relationship[]>;

  /** `keyOf` gives every spelling of one table the same key. */
  constructor(
    relationships: readonly Relationship[],
    private readonly keyOf: (table: string) => string,
  ) {
    const preferredFirst = relationships.toSorted((a, b) => Number(b.preferred) - Number(a.preferred));
    this.#byTable = groupBy(preferredFirst, ({ from, to }) => [keyOf(from.table), keyOf(to.table)]);
  }

  /** The joins with `table` at either end, preferred ones first. */
  joinsOf(table: string): readonly Relationship[] {
    return this.#byTable.get(this.keyOf(table)) ?? [];
  }

  /** The shortest path of at most `MAX_HOPS` joins, each as it was declared; null if there is none. */
  path(from: string, to: string): readonly Relationship[] | null {
    const paths = new Map<string, readonly Relationship[]>([[this.keyOf(from), []]]);
    const goal = this.keyOf(to);
    // A Map's loop reaches what is added during it, which makes this breadth first.
    for (const [table, path] of paths) {
      if (paths.has(goal) || path.length === MAX_HOPS) break;
      for (const join of this.#byTable.get(table) ?? [])
        for (const end of [this.keyOf(join.from.table), this.keyOf(join.to.table)])
          if (!paths.has(end)) paths.set(end, [...path, join]);
    }
    return paths.get(goal) ?? null;
  }
}
