// The best paths between two nodes: first the least cost to the goal from everywhere, then a search that follows it.
import type { JoinEdge, JoinPath, JoinStep } from './join-path.js';
import type { Move, Moves } from './moves.js';
import { costOfEnding, PHASES, Phase, rankOf, sharesParent } from './path-cost.js';

const MOST_PATHS = 64;
const MOST_TRIES = 5000;
const WIDTH = PHASES.length;

export type StepTest = (step: JoinStep<JoinEdge>) => boolean;

export interface Rivals<Edge extends JoinEdge> {
  /** Of the best rank, cheapest first. */
  readonly paths: readonly JoinPath<Edge>[];
  /** False if there may be more. */
  readonly complete: boolean;
}

interface Trail<Edge extends JoinEdge> {
  readonly last: { readonly move: Move<Edge>; readonly earlier: Trail<Edge> } | null;
  readonly node: number;
  readonly phase: Phase;
  readonly cost: number;
  /** The least that a whole path which starts this way can cost. */
  readonly bound: number;
}

export function searchPaths<Edge extends JoinEdge>(
  moves: Moves<Edge>,
  from: string,
  to: string,
  allows: StepTest,
): Rivals<Edge> {
  if (from === to) return { paths: [pathOf(from, [], 0)], complete: true };
  const [start, goal] = [moves.numbers.get(from), moves.numbers.get(to)];
  if (start === undefined || goal === undefined) return { paths: [], complete: true };
  const remaining = costsTo(goal, start, moves, allows);
  const least = remaining[start * WIDTH + Phase.Start] as number;
  if (least === Number.POSITIVE_INFINITY) return { paths: [], complete: true };

  const follow = (worstRank: number): Rivals<Edge> => {
    const paths: JoinPath<Edge>[] = [];
    let rank = worstRank;
    // The cheapest is last. Of equals the newest comes first, so a path is finished before the next is begun.
    const open: Trail<Edge>[] = [{ last: null, node: start, phase: Phase.Start, cost: 0, bound: least }];
    for (
      let tries = 0, trail = open.pop();
      trail && rankOf(trail.bound) <= rank;
      tries++, trail = open.pop()
    ) {
      if (paths.length === MOST_PATHS || tries === MOST_TRIES) return { paths, complete: false };
      const taken = movesOf(trail);
      if (trail.node === goal) {
        rank = rankOf(trail.bound);
        paths.push(pathOf(from, taken, trail.bound));
        continue;
      }
      for (const move of moves.leaving[trail.node]?.toReversed() ?? []) {
        const phase = move.next[trail.phase] as Phase;
        const cost = trail.cost + (move.price[trail.phase] as number);
        const bound = cost + (remaining[move.to * WIDTH + phase] as number);
        if (rankOf(bound) <= rank && allows(move.step) && !taken.some((earlier) => earlier.from === move.to))
          insert(open, { last: { move, earlier: trail }, node: move.to, phase, cost, bound });
      }
    }
    return { paths, complete: true };
  };
  const best = follow(rankOf(least));
  // The least cost can be that of a way which passes a node twice.
  return best.paths.length > 0 ? best : follow(Number.MAX_VALUE);
}

function movesOf<Edge extends JoinEdge>(trail: Trail<Edge>): Move<Edge>[] {
  const taken: Move<Edge>[] = [];
  for (let { last } = trail; last; last = last.earlier.last) taken.push(last.move);
  return taken.reverse();
}

function pathOf<Edge extends JoinEdge>(
  from: string,
  taken: readonly Move<Edge>[],
  cost: number,
): JoinPath<Edge> {
  const steps = taken.map(({ step }) => step);
  const nodes = [from, ...steps.map(({ to }) => to)];
  return { steps, nodes, repeatsRows: steps.some(({ toMany }) => toMany), sharesParent: sharesParent(cost) };
}

/** For each node and phase, the least cost of going on to `goal`. */
function costsTo(goal: number, start: number, { entering }: Moves<JoinEdge>, allows: StepTest): Float64Array {
  const costs = new Float64Array(entering.length * WIDTH).fill(Number.POSITIVE_INFINITY);
  costs.set(PHASES.map(costOfEnding), goal * WIDTH);
  // A Set's loop reaches what is added during it, so a node whose cost falls is seen again.
  const changed = new Set([goal]);
  for (const node of changed) {
    changed.delete(node);
    if (node === start) continue;
    for (const { step, from, next, price } of entering[node] ?? []) {
      if (from === goal || !allows(step)) continue;
      for (let phase = 0; phase < WIDTH; phase++) {
        const cost = (price[phase] as number) + (costs[node * WIDTH + (next[phase] as number)] as number);
        if (cost >= (costs[from * WIDTH + phase] as number)) continue;
        costs[from * WIDTH + phase] = cost;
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
