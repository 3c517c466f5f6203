// What is done to the totals of a scan: filling in the periods that have none, and reducing days to periods.

import type { Expression, Reference } from '../../semantic/typed/expression.js';
import type { CumulativeMetric } from '../../semantic/typed/metric.js';
import { type Grain, isGrain } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { isSameReach } from '../names/names.js';
import { plainField } from '../rows/fields.js';
import { itemsOf, type Keys, keyOf, only } from '../rows/flow.js';
import type { Rows } from '../rows/rows.js';
import { calendar, type Extent } from '../time/calendar.js';
import { finest } from '../time/grains.js';
import {
  allOf,
  anyOf,
  ascending,
  call,
  descending,
  equal,
  isNotNull,
  item,
  NULL,
  ONE,
  over,
  scalar,
  select,
} from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import { type Context, groupKey } from './context.js';
import type { Timeline } from './timeline.js';

/** A row for each group. */
export interface Totals {
  readonly source: Source;
  readonly keys: Keys;
  readonly columns: ReadonlyMap<string, Expr>;
}

/** The key of a cumulative metric's output day, until days are reduced to periods. */
export const DAY_KEY = 'on_day';

export function totalsIn(
  { steps }: Context,
  step: string,
  keys: Iterable<string>,
  columns: Iterable<string>,
): Totals {
  const use = steps.use(step);
  const named = (names: Iterable<string>): Keys =>
    new Map(Array.from(names, (name) => [name, use.column(name)]));
  return { source: new Source(use), keys: named(keys), columns: named(columns) };
}

/** Adds a row for each period that has none. `step` is that of `DAY_KEY`, and `filters` are those from above the metric. */
export function fillPeriods(
  rows: Rows,
  totals: Totals,
  timeline: Timeline,
  step: Grain | null,
  filters: readonly Expression[],
): Totals {
  const { context } = rows;
  const { steps } = context;
  const grain = finest([step, timeline.finestNamed]) as Grain;
  const days = new Source(
    steps.use(
      calendar(context, grain, timeline.question.range, extentOf(context, totals, timeline, step, grain)),
    ),
  );
  const clock = { value: days.first.column('t'), startOf: grain };
  const own = timeline.readOn(days, clock, timeline.filters, () => plainField(NULL));
  if (step) own.set(DAY_KEY, context.times.truncate(clock, step));
  const periods = steps.next(
    'periods',
    select({ items: itemsOf(own), from: days.from, where: days.where, distinct: true }),
  );

  const names = [...own.keys()];
  const source = new Source(periods).join(
    'left',
    totals.source.first,
    allOf(names.map((key) => equal(periods.column(key), keyOf(totals, key)))),
  );
  const keys = new Map(
    Array.from(totals.keys, ([key, expr]) => [key, own.has(key) ? periods.column(key) : expr]),
  );
  const keyNamed = (reference: Reference): Expr | undefined => {
    if (reference.kind !== 'dimension') return undefined;
    const position = timeline.question.groups.findIndex(
      (group) =>
        (reference.grain === null || group.grain === reference.grain) &&
        group.part === reference.part &&
        isSameReach(rows.reach(group), rows.reach(reference)),
    );
    return keys.get(groupKey(position));
  };
  const hasRows = isNotNull(keyOf(totals, names[0] as string));
  for (const filter of filters)
    if (!timeline.filters.includes(filter) && [...filter.references.values()].every(keyNamed))
      source.where.push(
        anyOf([hasRows, rows.condition(filter, (reference) => plainField(keyNamed(reference) ?? NULL))]),
      );
  return { source, keys, columns: totals.columns };
}

function extentOf(
  { times }: Context,
  totals: Totals,
  timeline: Timeline,
  step: Grain | null,
  unit: Grain,
): Extent | null {
  const periods = [...timeline.groups].filter(([, { grain, part }]) => !part && (!grain || isGrain(grain)));
  const grain = step ?? finest(periods.map(([, group]) => timeline.grainOf(group)));
  const key = step ? DAY_KEY : periods.find(([, group]) => timeline.grainOf(group) === grain)?.[0];
  if (!grain || !key) return null;
  const end = (name: string): Expr =>
    scalar({ items: [item(call(name, keyOf(totals, key)), 't')], from: totals.source.from });
  return {
    first: () => end('min'),
    last: () =>
      times.add(times.add({ value: end('max') }, { count: 1, grain }), { count: -1, grain: unit }).value,
  };
}

export function reduceDays(
  context: Context,
  totals: Totals,
  how: CumulativeMetric['periodAggregate'],
): Totals {
  const { steps, forms } = context;
  const { from, where } = totals.source;
  const keys = only(
    totals.keys,
    [...totals.keys.keys()].filter((key) => key !== DAY_KEY),
  );
  if (how === 'average') {
    const averages = Array.from(totals.columns, ([name, value]) =>
      item(forms.apply(forms.answers.average, value), name),
    );
    const step = steps.add(
      'averages',
      select({ items: [...itemsOf(keys), ...averages], from, where, groups: keys.size }),
    );
    return totalsIn(context, step, keys.keys(), totals.columns.keys());
  }
  const order = (how === 'first' ? ascending : descending)(keyOf(totals, DAY_KEY));
  const place = item(over(call('row_number'), [...keys.values()], [order]), 'place');
  const step = steps.add(
    'days',
    select({ items: [...itemsOf(keys), ...itemsOf(totals.columns), place], from, where }),
  );
  const reduced = totalsIn(context, step, keys.keys(), totals.columns.keys());
  reduced.source.where.push(equal(reduced.source.first.column('place'), ONE));
  return reduced;
}
