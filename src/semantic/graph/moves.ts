import { groupBy } from '../../common/collections.js';
import { type JoinEdge, type JoinStep, stepOver } from './join-path.js';
import { advance, PHASES, type Phase } from './path-cost.js';

/** A step between two numbered nodes, with what it leads to and costs in each phase. */
export interface Move<Edge extends JoinEdge> {
  readonly step: JoinStep<Edge>;
  readonly from: number;
  readonly to: number;
  readonly next: readonly Phase[];
  readonly price: readonly number[];
}

export interface Moves<Edge extends JoinEdge> {
  readonly numbers: ReadonlyMap<string, number>;
  readonly leaving: readonly (readonly Move<Edge>[])[];
  readonly entering: readonly (readonly Move<Edge>[])[];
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

  const nodes = [...new Set(steps.map(({ from }) => from))];
  const numbers = new Map(nodes.map((node, number) => [node, number]));
  const leaving = nodes.map((): Move<Edge>[] => []);
  const entering = nodes.map((): Move<Edge>[] => []);
  for (const step of steps) {
    const children = down.get(step.from)?.length ?? 0;
    const linksNothing = step.toMany
      ? hasGrandparent(step.to, step.from)
      : hasGrandparent(step.from, step.to);
    const outcomes = PHASES.map((phase) => advance(phase, { step, children, linksNothing }));
    const [from, to] = [numbers.get(step.from) as number, numbers.get(step.to) as number];
    const move = {
      step,
      from,
      to,
      next: outcomes.map(([next]) => next),
      price: outcomes.map(([, price]) => price),
    };
    leaving[from]?.push(move);
    entering[to]?.push(move);
  }
  return { numbers, leaving, entering };
}
