// One contract serves every tenant, so what a reviewer is shown names no principal and no filter value.
import type { DeclaredWrite, Rule } from '../../contract/contract.js';
import { groupBy, uniqueBy } from '../../semantic/collections.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import type {
  Bounded,
  ContractSummary,
  MetricEdge,
  MetricSummary,
  RuleSummary,
  WriteSummary,
} from '../api-types.js';
import type { Site } from '../site.js';
import { isScoped, restrictionTest } from './restricted-tables.js';

const MOST_ITEMS = 1000;
const MOST_EDGES = 200;

const bounded = <Given, Item>(all: readonly Given[], summarise: (given: Given) => Item): Bounded<Item> => ({
  items: all.slice(0, MOST_ITEMS).map(summarise),
  total: all.length,
});

export function summariseContract(
  { layer, digest }: NonNullable<Site['shown']>,
  focus?: string,
): ContractSummary {
  const { name, version, semantic, writes } = layer.contract;
  const tables = semantic.allowed_tables.flatMap((group) => group.tables.map((table) => ({ group, table })));
  const isRestricted = restrictionTest(layer.contract);
  const metrics = uniqueBy(layer.model.metrics, (metric) => metric.name);
  const edges = edgesOf(metrics, layer.model);
  return {
    name,
    version,
    digest,
    tables: bounded(tables, ({ group, table }) => ({
      name: `${group.schema}.${table}`,
      description: group.description,
      restricted: isRestricted(group, table),
    })),
    rules: bounded(semantic.rules, ruleSummary),
    writes: bounded(writes, writeSummary),
    domains: bounded(semantic.domains, (domain) => ({ name: domain.name, summary: domain.summary })),
    metrics: bounded(metrics, metricSummary),
    edges: {
      items: (focus === undefined ? edges : nearest(edges, focus)).slice(0, MOST_EDGES),
      total: edges.length,
    },
  };
}

function ruleSummary(rule: Rule): RuleSummary {
  const { name, description, enforcement, table, query_check: query, result_check: result } = rule;
  const values = result?.column ?? 'Every value';
  const check = <Value>(value: Value | null | undefined, words: (value: Value) => string): string[] =>
    value === null || value === undefined || value === false ? [] : [words(value)];
  const checks = [
    check(query?.required_filter, (column) => `A query must filter on ${column}.`),
    check(
      query?.required_filter_values,
      ({ column }) => `Each caller sees only its own values of ${column}.`,
    ),
    check(query?.blocked_columns, (columns) => `Cannot be read: ${columns.join(', ')}.`),
    check(query?.no_select_star, () => 'A query must name its columns.'),
    check(query?.require_limit, () => 'A query must have a LIMIT.'),
    check(query?.max_joins, (most) => `Joins in a query: at most ${most}.`),
    check(result?.min_value, (least) => `${values} must be at least ${least}.`),
    check(result?.max_value, (most) => `${values} must be at most ${most}.`),
    check(result?.not_null, () => `${values} must not be NULL.`),
    check(result?.min_rows, (least) => `Rows in a result: at least ${least}.`),
    check(result?.max_rows, (most) => `Rows in a result: at most ${most}.`),
  ].flat();
  return {
    name,
    description,
    enforcement,
    table: table === '*' ? null : table,
    checks,
    restricted: isScoped(rule),
  };
}

function writeSummary({
  name,
  description,
  operation = 'update',
  table = '',
  key,
  review,
  ...write
}: DeclaredWrite): WriteSummary {
  return {
    name,
    description,
    operation,
    table,
    key,
    fields: Object.entries(write.fields).map(([column, field]) => ({
      name: column,
      required: field.required,
      requiresEvidence: field.require_evidence,
      source: field.source?.column ?? null,
    })),
    reviewers: review.reviewers ?? (review.roles ? [] : null),
    reviewerRoles: review.roles ?? [],
    approvals: review.approvals,
    expiresIn: review.expires_in,
    standingOrders: write.standing_orders.map(({ id }) => id),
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
