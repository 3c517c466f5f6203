import { unique } from '../../common/collections.js';
import { inputNamed, scopeOf } from '../binding/bind-formula.js';
import type { BoundModel } from '../binding/bound-model.js';
import type { DefinitionOf, InputDefinition, MeasureDefinition, MetricDefinition } from '../definitions.js';
import { asTerm, treeOf } from '../sql/fragment.js';
import { ModelError } from '../typed/model-error.js';
import type { Span } from '../typed/time.js';
import { qualifierOf, RowWriter } from './row-writer.js';
import type { Sketch } from './sketch.js';

const spanOf = ({ count, grain }: Span): string => `${Math.abs(count)} ${grain}`;

export function allOf(conditions: readonly string[]): string {
  const term = (sql: string): string => {
    const tree = treeOf(sql);
    return tree && (tree.kind !== 'logical' || tree.operator === 'AND') ? sql : `(${sql})`;
  };
  return conditions.map((each) => (conditions.length > 1 ? term(each) : each)).join(' AND ');
}

/** Writes a metric of any kind as one expression. */
export class MetricWriter {
  readonly rows: RowWriter;
  readonly #written = new Map<string, string>();

  constructor(
    private readonly model: BoundModel,
    private readonly sketch: Sketch,
  ) {
    this.rows = new RowWriter(model, sketch, (name) => this.write(name));
  }

  /** `inherited` are the filters of the metrics that are built on this one. */
  write(name: string, inherited: readonly string[] = []): string {
    const metric = this.model.definitionOf(name);
    if (!metric) throw new ModelError(`it is built on "${name}", which is not a metric`);
    if (metric.kind === 'unsupported') throw new ModelError(metric.reason);
    const key = JSON.stringify([name, inherited]);
    const sql =
      this.#written.get(key) ??
      this.model.nest(metric, name, () => this.#write(metric, [...metric.filters, ...inherited]));
    this.#written.set(key, sql);
    return this.sketch.checked(metric.beyond ? this.sketch.mark(sql, metric.beyond) : sql);
  }

  /** The conditions on every row that a metric counts, if it is over one dataset. */
  filters(metric: MetricDefinition): string[] {
    if (metric.kind === 'simple') return this.#conditions(metric.measure, metric.filters);
    return metric.kind === 'formula' && metric.inputs.length === 0
      ? this.#formulaConditions(metric, metric.filters)
      : [];
  }

  #write(metric: Exclude<MetricDefinition, { kind: 'unsupported' }>, filters: readonly string[]): string {
    switch (metric.kind) {
      case 'simple':
        return this.#measure(metric.measure, filters);
      case 'ratio':
        return `1.0 * ${this.#input(metric.numerator, filters)} / NULLIF(${this.#input(metric.denominator, filters)}, 0)`;
      case 'formula':
        return this.#formula(metric, filters);
      case 'cumulative': {
        const { measure, window, grain_to_date: grain } = metric;
        const span = window
          ? `over the trailing ${spanOf(window)}`
          : `from the start of the ${grain ?? 'data'}`;
        return this.sketch.mark(
          this.#measure(measure, filters),
          `cumulatively by ${measure.time ?? 'time'}, ${span}`,
        );
      }
      case 'conversion': {
        const base = this.#measure(metric.base, filters);
        const same = metric.matches.map(([name]) => name).join(' and ');
        const within = metric.window ? `, within ${spanOf(metric.window)}` : '';
        const conversions = this.sketch.mark(
          this.#measure(metric.conversion, []),
          `only after a base event of the same ${same}${within}`,
        );
        return metric.calculation === 'conversions'
          ? conversions
          : `1.0 * ${conversions} / NULLIF(${base}, 0)`;
      }
    }
  }

  #input({ metric, filters, offset }: InputDefinition, inherited: readonly string[]): string {
    const sql = this.write(metric, [...filters, ...inherited]);
    if (!offset) return asTerm(sql);
    if (offset.kind === 'to-grain') return this.sketch.mark(sql, `at the start of the ${offset.grain}`);
    return this.sketch.mark(sql, `${spanOf(offset.span)} ${offset.span.count < 0 ? 'later' : 'earlier'}`);
  }

  #formula(formula: DefinitionOf<'formula'>, filters: readonly string[]): string {
    const scope = scopeOf(formula, this.model);
    const [home] = scope.datasets;
    let hasInputs = false;
    let hasColumns = false;
    const sql = this.rows.sql(formula.sql, scope, (name) => {
      const input = inputNamed(name, formula, this.model);
      if (input) hasInputs = true;
      else hasColumns = true;
      return input ? this.#input(input, filters) : undefined;
    });
    if (home && !hasInputs && (formula.rooted || !hasColumns || this.sketch.tables.size === 0))
      this.rows.read(home);
    const conditions = hasInputs && !hasColumns ? [] : this.#formulaConditions(formula, filters);
    if (conditions.length > 0) this.sketch.gaps.add(`It counts only the rows where ${allOf(conditions)}.`);
    return sql;
  }

  #formulaConditions(formula: DefinitionOf<'formula'>, filters: readonly string[]): string[] {
    const scope = scopeOf(formula, this.model);
    const [home] = scope.datasets;
    return [...(home?.definition.conditions ?? []), ...filters].map((sql) => this.rows.sql(sql, scope));
  }

  #conditions({ dataset: name, time, filters }: MeasureDefinition, inherited: readonly string[]): string[] {
    const dataset = this.model.dataset(name);
    this.rows.read(dataset);
    const all = [...(dataset.definition.conditions ?? []), ...filters, ...inherited];
    return unique(all.map((sql) => this.rows.sql(sql, { datasets: [dataset], time })));
  }

  #measure(measure: MeasureDefinition, inherited: readonly string[]): string {
    const { aggregate, percentile, snapshot, fill_nulls_with: fill } = measure;
    const dataset = this.model.dataset(measure.dataset);
    const conditions = this.#conditions(measure, inherited);
    const own = measure.sql === '*' ? '*' : this.rows.sql(measure.sql, { datasets: [dataset] });
    // CASE and not FILTER, which MySQL, BigQuery and Snowflake lack.
    const value =
      conditions.length === 0 ? own : `CASE WHEN ${allOf(conditions)} THEN ${own === '*' ? 1 : own} END`;
    let sql =
      aggregate === 'count_distinct' ? `COUNT(DISTINCT ${value})` : `${aggregate.toUpperCase()}(${value})`;
    if (percentile)
      sql = `PERCENTILE_${percentile.discrete ? 'DISC' : 'CONT'}(${percentile.fraction}) WITHIN GROUP (ORDER BY ${value})`;
    // Among several tables, an aggregate such as `COUNT(*)` must say whose rows it counts.
    if (this.sketch.qualified && !sql.includes(`${qualifierOf(dataset)}.`))
      sql += ` /* over ${dataset.definition.table ?? dataset.name} */`;
    if (fill !== undefined) sql = `COALESCE(${sql}, ${fill})`;
    if (!snapshot) return sql;
    const each = snapshot.per.length > 0 ? `, for each ${snapshot.per.join(' and ')}` : '';
    const end = snapshot.choice === 'max' ? 'latest' : 'earliest';
    return this.sketch.mark(sql, `only at the ${end} ${snapshot.dimension} of the period${each}`);
  }
}
