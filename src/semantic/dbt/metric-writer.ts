import type { Json, JsonObject } from '../../common/json.js';
import { unique } from '../collections.js';
import { allOf } from '../importing/aggregate.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { isMap, itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { splitLast } from '../names.js';
import { asTerm, replaceNames, tidy } from '../sql-text.js';
import { columnSql, templatesOf, writeCondition } from './filters.js';
import {
  isModelMetric,
  type Measure,
  measureOfMetric,
  modelMetricFilters,
  namedMeasure,
  referenceOf,
  writeMeasure,
  writeModelMetric,
} from './measures.js';
import { type DbtProject, expressionOf } from './project.js';

/** A metric that is arithmetic over others: its expression, and the input behind each name in it. */
export interface Arithmetic {
  readonly expression: string;
  readonly inputs: ReadonlyMap<string, JsonObject>;
}

const typeOf = (metric: JsonObject): string => textOf(metric.calculation_method ?? metric.type).toLowerCase();

export function arithmeticOf(metric: JsonObject): Arithmetic | null {
  const params = mapOf(metric.type_params);
  if (typeOf(metric) === 'ratio') {
    const inputs = new Map(['numerator', 'denominator'].map((key) => [key, referenceOf(params[key])]));
    return { expression: '1.0 * numerator / NULLIF(denominator, 0)', inputs };
  }
  if (typeOf(metric) !== 'derived' && typeOf(metric) !== 'expression') return null;
  const inputs = itemsOf(params.metrics ?? metric.metrics).map((input) =>
    referenceOf(isMap(input) ? input : textsOf(input).at(-1)),
  );
  return {
    expression: tidy(textOf(params.expr ?? metric.expression ?? metric.sql)).replace(
      /\{\{\s*metric\(['"](\w+)['"]\)\s*\}\}/g,
      '$1',
    ),
    inputs: new Map(
      inputs.map((input) => [(textOf(input.alias) || textOf(input.name)).toLowerCase(), input]),
    ),
  };
}

const spanOf = (window: Json | undefined): string =>
  isMap(window) ? `${textOf(window.count)} ${textOf(window.granularity)}` : textOf(window);

/** Writes dbt's five types of metric as SQL over their tables' columns. */
export class MetricWriter {
  constructor(
    private readonly project: DbtProject,
    private readonly formula: Formula,
  ) {}

  /** `inherited` are the filter templates of the metrics that are built on this one. */
  write(name: string, inherited: readonly string[] = []): string {
    const metric = this.#metric(name);
    return this.formula.expand(name, () => {
      const templates = [...inherited, ...templatesOf(metric.filter)];
      const arithmetic = arithmeticOf(metric);
      if (arithmetic) return this.#arithmetic(arithmetic, templates);
      if (isModelMetric(metric)) return writeModelMetric(this.project, metric, this.formula);
      const params = mapOf(metric.type_params);
      switch (typeOf(metric)) {
        case 'simple':
          return this.#aggregate(measureOfMetric(this.project, metric), inherited);
        case 'cumulative':
          return this.#cumulative(params, templates);
        case 'conversion':
          return this.#conversion(mapOf(params.conversion_type_params), templates);
        default:
          throw new Untranslatable(`the type "${typeOf(metric)}" of "${name}" is not known`);
      }
    });
  }

  /** The conditions on every row that a simple metric counts. */
  filters(metric: JsonObject): string[] {
    if (isModelMetric(metric)) return modelMetricFilters(metric);
    return typeOf(metric) === 'simple' ? this.#conditions(measureOfMetric(this.project, metric), []) : [];
  }

  #metric(name: string): JsonObject {
    const metric = this.project.metrics.get(name);
    if (!metric) throw new Untranslatable(`it is built on "${name}", which is not a metric`);
    return metric;
  }

  #conditions({ model, timeDimension, templates }: Measure, inherited: readonly string[]): string[] {
    const { project, formula } = this;
    formula.tables.add(model.table);
    const writeMetric = (name: string, inner: Formula): string =>
      new MetricWriter(project, inner).write(name);
    const rows = { project, formula, model, timeDimension, writeMetric };
    return unique([...templates, ...inherited].map((template) => writeCondition(template, rows)));
  }

  #aggregate(measure: Measure, inherited: readonly string[]): string {
    return writeMeasure(measure, this.#conditions(measure, inherited), this.formula);
  }

  #arithmetic({ expression, inputs }: Arithmetic, templates: readonly string[]): string {
    if (expression === '') throw new Untranslatable('it has no expression');
    return replaceNames(expression, (name) => {
      const input = inputs.get(name.toLowerCase());
      if (!input) return undefined;
      const sql = this.write(textOf(input.name), [...templatesOf(input.filter), ...templates]);
      if (input.offset_window) return this.formula.mark(sql, `${spanOf(input.offset_window)} earlier`);
      if (input.offset_to_grain)
        return this.formula.mark(sql, `at the start of the ${textOf(input.offset_to_grain)}`);
      return asTerm(sql);
    });
  }

  /** The input of a cumulative or conversion metric: a measure in older manifests, a simple metric in newer. */
  #input(measure: Json | undefined, metric: Json | undefined): Measure {
    if (this.project.modelWithMeasure(textOf(referenceOf(measure).name)) || !metric)
      return namedMeasure(this.project, referenceOf(measure));
    const { name, filter } = referenceOf(metric);
    const input = measureOfMetric(this.project, this.#metric(textOf(name)));
    return { ...input, templates: [...input.templates, ...templatesOf(filter)] };
  }

  #cumulative(params: JsonObject, templates: readonly string[]): string {
    const own = mapOf(params.cumulative_type_params);
    const measure = this.#input(params.measure, own.metric);
    const window = spanOf(own.window ?? params.window);
    const grain = textOf(own.grain_to_date ?? params.grain_to_date);
    const time = expressionOf(measure.model.dimensions.get(measure.timeDimension) ?? { name: 'time' });
    const span = window
      ? `over the trailing ${window}`
      : `from the start of ${grain ? `the ${grain}` : 'the data'}`;
    const pick = textOf(own.period_agg);
    if (pick) this.formula.hints.add(`For a longer period, take the ${pick} of its daily values.`);
    return this.formula.mark(this.#aggregate(measure, templates), `cumulatively by ${time}, ${span}`);
  }

  /** A conversion counts if a base event of the same entity came before it, within the window. */
  #conversion(params: JsonObject, templates: readonly string[]): string {
    const base = this.#input(params.base_measure, params.base_metric);
    const converted = this.#input(params.conversion_measure, params.conversion_metric);
    const opportunities = this.#aggregate(base, templates);
    const inSubquery = this.formula.nested(true);
    const baseConditions = new MetricWriter(this.project, inSubquery).#conditions(base, templates);
    const conditions = this.#conditions(converted, []);
    const entity = textOf(params.entity);
    const window = spanOf(params.window);
    const isRate = textOf(params.calculation).toLowerCase() !== 'conversions';
    const finish = (conversions: string): string =>
      isRate ? `1.0 * ${conversions} / NULLIF(${opportunities}, 0)` : conversions;
    const properties = mapsOf(params.constant_properties).map(
      (each) => [textOf(each.base_property), textOf(each.conversion_property)] as const,
    );
    if (
      inSubquery.tables.size > 1 ||
      splitLast(base.model.table)[1] === splitLast(converted.model.table)[1]
    ) {
      const same = [entity, ...properties.map(([name]) => name)].join(' and ');
      const after = `only after a base event of the same ${same}${window && `, within ${window}`}`;
      return finish(this.formula.mark(writeMeasure(converted, conditions, this.formula), after));
    }
    const column = ({ model }: Measure, name: string): string =>
      asTerm(columnSql(model.entities.get(name) ?? model.dimensions.get(name) ?? { name }, model, true));
    const [before, after] = [column(base, base.timeDimension), column(converted, converted.timeDimension)];
    const match = [
      ...[[entity, entity] as const, ...properties].map(
        ([a, b]) => `${column(base, a)} = ${column(converted, b)}`,
      ),
      `${before} <= ${after}`,
      ...(window ? [`${before} > ${after} - INTERVAL '${window}'`] : []),
      ...baseConditions,
    ];
    this.formula.hints.add(
      `Aggregate the conversions over ${converted.model.table}. By period, each belongs to its latest base event.`,
    );
    const followsBase = `EXISTS (SELECT 1 FROM ${base.model.table} WHERE ${allOf(match)})`;
    return finish(writeMeasure(converted, [...conditions, followsBase], this.formula));
  }
}
