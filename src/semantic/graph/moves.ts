import { groupBy } from '../collections.js';
import { type JoinEdge, stepOver } from './join-path.js';
import type { Move } from './path-cost.js';

export interface Moves<Edge extends JoinEdge> {
  leaving(node: string): readonly Move<Edge>[];
  entering(node: string): readonly Move<Edge>[];
}

/** Each edge both ways, preferred ones first. No path comes back to a node, so a self-join has none. */
export function movesOver<Edge extends JoinEdge>(edges: readonly Edge[]): Moves<Edge> {
  const steps = edges
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => Number(b.preferred) - Number(a.preferred))
    .flatMap((edge) => [stepOver(edge, false), stepOver(edge, true)]);
  const up = groupBy(steps, ({ from, fromMany, toMany }) => (fromMany && !toMany ? [from] : []));
  const down = groupBy(steps, ({ from, toMany }) => (toMany ? [from] : []));
  const hasParent = (node: string, parent: string): boolean =>
    up.get(node)?.some(({ to }) => to === parent) ?? false;
  const hasGrandparent = (node: string, above: string): boolean =>
    up.get(node)?.some(({ to }) => hasParent(to, above)) ?? false;
  const moves = steps.map(
    (step): Move<Edge> => ({
      step,
      children: down.get(step.from)?.length ?? 0,
      linksNothing: step.toMany ? hasGrandparent(step.to, step.from) : hasGrandparent(step.from, step.to),
    }),
  );
  const leaving = groupBy(moves, ({ step }) => [step.from]);
  const entering = groupBy(moves, ({ step }) => [step.to]);
  return { leaving: (node) => leaving.get(node) ?? [], entering: (node) => entering.get(node) ?? [] };
}
