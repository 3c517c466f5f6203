import { uniqueBy } from '../../common/collections.js';
import type { Convention, Metric, MetricImpact, Operator } from '../model.js';

export type Direction = 'upstream' | 'downstream';
export type EdgeKinds = 'all' | 'identity' | 'influence';

/** It points from the driver to the metric that it affects. */
export type Edge = { readonly from: string; readonly to: string } & (
  | {
      readonly kind: 'identity';
      readonly operator: Operator;
      readonly convention: Convention | null;
      readonly convention_operand: string | null;
    }
  | ({ readonly kind: 'influence' } & Omit<MetricImpact, 'from' | 'to'>)
);

export interface WalkOptions {
  readonly direction: Direction;
  readonly maxDepth: number;
  readonly kinds: EdgeKinds;
  /** How many edges to return. The rest are only counted. */
  readonly keep: number;
}

export interface Walk {
  /** The first edges, in the order of the walk. */
  readonly steps: readonly { readonly depth: number; readonly edge: Edge }[];
  /** These count the whole walk. */
  readonly total: number;
  readonly identities: number;
  readonly atDepthOne: number;
}

/** The edges in one direction, grouped by the metric at their near end. Flat arrays keep a deep walk quick. */
interface Adjacency {
  readonly edges: readonly Edge[];
  /** The metric at each edge's far end. */
  readonly ends: Int32Array;
  /** Metric `m` has identities from `starts[2m]`, and then influences from `starts[2m + 1]` up to `starts[2m + 2]`. */
  readonly starts: Int32Array;
}

export class MetricGraph {
  readonly #ids = new Map<string, number>();
  readonly #adjacency: Record<Direction, Adjacency>;

  constructor(metrics: readonly Metric[], impacts: readonly MetricImpact[]) {
    const identities = metrics.flatMap(({ name, decompositions }) =>
      decompositions.flatMap(({ operands, ...identity }) =>
        operands.map((from): Edge => ({ kind: 'identity', from, to: name, ...identity })),
      ),
    );
    const influences = impacts.map((impact): Edge => ({ kind: 'influence', ...impact }));
    const edges = uniqueBy([...identities, ...influences], (edge) => JSON.stringify(Object.values(edge)));
    const from = edges.map((edge) => this.#idOf(edge.from));
    const to = edges.map((edge) => this.#idOf(edge.to));
    const { size } = this.#ids;
    this.#adjacency = {
      upstream: adjacencyOf(edges, to, from, size),
      downstream: adjacencyOf(edges, from, to, size),
    };
  }

  edgesOf(metric: string, direction: Direction): readonly Edge[] {
    const { edges, starts } = this.#adjacency[direction];
    const id = this.#ids.get(metric);
    return id === undefined ? [] : edges.slice(starts[2 * id], starts[2 * id + 2]);
  }

  /** Breadth first. Each metric is expanded once, and reports every edge, even one to a metric already met. */
  walk(start: string, { direction, maxDepth, kinds, keep }: WalkOptions): Walk {
    const { edges, ends, starts } = this.#adjacency[direction];
    const [first, last] = [kinds === 'influence' ? 1 : 0, kinds === 'identity' ? 1 : 2];
    const steps: { depth: number; edge: Edge }[] = [];
    let [total, identities, atDepthOne] = [0, 0, 0];
    const met = new Uint8Array(this.#ids.size);
    const origin = this.#ids.get(start);
    const queue = origin === undefined ? [] : [origin];
    for (const id of queue) met[id] = 1;
    for (let depth = 1, next = 0; depth <= maxDepth; depth++) {
      for (const levelEnd = queue.length; next < levelEnd; next++) {
        const slot = 2 * (queue[next] as number);
        const low = starts[slot + first] as number;
        const high = starts[slot + last] as number;
        total += high - low;
        identities += (starts[slot + 1] as number) - low;
        for (let i = low; i < high && steps.length < keep; i++) steps.push({ depth, edge: edges[i] as Edge });
        for (let i = low; i < high; i++) {
          const end = ends[i] as number;
          if (met[end] === 0) queue.push(end);
          met[end] = 1;
        }
      }
      if (depth === 1) atDepthOne = total;
    }
    return { steps, total, identities, atDepthOne };
  }

  #idOf(metric: string): number {
    const id = this.#ids.get(metric) ?? this.#ids.size;
    this.#ids.set(metric, id);
    return id;
  }
}

function adjacencyOf(
  edges: readonly Edge[],
  near: readonly number[],
  far: readonly number[],
  metrics: number,
): Adjacency {
  const slots = Array.from({ length: 2 * metrics }, (): number[] => []);
  for (const [index, { kind }] of edges.entries())
    slots[2 * (near[index] as number) + (kind === 'identity' ? 0 : 1)]?.push(index);
  const starts = new Int32Array(slots.length + 1);
  for (const [slot, { length }] of slots.entries()) starts[slot + 1] = (starts[slot] as number) + length;
  const order = slots.flat();
  return {
    edges: order.map((index) => edges[index] as Edge),
    ends: Int32Array.from(order, (index) => far[index] as number),
    starts,
  };
}
