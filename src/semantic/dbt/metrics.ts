import type { Json, JsonObject } from '../../common/json.js';
import type { InputDefinition, MeasureDefinition, MetricDefinition } from '../definitions.js';
import { isMap, itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { spanIn } from '../importing/span.js';
import { ModelError } from '../typed/model-error.js';
import { isGrain, type Span } from '../typed/time.js';
import { measureOfMetric, namedMeasure, referenceOf, templatesOf, used } from './measures.js';
import { isModelMetric, modelMetric } from './model-metrics.js';
import type { DbtProject } from './project.js';

/** Any of dbt's five types of metric. Throws `ModelError`. */
export function metricOf(metric: JsonObject, project: DbtProject): MetricDefinition {
  const params = mapOf(metric.type_params);
  const type = textOf(metric.calculation_method ?? metric.type).toLowerCase();
  const grain = textOf(metric.time_granularity).toLowerCase();
  const common = {
    name: textOf(metric.name),
    filters: templatesOf(metric.filter),
    ...(isGrain(grain) && { default_grain: grain }),
  };
  if (type === 'ratio')
    return {
      kind: 'ratio',
      ...common,
      numerator: inputOf(params.numerator),
      denominator: inputOf(params.denominator),
    };
  if (type === 'derived' || type === 'expression') {
    const written = textOf(params.expr ?? metric.expression ?? metric.sql);
    if (written === '') throw new ModelError('it has no expression');
    const inputs = itemsOf(params.metrics ?? metric.metrics).map((input) =>
      inputOf(isMap(input) ? input : textsOf(input).at(-1)),
    );
    const sql = written.replace(/\{\{\s*metric\(['"](\w+)['"]\)\s*\}\}/g, '$1');
    return { kind: 'formula', ...common, sql, inputs, datasets: [] };
  }
  if (isModelMetric(metric)) return modelMetric(metric, project);
  if (type === 'simple')
    return { kind: 'simple', ...common, filters: [], measure: measureOfMetric(project, metric) };
  if (type === 'cumulative') {
    const own = mapOf(params.cumulative_type_params);
    const pick = textOf(own.period_agg).toLowerCase() || 'first';
    if (pick !== 'first' && pick !== 'last' && pick !== 'average')
      throw new ModelError(`the period_agg "${pick}" is not known`);
    return {
      kind: 'cumulative',
      ...common,
      measure: measureIn(params.measure, own.metric, project),
      window: windowOf(own.window ?? params.window),
      grain_to_date: textOf(own.grain_to_date ?? params.grain_to_date).toLowerCase() || undefined,
      period_aggregate: pick,
    };
  }
  if (type !== 'conversion') throw new ModelError(`the type "${type}" is not known`);
  const own = mapOf(params.conversion_type_params);
  const properties = mapsOf(own.constant_properties).map((each): [string, string] => [
    textOf(each.base_property),
    textOf(each.conversion_property),
  ]);
  return {
    kind: 'conversion',
    ...common,
    base: measureIn(own.base_measure, own.base_metric, project),
    conversion: measureIn(own.conversion_measure, own.conversion_metric, project),
    matches: [[textOf(own.entity), textOf(own.entity)], ...properties],
    window: windowOf(own.window),
    calculation: textOf(own.calculation).toLowerCase() === 'conversions' ? 'conversions' : 'conversion_rate',
  };
}

function windowOf(window: Json | undefined): Span | undefined {
  const text = isMap(window) ? `${textOf(window.count)} ${textOf(window.granularity)}` : textOf(window);
  return text === '' ? undefined : spanIn(text);
}

function inputOf(value: Json | undefined): InputDefinition {
  const { name, alias, filter, offset_window, offset_to_grain } = referenceOf(value);
  const [span, grain] = [windowOf(offset_window), textOf(offset_to_grain).toLowerCase()];
  if (span && grain) throw new ModelError(`its input "${textOf(name)}" has two offsets`);
  return {
    alias: textOf(alias) || textOf(name),
    metric: textOf(name),
    filters: templatesOf(filter),
    ...(span && { offset: { kind: 'window', span } }),
    ...(grain && { offset: { kind: 'to-grain', grain } }),
  };
}

/** The input of a cumulative or conversion metric: a measure in older manifests, a simple metric in newer. */
function measureIn(
  measure: Json | undefined,
  metric: Json | undefined,
  project: DbtProject,
): MeasureDefinition {
  const reference = referenceOf(metric);
  const input = project.metrics.get(textOf(reference.name));
  if (!input && (measure || !metric)) return namedMeasure(project, referenceOf(measure));
  if (textOf(input?.type).toLowerCase() !== 'simple' || !input)
    throw new ModelError(`it is built on "${textOf(reference.name)}", which is not a simple metric`);
  return used(used(measureOfMetric(project, input), referenceOf(measure)), reference);
}
