import type { Json, JsonObject } from '../../common/json.js';
import type { MeasureDefinition } from '../definitions.js';
import { isMap, itemsOf, mapOf, textOf, textsOf } from '../importing/loose.js';
import { foldName } from '../names.js';
import { orNull, tokensOf } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import { type DbtModel, type DbtProject, expressionOf } from './project.js';

const AGGREGATES = new Map<string, MeasureDefinition['aggregate']>([
  ['sum', 'sum'],
  ['sum_boolean', 'sum'],
  ['count', 'count'],
  ['count_distinct', 'count_distinct'],
  ['average', 'avg'],
  ['avg', 'avg'],
  ['min', 'min'],
  ['max', 'max'],
  ['median', 'percentile'],
  ['percentile', 'percentile'],
]);

/** The Jinja templates of a filter, in any of the forms that dbt has written. */
export function templatesOf(filter: Json | undefined): string[] {
  return itemsOf(filter)
    .flatMap((each) =>
      isMap(each) ? templatesOf(each.where_filters ?? each.where_sql_template) : textOf(each),
    )
    .filter(Boolean)
    .map(withoutJinjaInStrings);
}

/** dbt would fill in a `'{{ var("country") }}'`, which SQL takes for text. */
function withoutJinjaInStrings(template: string): string {
  const tokens = orNull(() => tokensOf(template)) ?? [];
  const string = tokens.find(({ type, text }) => type === 'string' && /\{[{%#]/.test(text));
  if (string) throw new ModelError(`'${string.text}' is Jinja that only dbt can run`);
  return template;
}

/** A reference to a measure or metric is its name, or a map that holds it. */
export const referenceOf = (value: Json | undefined): JsonObject =>
  isMap(value) ? value : { name: textOf(value) };

export function namedMeasure(project: DbtProject, reference: JsonObject): MeasureDefinition {
  const name = textOf(reference.name);
  const model = project.modelWithMeasure(name);
  if (!model) throw new ModelError(`no semantic model has the measure "${name}"`);
  return used(measureOf(model, model.measures.get(name) ?? {}), reference);
}

/** The aggregation of a simple metric, with the metric's own filter. */
export function measureOfMetric(project: DbtProject, metric: JsonObject): MeasureDefinition {
  const params = mapOf(metric.type_params);
  const own = mapOf(params.metric_aggregation_params);
  const reference = referenceOf(params.measure);
  const model = project.models.get(textOf(own.semantic_model));
  const measure =
    model && !project.modelWithMeasure(textOf(reference.name))
      ? measureOf(model, { ...own, name: metric.name ?? '', expr: params.expr ?? own.expr ?? null })
      : namedMeasure(project, reference);
  return used(measure, { ...params, filter: metric.filter ?? null });
}

/** With what a reference to it adds. */
export function used(measure: MeasureDefinition, use: JsonObject): MeasureDefinition {
  const fill = textOf(use.fill_nulls_with);
  if (!Number.isFinite(Number(fill))) throw new ModelError(`its fill_nulls_with, ${fill}, is not a number`);
  return {
    ...measure,
    filters: [...new Set([...measure.filters, ...templatesOf(use.filter)])],
    ...(fill !== '' && { fill_nulls_with: Number(fill) }),
    ...(use.join_to_timespine === true && { join_to_timespine: true }),
  };
}

export function aggregation(
  kind: string,
  sql: string,
  params: JsonObject = {},
): Pick<MeasureDefinition, 'aggregate' | 'sql' | 'percentile'> {
  const aggregate = AGGREGATES.get(kind);
  if (!aggregate) throw new ModelError(`the aggregation "${kind}" is not known`);
  if (sql === '') throw new ModelError('it has no SQL to aggregate');
  if (kind === 'sum_boolean') return { aggregate, sql: `CASE WHEN ${sql} THEN 1 ELSE 0 END` };
  if (aggregate !== 'percentile') return { aggregate, sql };
  const fraction = kind === 'median' ? 0.5 : Number(textOf(params.percentile) || Number.NaN);
  if (!(fraction >= 0 && fraction <= 1)) throw new ModelError('its percentile is not a number from 0 to 1');
  const [discrete, approximate] = [
    params.use_discrete_percentile === true,
    params.use_approximate_percentile === true,
  ];
  return { aggregate, sql, percentile: { fraction, discrete, approximate } };
}

function measureOf(model: DbtModel, definition: JsonObject): MeasureDefinition {
  const { agg, agg_params, agg_time_dimension, non_additive_dimension: snapshot } = definition;
  return {
    dataset: model.name,
    ...aggregation(textOf(agg).toLowerCase(), expressionOf(definition), mapOf(agg_params)),
    filters: [],
    time: foldName(textOf(agg_time_dimension) || model.timeDimension) || undefined,
    ...(isMap(snapshot) && {
      snapshot: {
        dimension: textOf(snapshot.name),
        choice: textOf(snapshot.window_choice).toLowerCase() === 'max' ? 'max' : 'min',
        per: textsOf(snapshot.window_groupings),
      },
    }),
  };
}
