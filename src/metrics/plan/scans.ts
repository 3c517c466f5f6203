// Decides which leaves are worked out in one pass over their rows.
import type { Dataset } from '../../semantic/typed/dataset.js';
import type { Expression } from '../../semantic/typed/expression.js';
import type { Measure, Offset } from '../../semantic/typed/metric.js';
import { isGrain, METRIC_TIME } from '../../semantic/typed/time.js';
import { isToMany } from '../names/paths.js';
import { Rows } from '../rows/rows.js';
import { keepsPeriods } from '../time/grains.js';
import { conjuncts } from './conjuncts.js';
import { type Context, idOf, type Question } from './context.js';
import type { Leaf } from './leaves.js';

export interface Scan {
  /** They are alike in all but their aggregates and filters. */
  readonly leaves: Leaf[];
  readonly lead: Leaf;
  /** Whose rows are read. */
  readonly measure: Measure;
  /** Empty where the leaves' own offsets are applied to the totals. */
  readonly offsets: readonly Offset[];
}

export const filtersOf = ({ filters, metric, conversion }: Leaf): Expression[] => [
  ...filters,
  ...(conversion?.base ?? metric).filters.flatMap(conjuncts),
];

export function scansOf(context: Context, question: Question, leaves: readonly Leaf[]): Scan[] {
  const scans = new Map<string, Scan>();
  for (const leaf of leaves) {
    const { metric, cumulative, conversion } = leaf;
    const { measure } = conversion?.base ?? metric;
    const { dataset, aggregate, snapshot, time } = measure;
    const isPlain = !cumulative && !conversion && !snapshot && !metric.joinToTimeSpine;
    const offsets = isPlain && movesTotals(context, question, leaf) ? [] : leaf.offsets;
    const own = filtersOf(leaf).filter((filter) => !question.where.includes(filter));
    const isNear = (expression: Expression): boolean => staysNear(context, expression, dataset, dataset);
    const canBeConditional =
      isPlain && offsets.length === 0 && aggregate.kind !== 'call' && own.every(isNear);
    const key = JSON.stringify([
      [dataset, time?.dimension, conversion, snapshot].map(idOf),
      time?.path?.map(idOf),
      offsets,
      cumulative && [cumulative.window, cumulative.grainToDate, cumulative.periodAggregate],
      metric.joinToTimeSpine,
      canBeConditional || own.map(idOf),
      leaves.length > 1 && !isNear(aggregate.value) && idOf(aggregate),
    ]);
    const scan = scans.get(key) ?? { leaves: [], lead: leaf, measure, offsets };
    scans.set(key, scan);
    scan.leaves.push(leaf);
  }
  return [...scans.values()];
}

/** The joins that it needs neither repeat nor drop rows, so other leaves lose nothing by them. */
function staysNear(context: Context, { references }: Expression, at: Dataset, root: Dataset): boolean {
  return [...references.values()].every((reference) => {
    if (reference.kind === 'column' || reference.kind === 'per-row') return reference.dataset === at;
    if (reference.kind !== 'dimension' || reference.name === METRIC_TIME) return false;
    const { dimension, path } = context.names.dimension(reference.name, root);
    return (
      !path.some((join) => isToMany(join) || join.filter) &&
      staysNear(context, dimension.value, dimension.dataset, root)
    );
  });
}

/** The offset takes whole groups to whole groups, so the leaf can share the pass of one that has none. */
function movesTotals(context: Context, { groups, range }: Question, leaf: Leaf): boolean {
  const { offsets, metric } = leaf;
  if (offsets.length === 0 || range) return false;
  const rows = new Rows(context, metric.measure.dataset, metric.measure.time);
  const times = groups.filter((group) => rows.isOwnTime(group));
  const keepsGroups = (offset: Offset): boolean =>
    offset.kind !== 'to-grain' &&
    isGrain(offset.span.grain) &&
    times.every(({ grain, part }) => !part && grain && isGrain(grain) && keepsPeriods(offset.span, grain));
  const namesTime = ({ references }: Expression): boolean =>
    [...references.values()].some((reference) => reference.kind === 'dimension' && rows.isOwnTime(reference));
  return times.length > 0 && offsets.every(keepsGroups) && !filtersOf(leaf).some(namesTime);
}
