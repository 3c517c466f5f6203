import type { Expression, Reference } from '../../semantic/typed/expression.js';
import { type Grain, isGrain } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { isSameReach } from '../names/names.js';
import { plainField } from '../rows/fields.js';
import { itemsOf, keyOf } from '../rows/flow.js';
import type { Rows } from '../rows/rows.js';
import { calendar, type Extent } from '../time/calendar.js';
import { finest } from '../time/grains.js';
import { allOf, anyOf, call, equal, isNotNull, item, NULL, scalar, select } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import { type Context, groupKey } from './context.js';
import type { Timeline } from './timeline.js';
import { DAY_KEY, type Totals } from './totals.js';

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
