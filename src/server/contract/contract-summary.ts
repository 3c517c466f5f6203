// One contract serves every tenant, so what a reviewer is shown names no principal and no filter value.

import { groupBy, uniqueBy } from '../../common/collections.js';
import { namedRoles } from '../../contract/named-roles.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import type { Bounded, ContractSummary, MetricEdge, MetricSummary } from '../api-types.js';
import type { Shown } from '../site.js';
import { audiencesOf } from './audiences.js';
import { ruleSummaries } from './rule-terms.js';
import { type LivePolicy, tableSummaries } from './table-terms.js';
import { writeSummary } from './write-terms.js';

const MOST_ITEMS = 1000;
const MOST_EDGES = 200;

const bounded = <Given, Item>(all: readonly Given[], summarise: (given: Given) => Item): Bounded<Item> => ({
  items: all.slice(0, MOST_ITEMS).map(summarise),
  total: all.length,
});

export interface Outlook {
  readonly tenant: string;
  readonly role?: string | undefined;
  /** Keeps the edges nearest to it. */
  readonly metric?: string | undefined;
}

export function summariseContract(
  { layer, digest, settings }: Shown,
  policy: LivePolicy | null,
  { tenant, role, metric: focus }: Outlook,
): ContractSummary {
  const { contract } = layer;
  const { name, version, semantic, writes } = contract;
  const audiences = audiencesOf(contract, tenant, role);
  const metrics = uniqueBy(layer.model.metrics, (metric) => metric.name);
  const edges = edgesOf(metrics, layer.model);
  return {
    name,
    version,
    digest,
    roles: [...namedRoles(contract)].sort(),
    isCompiled: policy !== null,
    tables: bounded(tableSummaries(contract, policy, audiences), (table) => table),
    rules: bounded(ruleSummaries(contract, audiences, settings?.lenient === true), (rule) => rule),
    writes: bounded(writes, (write) => writeSummary(write, policy, audiences)),
    domains: bounded(semantic.domains, (domain) => ({ name: domain.name, summary: domain.summary })),
    metrics: bounded(metrics, metricSummary),
    edges: {
      items: (focus === undefined ? edges : nearest(edges, focus)).slice(0, MOST_EDGES),
      total: edges.length,
    },
  };
}

function metricSummary({ name, description, domains, tier, ...metric }: Metric): MetricSummary {
  return {
    name,
    description,
    sql: metric.sql_expression,
    table: metric.source_model,
    domains,
    tier,
    owner: metric.business_owner,
  };
}

function edgesOf(metrics: readonly Metric[], { metric_impacts }: SemanticModel): MetricEdge[] {
  const identities = metrics.flatMap(({ name: to, decompositions }) =>
    decompositions.flatMap(({ operator, operands }) =>
      operands.map((from): MetricEdge => ({ from, to, kind: 'identity', label: operator, confidence: null })),
    ),
  );
  const influences = metric_impacts.map(
    ({ from, to, direction, confidence }): MetricEdge => ({
      from,
      to,
      kind: 'influence',
      label: direction,
      confidence,
    }),
  );
  return uniqueBy([...identities, ...influences], (edge) => JSON.stringify(edge));
}

/** Breadth first, with no regard to direction. */
function nearest(edges: readonly MetricEdge[], focus: string): MetricEdge[] {
  const touching = groupBy(edges, ({ from, to }) => [from, to]);
  const reached = new Set([focus]);
  const kept = new Set<MetricEdge>();
  for (const metric of reached)
    for (const edge of touching.get(metric) ?? []) {
      kept.add(edge);
      reached.add(edge.from).add(edge.to);
    }
  return [...kept];
}
