import type { Expression } from '../../semantic/typed/expression.js';
import type { SimpleMetric } from '../../semantic/typed/metric.js';
import type { Rows } from '../rows/rows.js';

/** `filters` are the model's. The caller's own `where` compares what the caller sees, as in any query. */
export function refuseMasked(
  rows: Rows,
  { name, measure }: SimpleMetric,
  filters: readonly Expression[],
): void {
  const { masks, access } = rows.context.view;
  if (!access.hasColumnRules) return;
  const what = `The metric ${name}`;
  const { kind, value } = measure.aggregate;
  masks.refuse(value, what, kind === 'count' || kind === 'count_distinct');
  for (const filter of filters) {
    masks.refuse(filter, what);
    for (const reference of filter.references.values())
      if (reference.kind === 'dimension') masks.refuse(rows.reach(reference).dimension.value, what);
  }
}
