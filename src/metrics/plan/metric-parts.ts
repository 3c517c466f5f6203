import type { Measure, MetricInput, TypedMetric } from '../../semantic/typed/metric.js';

const plain = (metric: TypedMetric): MetricInput => ({ metric, filters: [], offset: null });

export function inputsOf(metric: TypedMetric): readonly MetricInput[] {
  switch (metric.kind) {
    case 'simple':
      return [];
    case 'ratio':
      return [metric.numerator, metric.denominator];
    case 'derived':
      return metric.inputs;
    case 'cumulative':
      return [plain(metric.input)];
    case 'conversion':
      return [plain(metric.base), plain(metric.conversion)];
  }
}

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
