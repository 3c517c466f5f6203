import { inputsOf, type Measure, type TypedMetric } from '../../semantic/typed/metric.js';

const measures = new WeakMap<TypedMetric, readonly Measure[]>();

/** Those whose rows a request's groups and filters apply to. */
export function measuresOf(metric: TypedMetric): readonly Measure[] {
  if (metric.kind === 'simple') return [metric.measure];
  if (metric.kind === 'conversion') return [metric.base.measure];
  const found = measures.get(metric) ?? [
    ...new Set(inputsOf(metric).flatMap((input) => measuresOf(input.metric))),
  ];
  measures.set(metric, found);
  return found;
}
