import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { MetricGraph, Walk, WalkOptions } from '../../semantic/graph/metric-graph.js';
import { clampedInteger } from '../clamped-integer.js';
import { answer, defineTool, refuse } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { type LookupContext, MOST_LISTED, notFound } from './lookup-context.js';

const DEFAULT_DEPTH = 2;
const MAX_DEPTH = 10;
const KINDS = ['all', 'identity', 'influence'] as const;

const input = z.object({
  metric_name: z.string(),
  direction: z.enum(['upstream', 'downstream']).nullish(),
  max_depth: clampedInteger(DEFAULT_DEPTH, MAX_DEPTH),
  // Checked when the tool runs, so that an unknown metric is reported first.
  kinds: z.unknown().optional().meta({ type: 'string', enum: KINDS }),
});

export function traceMetricImpactsTool(context: LookupContext): Tool {
  return defineTool({
    name: 'trace_metric_impacts',
    description:
      'Walk to the drivers of a metric (upstream, the default) or to what it drives. To explain a change, first walk ' +
      'identity edges upstream: they are exact arithmetic. Influence edges are claims, each with its confidence.',
    readOnly: true,
    input,
    async run({ metric_name, ...given }) {
      const view = await context.view();
      if (!view.metricsByName.has(metric_name)) return notFound(`Metric '${metric_name}' not found.`);
      const kinds = KINDS.find((each) => each === (given.kinds ?? 'all'));
      if (!kinds) return refuse('error', 'invalid-arguments', `kinds must be one of ${KINDS.join(', ')}.`);
      const options = {
        direction: given.direction ?? 'upstream',
        maxDepth: given.max_depth,
        kinds,
        keep: MOST_LISTED,
      };
      const walk = view.graph.walk(metric_name, options);
      const notes = [...cutNotes(walk, options), ...otherWayNotes(walk, options, view.graph, metric_name)];
      return answer({
        metric_name,
        direction: options.direction,
        max_depth: options.maxDepth,
        edges: walk.steps.map(describe),
        ...whenSet({ note: notes.join(' ') }),
      });
    },
  });
}

function describe({ depth, edge }: Walk['steps'][number]): JsonObject {
  const { from, to, kind } = edge;
  if (kind === 'identity') {
    const { operator, convention, convention_operand } = edge;
    return { depth, from, to, kind, operator, ...whenSet({ convention, convention_operand }) };
  }
  const { direction, confidence, evidence, description } = edge;
  return { depth, from, to, kind, direction, confidence, ...whenSet({ evidence, description }) };
}

function cutNotes({ steps, total, identities, atDepthOne }: Walk, { maxDepth, keep }: WalkOptions): string[] {
  if (total <= keep) return [];
  let advice = 'No argument can narrow it further.';
  if (maxDepth > 1 && atDepthOne <= keep) advice = 'Lower max_depth to see a complete walk.';
  else if (identities > 0 && identities < total) advice = "Narrow kinds to 'identity' or 'influence'.";
  const dropped = identities - steps.filter(({ edge }) => edge.kind === 'identity').length;
  return [
    `The walk has ${total} edges within depth ${maxDepth}; the nearest ${keep} are shown. ${advice}`,
    ...(dropped > 0
      ? [
          `The cut dropped ${dropped} identity ${dropped === 1 ? 'edge' : 'edges'}: rerun with kinds='identity'.`,
        ]
      : []),
  ];
}

/** An agent that walks the wrong way would conclude that the metric is in no identity. */
function otherWayNotes(
  walk: Walk,
  { direction, kinds }: WalkOptions,
  graph: MetricGraph,
  start: string,
): string[] {
  if (kinds === 'influence' || walk.identities > 0) return [];
  const other = direction === 'upstream' ? 'downstream' : 'upstream';
  const identities = graph.edgesOf(start, other).filter(({ kind }) => kind === 'identity');
  const { size } = new Set(identities.map(({ from, to }) => (other === 'upstream' ? from : to)));
  if (size === 0) return [];
  const rerun = walk.total === 0 ? ` Rerun with direction='${other}'.` : '';
  return [
    `This walk has no identity edge, but identities link '${start}' to ${size} ${size === 1 ? 'metric' : 'metrics'} ${other}.${rerun}`,
  ];
}
