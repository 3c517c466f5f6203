// The best paths between two nodes: first the least cost to the goal from everywhere, then a search that follows it.
import type { JoinEdge, JoinPath, JoinStep } from './join-path.js';
import type { Moves } from './moves.js';
import { advance, costOfEnding, PHASES, Phase, rankOf, sharesParent } from './path-cost.js';

const MOST_PATHS = 64;
const MOST_TRIES = 5000;

export interface Rivals<Edge extends JoinEdge> {
  /** Of the best rank, cheapest first. */
  readonly paths: readonly JoinPath<Edge>[];
  /** False if there may be more. */
  readonly complete: boolean;
}

interface Trail<Edge extends JoinEdge> {
  readonly steps: readonly JoinStep<Edge>[];
  readonly nodes: readonly string[];
  readonly phase: Phase;
  readonly cost: number;
  /** The least that a whole path which starts this way can cost. */
  readonly bound: number;
}

export function searchPaths<Edge extends JoinEdge>(
  moves: Moves<Edge>,
  from: string,
  to: string,
  allows: (step: JoinStep<Edge>) => boolean,
): Rivals<Edge> {
  const remaining = costsTo(to, from, moves, allows);
  const least = remaining.get(from)?.[Phase.Start];
  if (least === undefined) return { paths: [], complete: true };
  const paths: JoinPath<Edge>[] = [];
  let rank = Number.POSITIVE_INFINITY;
  // The cheapest is last. Of equals the newest comes first, so a path is finished before the next is begun.
  const open: Trail<Edge>[] = [{ steps: [], nodes: [from], phase: Phase.Start, cost: 0, bound: least }];
  for (let tries = 0, trail = open.pop(); trail && rankOf(trail.bound) <= rank; tries++, trail = open.pop()) {
    if (paths.length === MOST_PATHS || tries === MOST_TRIES) return { paths, complete: false };
    const { steps, nodes, bound } = trail;
    const here = nodes.at(-1) as string;
    if (here === to) {
      rank = rankOf(bound);
      const repeatsRows = steps.some(({ toMany }) => toMany);
      paths.push({ steps, nodes, repeatsRows, sharesParent: sharesParent(bound) });
      continue;
    }
    for (const move of moves.leaving(here).toReversed()) {
      const { step } = move;
      const ahead = remaining.get(step.to);
      if (!ahead || !allows(step) || nodes.includes(step.to)) continue;
      const [phase, price] = advance(trail.phase, move);
      const cost = trail.cost + price;
      const bound = cost + (ahead[phase] as number);
      if (rankOf(bound) <= rank)
        insert(open, { steps: [...steps, step], nodes: [...nodes, step.to], phase, cost, bound });
    }
  }
  return { paths, complete: true };
}

/** For each node that reaches `goal`, the least cost in each phase. */
function costsTo<Edge extends JoinEdge>(
  goal: string,
  start: string,
  moves: Moves<Edge>,
  allows: (step: JoinStep<Edge>) => boolean,
): Map<string, number[]> {
  const costs = new Map([[goal, PHASES.map(costOfEnding)]]);
  // A Set's loop reaches what is added during it, so a node whose cost falls is seen again.
  const changed = new Set([goal]);
  for (const node of changed) {
    changed.delete(node);
    if (node === start) continue;
    const ahead = costs.get(node) as number[];
    for (const move of moves.entering(node)) {
      const { from } = move.step;
      if (from === goal || !allows(move.step)) continue;
      const known = costs.get(from) ?? PHASES.map(() => Number.POSITIVE_INFINITY);
      costs.set(from, known);
      for (const phase of PHASES) {
        const [next, price] = advance(phase, move);
        const cost = price + (ahead[next] as number);
        if (cost >= (known[phase] as number)) continue;
        known[phase] = cost;
        changed.add(from);
      }
    }
  }
  return costs;
}

function insert<Item extends { readonly bound: number }>(descending: Item[], item: Item): void {
  let [low, high] = [0, descending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((descending[middle] as Item).bound >= item.bound) low = middle + 1;
    else high = middle;
  }
  descending.splice(low, 0, item);
}
