import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { Direction } from '../../semantic/graph/metric-graph.js';
import type { Metric } from '../../semantic/model.js';
import { foldName } from '../../semantic/names.js';
import { writeDecomposition } from '../../semantic/snapshot.js';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import {
  candidates,
  domainNotFound,
  type LookupContext,
  MOST_LISTED,
  notFound,
  ownersAndFreshness,
} from './lookup-context.js';
import type { SemanticView } from './semantic-view.js';

const MOST_CANDIDATES = 5;
const MOST_IMPACTS = 50;
const NO_EXPRESSION = 'No one SQL expression gives this metric. Use query_metrics.';

const filter = z.string().nullish();
const listInput = z.object({ domain: filter, tier: filter, indicator_kind: filter, search: filter });
const lookupInput = z.object({ metric_name: z.string() });

export function listMetricsTool(context: LookupContext): Tool {
  return defineTool({
    name: 'list_metrics',
    description: 'List the defined metrics. Filters combine; `search` matches part of a name.',
    readOnly: true,
    input: listInput,
    async run({ domain, tier, indicator_kind, search }) {
      const view = await context.view();
      const inDomain = domain ? view.metricsByDomain.get(domain) : view.metrics;
      if (domain && !inDomain && !view.domains.some(({ name }) => name === domain))
        return domainNotFound(domain, [
          ...view.domains.map(({ name }) => name),
          ...view.metricsByDomain.keys(),
        ]);
      const part = foldName(search ?? '');
      const matching = (inDomain ?? []).filter(
        (metric) =>
          (!tier || metric.tier.includes(tier)) &&
          (!indicator_kind || metric.indicator_kind === indicator_kind) &&
          (!part || foldName(metric.name).includes(part)),
      );
      return answer({
        metrics: matching
          .slice(0, MOST_LISTED)
          .map(({ name, description, source_model, tier, indicator_kind, last_reviewed }) => ({
            name,
            description,
            source_model,
            ...whenSet({
              tier,
              indicator_kind,
              stale: last_reviewed !== null && context.isStale(last_reviewed),
            }),
          })),
        ...(matching.length > MOST_LISTED && {
          note: `These are the first ${MOST_LISTED} of ${matching.length} metrics. Pass a filter to see others.`,
        }),
      });
    },
  });
}

export function lookupMetricTool(context: LookupContext): Tool {
  return defineTool({
    name: 'lookup_metric',
    description: "Get a metric's SQL, filters and owners. An inexact name gives the closest metrics.",
    readOnly: true,
    input: lookupInput,
    async run({ metric_name }) {
      const view = await context.view();
      const exact = view.metricsByName.get(metric_name);
      if (exact) return answer(describe(exact, view, context));
      const similar = view.similarMetrics(metric_name, MOST_CANDIDATES);
      if (similar.length === 0) return notFound(`Metric '${metric_name}' not found.`);
      return candidates(
        metric_name,
        similar.map((metric) => describe(metric, view, context)),
      );
    },
  });
}

function describe(metric: Metric, view: SemanticView, context: LookupContext): JsonObject {
  const {
    name,
    description,
    sql_expression,
    source_model,
    filters,
    other_tables,
    notes,
    domains,
    tier,
    indicator_kind,
  } = metric;
  const faults = view.faultsOfExpression(metric);
  return {
    name,
    description,
    sql_expression: faults.length > 0 ? '' : sql_expression,
    source_model,
    filters: faults.length > 0 ? [] : filters,
    ...whenSet<Json>({
      other_tables,
      notes: faults.length > 0 ? [NO_EXPRESSION, ...faults] : notes,
      domains,
      tier,
      indicator_kind,
      decompositions: metric.decompositions.map(writeDecomposition),
      drill_by: metric.drill_by.map((drill) => ({ ...drill })),
    }),
    ...ownersAndFreshness(metric, context),
    ...whenSet({
      impacts: impactLines(view, name, 'downstream'),
      impacted_by: impactLines(view, name, 'upstream'),
    }),
  };
}

function impactLines({ graph }: SemanticView, metric: string, direction: Direction): string[] {
  const impacts = graph.edgesOf(metric, direction).filter((edge) => edge.kind === 'influence');
  const lines = impacts.slice(0, MOST_IMPACTS).map((edge) => {
    const other = direction === 'downstream' ? `on ${edge.to}` : `from ${edge.from}`;
    return `${edge.direction} impact ${other} (${edge.confidence})${edge.evidence && `: ${edge.evidence}`}`;
  });
  return impacts.length > lines.length
    ? [...lines, `and ${impacts.length - lines.length} more: call trace_metric_impacts`]
    : lines;
}
