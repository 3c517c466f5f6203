import type { MeasureDefinition, MetricDefinition } from '../definitions.js';
import type { FoundDimension } from '../typed/dataset.js';
import type { Expression } from '../typed/expression.js';
import type { Aggregate, SimpleMetric, TypedMetric } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';
import { bindFormula } from './bind-formula.js';
import { bindFilters, bindInput } from './bind-input.js';
import type { BoundModel } from './bound-model.js';

export function bindMetric(definition: MetricDefinition, model: BoundModel): TypedMetric {
  if (definition.kind === 'unsupported') throw new ModelError(definition.reason);
  const { name, filters, beyond, default_grain: defaultGrain = null } = definition;
  if (beyond) throw new ModelError(`"${name}" is taken ${beyond}, which cannot be compiled`);
  const simple = (measure: MeasureDefinition): SimpleMetric => bindMeasure(measure, name, model);
  const common = (...datasets: string[]): Pick<TypedMetric, 'name' | 'filters' | 'defaultGrain'> => ({
    name,
    defaultGrain,
    filters: bindFilters(filters, datasets, model),
  });
  switch (definition.kind) {
    case 'simple':
      return {
        ...simple({ ...definition.measure, filters: [...definition.measure.filters, ...filters] }),
        defaultGrain,
      };
    case 'formula':
      return { ...bindFormula(definition, model), defaultGrain };
    case 'ratio':
      return {
        kind: 'ratio',
        ...common(),
        numerator: bindInput(definition.numerator, model),
        denominator: bindInput(definition.denominator, model),
      };
    case 'cumulative':
      return {
        kind: 'cumulative',
        ...common(definition.measure.dataset),
        input: simple(definition.measure),
        window: definition.window ?? null,
        grainToDate: definition.grain_to_date ?? null,
        periodAggregate: definition.period_aggregate,
      };
    case 'conversion': {
      const { base, conversion, matches, window = null, calculation } = definition;
      const valueIn = (measure: MeasureDefinition, sql: string): Expression => {
        const dataset = model.dataset(measure.dataset);
        return dataset.dimension(sql)?.value ?? dataset.bind(sql);
      };
      return {
        kind: 'conversion',
        ...common(base.dataset),
        base: simple(base),
        conversion: simple(conversion),
        matches: matches.map(([a, b]) => ({ base: valueIn(base, a), conversion: valueIn(conversion, b) })),
        window,
        calculation,
      };
    }
  }
}

function bindMeasure(definition: MeasureDefinition, name: string, model: BoundModel): SimpleMetric {
  const { sql, percentile, time, snapshot } = definition;
  const dataset = model.dataset(definition.dataset);
  const own = (dimension: string): FoundDimension => {
    const found = dataset.dimension(dimension);
    if (!found) throw new ModelError(`${dataset.name} has no dimension "${dimension}"`);
    return { dimension: found, path: [] };
  };
  const value = model.bind(sql === '*' ? '1' : sql, { datasets: [dataset] });
  const aggregate: Aggregate =
    definition.aggregate === 'percentile'
      ? { kind: 'percentile', value, fraction: 0.5, discrete: false, approximate: false, ...percentile }
      : { kind: definition.aggregate, value };
  return {
    kind: 'simple',
    name,
    defaultGrain: null,
    filters: bindFilters(definition.filters, [dataset.name], model),
    fillNullsWith: definition.fill_nulls_with ?? null,
    joinToTimeSpine: definition.join_to_timespine ?? false,
    measure: {
      dataset,
      aggregate,
      time: time && dataset.dimension(time) ? own(time) : null,
      snapshot: snapshot
        ? { ...snapshot, dimension: own(snapshot.dimension), per: snapshot.per.map(own) }
        : null,
    },
  };
}
