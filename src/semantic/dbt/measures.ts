import type { Json, JsonObject } from '../../common/json.js';
import { aggregate, asAggregateCall, onlyWhere } from '../importing/aggregate.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { isMap, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { tidy } from '../sql-text.js';
import { columnSql, templatesOf } from './filters.js';
import { type DbtModel, type DbtProject, expressionOf, tableOfNode } from './project.js';

/** An aggregation over one semantic model: a measure, or a simple metric that holds its own. */
export interface Measure {
  readonly model: DbtModel;
  /** With a measure's keys: `name`, `expr`, `agg`, `agg_params`, `non_additive_dimension`. */
  readonly definition: JsonObject;
  readonly timeDimension: string;
  readonly templates: readonly string[];
  readonly fillNullsWith: string;
}

/** A reference to a measure or metric is its name, or a map that holds it. */
export const referenceOf = (value: Json | undefined): JsonObject =>
  isMap(value) ? value : { name: textOf(value) };

export function namedMeasure(project: DbtProject, reference: JsonObject): Measure {
  const name = textOf(reference.name);
  const model = project.modelWithMeasure(name);
  if (!model) throw new Untranslatable(`no semantic model has the measure "${name}"`);
  return measureOf(model, model.measures.get(name) ?? {}, reference);
}

/** The aggregation of a simple metric, with the metric's own filter. */
export function measureOfMetric(project: DbtProject, metric: JsonObject): Measure {
  const params = mapOf(metric.type_params);
  const own = mapOf(params.metric_aggregation_params);
  const reference = referenceOf(params.measure);
  const model = project.models.get(textOf(own.semantic_model));
  const measure =
    model && !project.modelWithMeasure(textOf(reference.name))
      ? measureOf(model, { ...own, name: metric.name ?? '', expr: params.expr ?? own.expr ?? null }, params)
      : namedMeasure(project, reference);
  const fillNullsWith = measure.fillNullsWith || textOf(params.fill_nulls_with);
  return { ...measure, fillNullsWith, templates: [...measure.templates, ...templatesOf(metric.filter)] };
}

function measureOf(model: DbtModel, definition: JsonObject, use: JsonObject): Measure {
  const timeDimension = textOf(definition.agg_time_dimension) || model.timeDimension;
  return {
    model,
    definition,
    timeDimension,
    templates: templatesOf(use.filter),
    fillNullsWith: textOf(use.fill_nulls_with),
  };
}

export function writeMeasure(measure: Measure, conditions: readonly string[], formula: Formula): string {
  const { model, definition, fillNullsWith } = measure;
  const value = columnSql(definition, model, formula.qualified);
  const kind = textOf(definition.agg).toLowerCase();
  const { percentile, use_discrete_percentile } = mapOf(definition.agg_params);
  let sql =
    kind === 'percentile'
      ? `PERCENTILE_${use_discrete_percentile ? 'DISC' : 'CONT'}(${textOf(percentile)}) WITHIN GROUP (ORDER BY ${onlyWhere(conditions, value)})`
      : aggregate(kind, value, conditions);
  sql = formula.over(sql, model.table);
  if (fillNullsWith) sql = `COALESCE(${sql}, ${fillNullsWith})`;

  const snapshot = definition.non_additive_dimension;
  if (!isMap(snapshot)) return sql;
  const groups = textsOf(snapshot.window_groupings).map((name) =>
    expressionOf(model.entities.get(name) ?? { name }),
  );
  const end = textOf(snapshot.window_choice).toLowerCase() === 'max' ? 'latest' : 'earliest';
  const time = expressionOf(model.dimensions.get(textOf(snapshot.name)) ?? snapshot);
  return formula.mark(
    sql,
    `only at the ${end} ${time} of the period${groups.length > 0 ? `, for each ${groups.join(' and ')}` : ''}`,
  );
}

/** Before semantic models, a metric named a dbt model and held its SQL and its filters itself. */
export function isModelMetric(metric: JsonObject): boolean {
  return textOf(metric.model) !== '';
}

export function modelMetricFilters(metric: JsonObject): string[] {
  const listed = mapsOf(metric.filters).map(({ field, operator, value }) =>
    [field, operator, value].map(textOf).join(' '),
  );
  return [...new Set([...listed, ...templatesOf(referenceOf(mapOf(metric.type_params).measure).filter)])];
}

export function writeModelMetric(project: DbtProject, metric: JsonObject, formula: Formula): string {
  formula.tables.add(tableOfNode(project.referredTo(textOf(metric.model))) ?? textOf(metric.model));
  const measure = referenceOf(mapOf(metric.type_params).measure);
  const sql = tidy(textOf(measure.expr ?? metric.expression ?? metric.sql));
  const filters = modelMetricFilters(metric);
  const kind = textOf(measure.agg ?? metric.calculation_method ?? metric.type);
  const call = asAggregateCall(sql) ?? (kind === 'simple' ? null : { kind, value: sql });
  if (!call && sql === '') throw new Untranslatable('it has no SQL');
  if (!call) return filters.length > 0 ? formula.mark(sql, `over rows where ${filters.join(' and ')}`) : sql;
  const written = aggregate(call.kind, call.value, filters);
  const { count, period } = mapOf(metric.window);
  return count ? formula.mark(written, `over the trailing ${count} ${period}`) : written;
}
