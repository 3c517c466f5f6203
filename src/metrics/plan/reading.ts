// Which times each day of a calendar reads.
import type { CumulativeMetric, Offset } from '../../semantic/typed/metric.js';
import { type Grain, isGrain, type Span } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { spineFor } from '../time/calendar.js';
import { back, coarsest, finest } from '../time/grains.js';
import { startOf } from '../time/local-time.js';
import type { Moment } from '../time/times.js';
import { anyOf, equal } from '../tree/nodes.js';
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

const spanOf = (offset: Offset): Span =>
  offset.kind === 'to-grain' ? { count: 1, grain: offset.grain } : offset.span;

export function spansOf({ offsets, cumulative }: Reading): Span[] {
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

/** The first and the last time that a day reads. There is no first for all time, or where it reads only one. */
export function timesRead(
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
export function chosenDays({ times }: Context, day: Moment, reading: Reading, step: Grain): Expr[] {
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
