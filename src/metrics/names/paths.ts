import { type JoinEdge, JoinGraph, type JoinPath } from '../../semantic/graph/join-graph.js';
import { splitLast } from '../../semantic/names.js';
import type { Dataset, Join } from '../../semantic/typed/dataset.js';
import type { Visibility } from './visibility.js';

interface Edge extends JoinEdge {
  readonly forward: Join;
  readonly backward: Join;
}

export interface Route {
  readonly joins: readonly Join[];
  /** The entries of `via` that it passes. */
  readonly met: readonly string[];
  /** The `via` that chooses it. */
  via(): readonly string[];
}

export const isToMany = ({ type }: Join): boolean => type.endsWith('_to_many');

export const namesOfDataset = ({ name, table }: Dataset): string[] =>
  table ? [name, table, splitLast(table)[1]] : [name];

/** The joins that one caller sees, as a graph. */
export class Paths {
  readonly #graph: JoinGraph<Edge>;

  constructor(datasets: readonly Dataset[], visibility: Visibility) {
    const byName = new Map(datasets.map((dataset) => [dataset.name, dataset]));
    const paired = new Set<Join>();
    const edges: Edge[] = [];
    for (const forward of datasets.flatMap(({ joins }) => joins)) {
      if (paired.has(forward) || !visibility.seesJoin(forward)) continue;
      const { from, to, type, preferred, label } = forward;
      const backward = to.joins.find((join) => join.to === from && join.label === label && !paired.has(join));
      if (!backward || !visibility.seesJoin(backward)) continue;
      paired.add(forward).add(backward);
      const [fromMany, toMany] = [type.startsWith('many'), isToMany(forward)];
      edges.push({ from: from.name, to: to.name, fromMany, toMany, preferred, label, forward, backward });
    }
    this.#graph = new JoinGraph(edges, (node) => namesOfDataset(byName.get(node) as Dataset));
  }

  /** Unless there is just one, there is no answer. */
  between(from: Dataset, to: Dataset, via: readonly string[]): Route[] {
    return this.#graph.choose(from.name, to.name, via).map((path) => this.#routeOf(path, via));
  }

  #routeOf(path: JoinPath<Edge>, via: readonly string[]): Route {
    return {
      joins: path.steps.map(({ edge, reversed }) => (reversed ? edge.backward : edge.forward)),
      met: this.#graph.viaMet(path, via),
      via: () => this.#graph.viaFor(path),
    };
  }
}
