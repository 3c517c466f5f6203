// Before semantic models, a metric named a dbt model and held its SQL and its filters itself.

import { unique } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { DatasetDefinition, MetricDefinition } from '../definitions.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { asAggregateCall, holdsAggregate } from '../sql/aggregates.js';
import { withoutComments } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import { aggregation, referenceOf, templatesOf } from './measures.js';
import { type DbtProject, tableOfNode } from './project.js';

export const isModelMetric = (metric: JsonObject): boolean => textOf(metric.model) !== '';

const tableOf = (metric: JsonObject, project: DbtProject): string =>
  tableOfNode(project.referredTo(textOf(metric.model))) ?? textOf(metric.model);

/** Such a metric can be grouped by any column of its table. */
export function modelDatasets(project: DbtProject): DatasetDefinition[] {
  const tables = [...project.metrics.values()]
    .filter(isModelMetric)
    .map((metric) => tableOf(metric, project));
  return unique(tables).map((table) => ({ name: table, table, open: true, key: [], dimensions: [] }));
}

export function modelMetric(metric: JsonObject, project: DbtProject): MetricDefinition {
  const dataset = tableOf(metric, project);
  const measure = referenceOf(mapOf(metric.type_params).measure);
  const sql = withoutComments(textOf(measure.expr ?? metric.expression ?? metric.sql));
  if (sql === '') throw new ModelError('it has no SQL');
  const listed = mapsOf(metric.filters).map(({ field, operator, value }) =>
    [field, operator, value].map(textOf).join(' '),
  );
  const { count, period } = mapOf(metric.window);
  const time = textOf(metric.timestamp) || undefined;
  const common = {
    name: textOf(metric.name),
    filters: unique([...listed, ...templatesOf(measure.filter)]),
    ...(count && { beyond: `over the trailing ${textOf(count)} ${textOf(period)}` }),
  };
  const kind = textOf(measure.agg ?? metric.calculation_method ?? metric.type);
  const call = asAggregateCall(sql);
  if (!call && (kind === 'simple' || holdsAggregate(sql)))
    return { kind: 'formula', ...common, sql, inputs: [], datasets: [dataset], rooted: true, time };
  return {
    kind: 'simple',
    ...common,
    measure: { dataset, ...(call ?? aggregation(kind, sql)), filters: [], time },
  };
}
