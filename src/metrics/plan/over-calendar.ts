// Joins rows to the days of a calendar that read them: a cumulative metric's windows, and offsets by the day.
import type { CumulativeMetric, Offset } from '../../semantic/typed/metric.js';
import { type Grain, isGrain, type Span } from '../../semantic/typed/time.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { condense, type Flow, keyOf } from '../rows/flow.js';
import { calendar, spineFor } from '../time/calendar.js';
import { back, coarsest, finest } from '../time/grains.js';
import { startOf } from '../time/local-time.js';
import type { Moment } from '../time/times.js';
import { allOf, anyOf, call, equal, item, scalar, select } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Context } from './context.js';
import { standardGrain } from './offsets.js';
import type { Timeline } from './timeline.js';

export interface Reading {
  readonly name: string;
  readonly timeline: Timeline;
  /** The outermost first. */
  readonly offsets: readonly Offset[];
  readonly cumulative: CumulativeMetric | null;
}

/** The key that holds each row's time, at the calendar's grain. */
export const READ_AT = 't';

const spanOf = (offset: Offset): Span =>
  offset.kind === 'to-grain' ? { count: 1, grain: offset.grain } : offset.span;

function spansOf({ offsets, cumulative }: Reading): Span[] {
  const toDate = cumulative?.grainToDate ? { count: 1, grain: cumulative.grainToDate } : [];
  return [...offsets.map(spanOf), cumulative?.window ?? toDate].flat();
}

/** The grain of the calendar. */
export function stepOf(context: Context, reading: Reading): Grain {
  const { name, timeline, cumulative } = reading;
  const { ownGrain, finestNamed } = timeline;
  const units = spansOf(reading).map(({ grain }) => standardGrain(grain, name));
  if (cumulative && ownGrain && spineFor(context, ownGrain)) return ownGrain;
  return coarsest([finest(['day', finestNamed, ...units]), ownGrain]) as Grain;
}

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
  const each = steps.use(events.step);
  const present = steps.add(
    'times',
    select({ items: [item(each.column(READ_AT), 't')], from: each.item, distinct: true }),
  );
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
  const where = [
    binary('>=', day.value, end('min')),
    ...(range ? times.within(day, range) : []),
    ...chosenDays(context, day, reading, step),
  ];
  if (!isAllTime) where.push(binary('<=', day.value, last()));
  const [from, to] = timesRead(context, day, reading, step);
  const items = [item(day.value, 't'), item(to, 'hi'), ...(from ? [item(from, 'lo')] : [])];
  // Distinct only so that no engine works the window out again for each pair.
  const windows = steps.next('windows', select({ items, from: days.item, where, distinct: true }));

  if (!cumulative) {
    events.source.join('inner', windows, equal(windows.column('hi'), keyOf(events, READ_AT)));
    return { ...events, clock: { value: windows.column('t'), startOf: step } };
  }
  // Only the distinct times are compared with each window. The rows then follow by equality.
  const read = steps.use(present);
  const inside = [binary('<=', read.column('t'), windows.column('hi'))];
  if (from) inside.push(binary('>=', read.column('t'), windows.column('lo')));
  const pairs = steps.next(
    'pairs',
    select({
      items: [item(windows.column('t'), 't'), item(read.column('t'), 'read_at')],
      from: new Source(windows).join('inner', read, allOf(inside)).from,
      distinct: true,
    }),
  );
  events.source.join('inner', pairs, equal(pairs.column('read_at'), keyOf(events, READ_AT)));
  return { ...events, clock: { value: pairs.column('t'), startOf: step } };
}

/** The first and the last time that a day reads. There is no first for all time, or where it reads only one. */
function timesRead(
  { times }: Context,
  day: Moment,
  { offsets, cumulative, name }: Reading,
  step: Grain,
): [Expr | null, Expr] {
  const start = (moment: Moment, grain: string): Moment => {
    const standard = standardGrain(grain, name);
    return { value: times.truncate(moment, standard), startOf: standard };
  };
  const read = offsets.reduce(
    (moment, offset) =>
      offset.kind === 'to-grain' ? start(moment, offset.grain) : times.add(moment, back(offset.span)),
    day,
  );
  const last = times.truncate(read, step);
  if (cumulative?.grainToDate) return [times.truncate(start(read, cumulative.grainToDate), step), last];
  if (!cumulative?.window) return [null, last];
  const spans = [back(cumulative.window), { count: 1, grain: step }];
  // A window that ends with a month must begin with one, however long they are.
  if (cumulative.periodAggregate === 'end') spans.reverse();
  return [
    times.truncate(
      spans.reduce((moment, span) => times.add(moment, span), read),
      step,
    ),
    last,
  ];
}

/** Whether only the last day of each period is read. */
export const readsEnds = ({ cumulative, timeline }: Reading): boolean =>
  cumulative?.periodAggregate === 'end' &&
  [...timeline.groups.values()].every(({ grain, part }) => !part && (!grain || isGrain(grain)));

/** Where one day stands for a period, the condition that picks it. */
function chosenDays({ times }: Context, day: Moment, reading: Reading, step: Grain): Expr[] {
  const { timeline, cumulative, offsets, name } = reading;
  const groups = [...timeline.groups.values()];
  if (hasGroupAt(timeline, step)) return [];
  const begins = (moment: Moment): Expr[] =>
    groups.map((group) =>
      equal(
        times.comparable(times.truncate(moment, timeline.grainOf(group))),
        times.comparable(moment.value),
      ),
    );
  if (readsEnds(reading)) {
    const before = timeline.question.range?.before ?? null;
    const lastOfRange =
      before === null ? [] : [equal(times.comparable(day.value), times.literal(startOf(before - 1n, step)))];
    return [anyOf([...begins(times.add(day, { count: 1, grain: step })), ...lastOfRange])];
  }
  if (cumulative || !offsets.some(({ kind }) => kind === 'to-grain')) return [];
  if (groups.some(({ grain, part }) => part || (grain && !isGrain(grain))))
    throw unsupported(
      `The metric ${name} is read at the start of a period, so it cannot be grouped by a date part or a custom grain alone.`,
    );
  return [anyOf(begins(day))];
}

export const hasGroupAt = (timeline: Timeline, step: Grain): boolean =>
  [...timeline.groups.values()].some(
    (group) => !group.part && (!group.grain || isGrain(group.grain)) && timeline.grainOf(group) === step,
  );
