import type { Expression } from '../typed/expression.js';
import { inputsOf, type TypedMetric } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';

// Metrics that are built on one another can double in size at each step.
const MAX_MEASURES = 200;

const sizes = new WeakMap<TypedMetric, number>();

/** Its own SQL, without that of the metrics under it. */
export function expressionsOf(metric: TypedMetric): Expression[] {
  const own = [...metric.filters, ...inputsOf(metric).flatMap(({ filters }) => filters)];
  if (metric.kind === 'simple') own.push(metric.measure.aggregate.value);
  if (metric.kind === 'derived') own.push(metric.expression);
  if (metric.kind === 'conversion')
    own.push(...metric.matches.flatMap(({ base, conversion }) => [base, conversion]));
  return own;
}

/** The metrics directly under it, those that its SQL tests included. */
export function partsOfMetric(metric: TypedMetric): TypedMetric[] {
  const tested = expressionsOf(metric)
    .flatMap(({ references }) => [...references.values()])
    .flatMap((reference) => ('metric' in reference ? reference.metric : []));
  return [...inputsOf(metric).map((input) => input.metric), ...tested];
}

function sizeOf(metric: TypedMetric): number {
  const size =
    sizes.get(metric) ??
    partsOfMetric(metric).reduce((sum, part) => sum + sizeOf(part), metric.kind === 'simple' ? 1 : 0);
  sizes.set(metric, size);
  return size;
}

/** Throws `ModelError` if it is too large to compile. */
export function checkMetric(metric: TypedMetric): TypedMetric {
  if (sizeOf(metric) > MAX_MEASURES) throw new ModelError(`it is built on over ${MAX_MEASURES} aggregates`);
  return metric;
}
