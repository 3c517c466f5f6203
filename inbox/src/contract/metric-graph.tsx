import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { ContractSummary, MetricEdge } from '../api/types.js';
import { Text } from '../text/text.js';
import { Choice } from '../ui/choice.js';
import { captionOf, drawingOf, NODE_HEIGHT } from './layout.js';

interface GraphProps {
  readonly contract: ContractSummary;
  readonly chosen: string;
  onChoose(metric: string): void;
}

export function MetricGraph({ contract: { edges, metrics }, chosen, onChoose }: GraphProps): ReactNode {
  const names = new Set([
    ...metrics.items.map(({ name }) => name),
    ...edges.items.flatMap(({ from, to }) => [from, to]),
  ]);
  return (
    <section>
      <div className="section-heading">
        <h2>What drives each metric</h2>
        <Choice
          label="Metric to centre on"
          value={chosen}
          options={[['', 'All metrics'], ...[...names].sort().map((name) => [name, name] as const)]}
          onChoose={onChoose}
        />
      </div>
      {edges.items.length > 0 ? (
        <Diagram edges={edges.items} chosen={chosen} />
      ) : (
        <p className="empty">Nothing drives this metric, and it drives no other.</p>
      )}
      <small>
        A solid line is arithmetic. A dashed line is a claimed influence.
        {edges.items.length < edges.total && ` Showing ${edges.items.length} of ${edges.total} links.`}
      </small>
      <ul className="for-readers" aria-label="Links between metrics">
        {[...new Set(edges.items.map((edge) => `${edge.from} drives ${edge.to}: ${captionOf(edge)}`))].map(
          (sentence) => (
            <li key={sentence}>
              <Text>{sentence}</Text>
            </li>
          ),
        )}
      </ul>
    </section>
  );
}

function Diagram({ edges, chosen }: { edges: readonly MetricEdge[]; chosen: string }): ReactNode {
  const drawing = useMemo(() => drawingOf(edges), [edges]);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const node = drawing.nodes.find(({ name }) => name === chosen);
    const box = frame.current;
    if (node && box) box.scrollTo(node.x - box.clientWidth / 2, node.y - box.clientHeight / 2);
  }, [drawing, chosen]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="graph" role="img" aria-label="The metric graph" tabIndex={0} ref={frame}>
      <svg width={drawing.width} height={drawing.height} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0,0 L8,4 L0,8 Z" />
        </marker>
        {drawing.edges.map(({ id, path, kind, x, y, caption }) => (
          <g key={id} className="graph-edge" data-kind={kind}>
            <path d={path} markerEnd="url(#arrow)" />
            <text x={x} y={y}>
              {caption}
            </text>
          </g>
        ))}
        {drawing.nodes.map(({ name, label, x, y, width }) => (
          <g key={name} className="graph-node" data-chosen={name === chosen}>
            <title>{name}</title>
            <rect x={x - width / 2} y={y - NODE_HEIGHT / 2} width={width} height={NODE_HEIGHT} rx={8} />
            <text x={x} y={y}>
              {label}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
