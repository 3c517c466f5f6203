import type { Grain } from '../../semantic/typed/time.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { condense, type Flow, keyOf, project } from '../rows/flow.js';
import { calendar, spineFor } from '../time/calendar.js';
import { intervalOf } from '../time/grains.js';
import { EARLIEST, LATEST } from '../time/local-time.js';
import type { Moment } from '../time/times.js';
import { allOf, call, equal, item, scalar, select } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Context } from './context.js';
import { chosenDays, hasGroupAt, type Reading, spansOf, timesRead } from './reading.js';

/** The key that holds each row's time, at the calendar's grain. */
export const READ_AT = 't';

/** Beyond this, a request for a few days would throw most of the repeated rows away. */
const SHORT_WINDOW_DAYS = 31;

/** `clock` is the calendar's time. A row comes once for each day that reads it. */
export function overCalendar(
  context: Context,
  flow: Flow,
  reading: Reading,
  step: Grain,
): Flow & { clock: Moment } {
  const { steps, times } = context;
  const { timeline, cumulative } = reading;
  const events = condense(context, 'events', flow);
  const repeated = overShortWindow(context, events, reading, step);
  if (repeated) return repeated;
  const isOnePerTime = flow.keys.size === 1 && flow.tallies.every(({ early }) => typeof early === 'function');
  const present = isOnePerTime ? events.step : distinctTimes(context, events.step);
  const end = (name: 'min' | 'max'): Expr => {
    const use = steps.use(present);
    return scalar({ items: [item(call(name, use.column('t')), 't')], from: use.item });
  };
  const isAllTime = cumulative !== null && !cumulative.window && !cumulative.grainToDate;
  const last = (): Expr => {
    const later = spansOf(reading).reduce<Moment>((moment, span) => times.add(moment, span), {
      value: end('max'),
    });
    const grain = timeline.finestGroup ?? step;
    const next = times.add(
      { value: times.truncate(isAllTime ? later : times.add(later, { count: 3, grain: 'day' }), grain) },
      { count: 1, grain },
    );
    return times.truncate(times.add(next, { count: -1, grain: step }), step);
  };
  const { range } = timeline.question;
  const days = steps.use(calendar(context, step, range, { first: () => end('min'), last }));
  const day: Moment = { value: days.column('t'), startOf: step };
  const where = [...(range ? times.within(day, range) : []), ...chosenDays(context, day, reading, step)];
  // Days that can read nothing are cut early, unless the calendar was made to fit.
  if (range || spineFor(context, step))
    where.push(binary('>=', day.value, end('min')), ...(isAllTime ? [] : [binary('<=', day.value, last())]));
  const [from, to] = timesRead(context, day, reading, step);
  const items = [item(day.value, 't'), item(to, 'hi'), ...(from ? [item(from, 'lo')] : [])];
  // Distinct only so that no engine works the window out again for each pair.
  const windows = steps.next('windows', select({ items, from: days.item, where, distinct: true }));

  const reads = (time: Expr): Expr => {
    if (!cumulative) return equal(time, windows.column('hi'));
    const upTo = binary('<=', time, windows.column('hi'));
    return from ? allOf([upTo, binary('>=', time, windows.column('lo'))]) : upTo;
  };
  if (!cumulative || isOnePerTime) {
    events.source.join('inner', windows, reads(keyOf(events, READ_AT)));
    return { ...events, clock: { value: windows.column('t'), startOf: step } };
  }
  // Only the distinct times are compared with each window. The rows then follow by equality.
  const read = steps.use(present);
  const pairs = steps.next(
    'pairs',
    select({
      items: [item(windows.column('t'), 't'), item(read.column('t'), 'read_at')],
      from: new Source(windows).join('inner', read, reads(read.column('t'))).from,
      distinct: true,
    }),
  );
  events.source.join('inner', pairs, equal(pairs.column('read_at'), keyOf(events, READ_AT)));
  return { ...events, clock: { value: pairs.column('t'), startOf: step } };
}

/** Each row is repeated for the days that read it. PostgreSQL would otherwise compare every day with every other. */
function overShortWindow(
  context: Context,
  events: Flow,
  { cumulative, offsets, timeline }: Reading,
  step: Grain,
): (Flow & { clock: Moment }) | null {
  const { forms, steps, times } = context;
  const { daysFrom } = forms.answers;
  if (!daysFrom || !cumulative?.window || cumulative.grainToDate || offsets.length > 0 || step !== 'day')
    return null;
  const { count, unit } = intervalOf(cumulative.window);
  if (unit !== 'day' || count < 1 || count > SHORT_WINDOW_DAYS || !hasGroupAt(timeline, step)) return null;
  const keys = new Map(events.keys).set(READ_AT, forms.apply(daysFrom(count), keyOf(events, READ_AT)));
  const days = project(context, 'windows', { ...events, keys });
  const clock = { value: keyOf(days, READ_AT), startOf: step };
  // A time that is NULL or infinite is in no window. Tested any earlier, this would be tested for every row.
  days.source.where.push(...times.within(clock, { start: EARLIEST, before: LATEST }));
  if (spineFor(context, step)) {
    const spine = steps.use(calendar(context, step, null, null));
    days.source.join('inner', spine, equal(spine.column('t'), clock.value));
  }
  return { ...days, clock };
}

function distinctTimes({ steps }: Context, events: string): string {
  const { item: from, column } = steps.use(events);
  return steps.add('times', select({ items: [item(column(READ_AT), 't')], from, distinct: true }));
}
