// What makes one path better than another. A step goes up to a parent, or down to a child. Going up and then
// down is a dip: it pairs rows that only have a parent in common, unless one of the two children links that parent
// to a third table, as `film_category` does between `inventory`, `film` and `category`.
import type { JoinEdge, JoinStep } from './join-path.js';

/**
 * Where a path has got to. `Crossed` has just come up out of a link table. `Dipped` has gone down into what is one,
 * if the next step goes up.
 */
export const Phase = { Start: 0, Descending: 1, Climbing: 2, Crossed: 3, Dipped: 4 } as const;
export type Phase = (typeof Phase)[keyof typeof Phase];
export const PHASES: readonly Phase[] = Object.values(Phase);

// Each of these outweighs any sum of those before it, and a step costs 1.
const PER_CHILD = 2 ** 12;
const LINK = 2 ** 30;
const SHARED_PARENT = 2 ** 41;

/** Paths of one rank are rivals: nothing in the schema says which is meant. */
export const rankOf = (cost: number): number => Math.floor(cost / LINK);
export const sharesParent = (cost: number): boolean => cost >= SHARED_PARENT;
export const costOfEnding = (phase: Phase): number => (phase === Phase.Dipped ? SHARED_PARENT : 0);

/** A step in its surroundings. */
interface Placed {
  readonly step: JoinStep<JoinEdge>;
  /** How many joins go down from the step's start. A dip at a tenant, which has many, says least. */
  readonly children: number;
  /** The join's child has another parent under the join's parent, so it links that to nothing new. */
  readonly linksNothing: boolean;
}

export function advance(phase: Phase, move: Placed): readonly [next: Phase, cost: number] {
  const { fromMany, toMany } = move.step;
  if (!fromMany && !toMany) return [phase, 1];
  if (!toMany) {
    const crosses = (phase === Phase.Descending || phase === Phase.Dipped) && !move.linksNothing;
    return [crosses ? Phase.Crossed : Phase.Climbing, 1];
  }
  // A many-to-many join is a link table that the model leaves out.
  const below = fromMany ? Phase.Crossed : Phase.Descending;
  if (phase === Phase.Start || phase === Phase.Descending) return [below, 1];
  if (phase === Phase.Dipped) return [below, 1 + SHARED_PARENT];
  const dip = 1 + LINK + PER_CHILD * move.children;
  if (fromMany || phase === Phase.Crossed) return [below, dip];
  return move.linksNothing ? [below, dip + SHARED_PARENT] : [Phase.Dipped, dip];
}
