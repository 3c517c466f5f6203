// What a dimension's name comes to in one SELECT, and conditions on such names.
import {
  copyTree,
  type DimensionName,
  type Expression,
  type Reference,
} from '../../semantic/typed/expression.js';
import { type DatePart, type Grain, isGrain, METRIC_TIME } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { Context } from '../plan/context.js';
import { invalid } from '../refusal.js';
import { compareTimes, type Truncated } from '../time/compare-times.js';
import { customGrain, customPeriod } from '../time/custom-grains.js';
import { coarsest, isFiner } from '../time/grains.js';
import { onLocalClock } from '../time/local-clock.js';
import type { Moment } from '../time/times.js';
import type { Source } from '../tree/source.js';

export interface Field {
  value(): Expr;
  readonly time?: Truncated;
}

export const plainField = (value: Expr): Field => ({ value: () => value });

const GRAIN_OF_PART: Record<DatePart, Grain> = {
  year: 'year',
  quarter: 'quarter',
  month: 'month',
  day: 'day',
  dow: 'day',
  doy: 'day',
};

/** The coarsest grain from which a time's name can be answered. Null for the time itself. */
export function grainNeeded(context: Context, { name, grain, part }: DimensionName): Grain | null {
  if (part) return GRAIN_OF_PART[part];
  if (grain === null && name === METRIC_TIME) return context.defaultGrain;
  return grain === null || isGrain(grain) ? grain : customGrain(context, grain).base;
}

/** `finest` is the dimension's own grain. A custom grain is joined to `source`. */
export function timeField(
  context: Context,
  source: Source,
  moment: Moment,
  name: DimensionName,
  finest: Grain | null,
): Field {
  const { times } = context;
  const needed = grainNeeded(context, name);
  if ((name.grain || name.part) && needed && finest && isFiner(needed, finest))
    throw invalid(
      `${name.name} is kept by the ${finest}, so it cannot be read by the ${needed}. Name a coarser grain.`,
    );
  const { part } = name;
  if (part) return { value: () => times.part(moment, part) };
  const grain = name.grain ?? coarsest([needed, finest]);
  if (grain === null) return { value: () => moment.value, time: { moment, grain } };
  if (isGrain(grain)) return { value: () => times.truncate(moment, grain), time: { moment, grain } };
  const custom = customGrain(context, grain);
  const value = customPeriod(context, source, moment, custom);
  const time = { moment: { value, startOf: custom.base }, grain: custom.base };
  return custom.isTime ? { value: () => value, time } : plainField(value);
}

export function condition(
  context: Context,
  { tree, references }: Expression,
  fieldOf: (reference: Reference) => Field,
): Expr {
  const fields = new Map<Expr, Field | undefined>();
  const fieldAt = (node: Expr): Field | undefined => {
    const reference = node.kind === 'column' && !fields.has(node) && references.get(node);
    if (reference) fields.set(node, fieldOf(reference));
    return fields.get(node);
  };
  const timeAt = (node: Expr): Truncated | undefined => fieldAt(node)?.time;
  const isOnTime = [...references].some(
    ([node, each]) => each.kind === 'dimension' && (each.part || timeAt(node)),
  );
  return copyTree(
    tree,
    (node) =>
      fieldAt(node)?.value() ??
      compareTimes(context.times, node, timeAt) ??
      (isOnTime ? onLocalClock(context, node) : undefined),
  );
}
