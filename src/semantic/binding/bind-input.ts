import { unique } from '../../common/collections.js';
import type { InputDefinition } from '../definitions.js';
import type { Expression } from '../typed/expression.js';
import type { MetricInput } from '../typed/metric.js';
import type { BoundModel } from './bound-model.js';

export function bindFilters(
  filters: readonly string[],
  names: readonly string[],
  model: BoundModel,
): Expression[] {
  const datasets = names.map((name) => model.dataset(name));
  return unique(filters).map((filter) => model.bind(filter, { datasets }));
}

export const bindInput = ({ metric, filters, offset }: InputDefinition, model: BoundModel): MetricInput => {
  const input = model.requireMetric(metric);
  const datasets = input.kind === 'simple' ? [input.measure.dataset.name] : [];
  return { metric: input, filters: bindFilters(filters, datasets, model), offset: offset ?? null };
};
