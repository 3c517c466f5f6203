import { Graph, layout } from '@dagrejs/dagre';
import type { MetricEdge } from '../api/types.js';
import { revealPlainly } from '../text/reveal.js';

export const NODE_HEIGHT = 34;
const CHARACTER_WIDTH = 7.4;
const LONGEST_LABEL = 36;

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Drawing {
  readonly width: number;
  readonly height: number;
  /** Each point is a centre. */
  readonly nodes: readonly (Point & { name: string; label: string; width: number })[];
  readonly edges: readonly (Point & MetricEdge & { id: string; path: string; caption: string })[];
}

export const captionOf = ({ label, confidence }: MetricEdge): string =>
  confidence ? `${label}, ${confidence}` : label;

function shortened(name: string): string {
  const letters = [...revealPlainly(name)];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join('')}…` : letters.join('');
}

/** Leaves each point level, so that the line bends smoothly through all of them. */
function curveThrough(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    return from ? `C${(from.x + x) / 2},${from.y} ${(from.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  });
  return steps.join(' ');
}

/** Drivers stand to the left of what they drive. */
export function drawingOf(edges: readonly MetricEdge[]): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 22, ranksep: 64, marginx: 16, marginy: 16 });
  // The library keys plain objects by id, and a metric may be named "constructor".
  const idOf = (name: string): string => `metric ${name}`;
  const names = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  for (const name of names) {
    const label = shortened(name);
    graph.setNode(idOf(name), {
      name,
      label,
      width: label.length * CHARACTER_WIDTH + 28,
      height: NODE_HEIGHT,
    });
  }
  for (const [index, edge] of edges.entries()) {
    const room = { width: captionOf(edge).length * 6 + 8, height: 14, labelpos: 'c' };
    graph.setEdge(idOf(edge.from), idOf(edge.to), room, String(index));
  }
  layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    nodes: names.map((name) => graph.node(idOf(name))),
    edges: edges.map((edge, index) => {
      const id = String(index);
      const { x, y, width, points } = graph.edge(idOf(edge.from), idOf(edge.to), id);
      const [from, to] = [graph.node(idOf(edge.from)), graph.node(idOf(edge.to))];
      const side = to.x > from.x ? 0.5 : -0.5;
      const route = [
        { x: from.x + side * from.width, y: from.y },
        // The line runs level under its caption.
        ...points
          .slice(1, -1)
          .flatMap((point: Point) =>
            point.x === x ? [-side, side].map((half) => ({ x: x + half * width, y: point.y })) : [point],
          ),
        { x: to.x - side * to.width, y: to.y },
      ];
      return {
        ...edge,
        id,
        x,
        y,
        path: curveThrough(from === to ? points : route),
        caption: captionOf(edge),
      };
    }),
  };
}
