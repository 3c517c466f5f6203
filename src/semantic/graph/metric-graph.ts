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

/** One metric's edges in one direction, identities first, and the metrics at their other ends. */
interface Fan {
  readonly edges: Edge[];
  readonly ends: number[];
  identities: number;
}

export class MetricGraph {
  readonly #ids = new Map<string, number>();
  readonly #fans: Record<Direction, Fan[]> = { upstream: [], downstream: [] };

  constructor(metrics: readonly Metric[], impacts: readonly MetricImpact[]) {
    const seen = new Set<string>();
    const add = (edge: Edge): void => {
      const key = JSON.stringify(Object.values(edge));
      if (seen.has(key)) return;
      seen.add(key);
      const [from, to] = [this.#idOf(edge.from), this.#idOf(edge.to)];
      attach(this.#fans.downstream[from], edge, to);
      attach(this.#fans.upstream[to], edge, from);
    };
    for (const { name, decompositions } of metrics)
      for (const { operands, ...identity } of decompositions)
        for (const from of operands) add({ kind: 'identity', from, to: name, ...identity });
    for (const impact of impacts) add({ kind: 'influence', ...impact });
  }

  edgesOf(metric: string, direction: Direction): readonly Edge[] {
    return this.#fans[direction][this.#ids.get(metric) ?? -1]?.edges ?? [];
  }

  /** Breadth first. Each metric is expanded once, and reports every edge, even one to a metric already met. */
  walk(start: string, { direction, maxDepth, kinds, keep }: WalkOptions): Walk {
    const fans = this.#fans[direction];
    const steps: { depth: number; edge: Edge }[] = [];
    let [total, identities, atDepthOne] = [0, 0, 0];
    const met = new Uint8Array(fans.length);
    const first = this.#ids.get(start);
    let level = first === undefined ? [] : [first];
    for (const id of level) met[id] = 1;
    for (let depth = 1; depth <= maxDepth; depth++) {
      const next: number[] = [];
      for (const id of level) {
        const fan = fans[id] as Fan;
        const low = kinds === 'influence' ? fan.identities : 0;
        const high = kinds === 'identity' ? fan.identities : fan.ends.length;
        total += high - low;
        identities += fan.identities - low;
        for (let i = low; i < high && steps.length < keep; i++)
          steps.push({ depth, edge: fan.edges[i] as Edge });
        for (let i = low; i < high && depth < maxDepth; i++) {
          const end = fan.ends[i] as number;
          if (met[end] === 0) next.push(end);
          met[end] = 1;
        }
      }
      if (depth === 1) atDepthOne = total;
      level = next;
    }
    return { steps, total, identities, atDepthOne };
  }

  #idOf(metric: string): number {
    const id = this.#ids.get(metric) ?? this.#ids.size;
    if (id === this.#ids.size) {
      this.#ids.set(metric, id);
      for (const fans of Object.values(this.#fans)) fans.push({ edges: [], ends: [], identities: 0 });
    }
    return id;
  }
}

function attach(fan: Fan | undefined, edge: Edge, end: number): void {
  if (!fan) return;
  fan.edges.push(edge);
  fan.ends.push(end);
  if (edge.kind === 'identity') fan.identities++;
}
