// The rows of a scan, with the request's groups as their keys and its filters applied.
import type { Expression, Reference } from '../../semantic/typed/expression.js';
import type { Grain } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { type Field, plainField } from '../rows/fields.js';
import { type Flow, type Keys, keyOf } from '../rows/flow.js';
import type { Rows } from '../rows/rows.js';
import { isNotNull } from '../tree/nodes.js';
import { moveRows, movesRows, needsTime, rangeRead } from './offsets.js';
import { overCalendar, READ_AT } from './over-calendar.js';
import { hasGroupAt, type Reading, readsEnds, stepOf } from './reading.js';
import type { Scan } from './scans.js';
import type { Timeline } from './timeline.js';
import { DAY_KEY } from './totals.js';

export interface TimedRows {
  readonly keys: Keys;
  /** The grain of `DAY_KEY`, if there is one. */
  readonly dayGrain: Grain | null;
  /** Gives the rows their output time, once each counts as often as it should. */
  spread(flow: Flow): Flow;
}

export function timedRows(rows: Rows, timeline: Timeline, { lead, offsets }: Scan): TimedRows {
  const { context, source } = rows;
  const { name } = lead.cumulative ?? lead.metric;
  const { range } = timeline.question;
  const keys = new Map(Array.from(timeline.otherGroups, ([key, group]) => [key, rows.group(group).value()]));
  source.where.push(...timeline.otherFilters.map((filter) => rows.condition(filter)));
  if (lead.cumulative?.periodAggregate === 'end' || offsets.some(({ kind }) => kind === 'rows'))
    refuseOtherTimes(rows, timeline, name);
  const cumulative = windowOf(lead.cumulative, timeline);
  const isMoved = movesRows(offsets, timeline, name) && !cumulative;
  if (isMoved && timeline.groups.size === 0 && !timeline.isNarrowed)
    return { keys, dayGrain: null, spread: (flow) => flow };

  const own = rows.ownTime();
  const stored = rows.moment(own);
  const read = offsets.length > 0 || cumulative ? rangeRead(range, offsets, cumulative) : null;
  if (read) source.where.push(...context.times.within(stored, read));
  else if (offsets.length > 0) source.where.push(isNotNull(stored.value));
  const time = moveRows(
    rows,
    stored,
    offsets.filter(({ kind }) => isMoved || kind === 'rows'),
  );
  const filters = [...timeline.filters, ...timeline.mixedFilters];
  if (isMoved) {
    const groups = timeline.readOn(source, time, filters, (reference) => rows.field(reference));
    return { keys: new Map([...keys, ...groups]), dayGrain: null, spread: (flow) => flow };
  }

  const reading: Reading = {
    name,
    timeline,
    cumulative,
    offsets: offsets.filter(({ kind }) => kind !== 'rows'),
  };
  // MetricFlow cuts the days that are read by the range too, and so loses the first rows. Either answer would
  // be wrong to someone, where a filter has only one.
  if (cumulative && reading.offsets.length > 0 && (range?.start ?? null) !== null)
    throw unsupported(
      `The metric ${name} is cumulative and is read at an offset, so it takes no start in time_range. Choose the days in where instead: metric_time__day >= '2025-01-01'.`,
    );
  const step = stepOf(context, reading);
  keys.set(READ_AT, context.times.truncate(time, step));
  const carried = carry(rows, timeline, keys);
  const repeats = rows.places.some(({ repeatedBy }) => repeatedBy);
  if (rows.place(own.path).repeatedBy || (repeats && carried.size > 0))
    throw unsupported(
      `The metric ${name} reads other times than its output's, and cannot do so across a join that repeats rows.`,
    );
  const keepsDays = cumulative !== null && !hasGroupAt(timeline, step) && !readsEnds(reading);
  return {
    keys,
    dayGrain: keepsDays ? step : null,
    spread(flow) {
      const { clock, ...joined } = overCalendar(context, flow, reading, step);
      const groups = timeline.readOn(joined.source, clock, filters, (reference) =>
        (carried.get(reference) as Carried)(joined),
      );
      if (keepsDays) groups.set(DAY_KEY, clock.value);
      return { ...joined, keys: new Map([...joined.keys, ...groups]) };
    },
  };
}

/** Cube rolls and shifts along whichever time a query has. Here only the measure's own is moved. */
function refuseOtherTimes(rows: Rows, { otherGroups }: Timeline, name: string): void {
  const other = [...otherGroups.values()].find((group) => rows.reach(group).dimension.kind === 'time');
  if (other)
    throw unsupported(
      `The metric ${name} rolls or shifts along its own time, so it cannot be grouped by ${other.name}. Group by metric_time.`,
    );
}

/** Null for all time with no time asked for, which is a plain total. */
function windowOf(metric: Reading['cumulative'], timeline: Timeline): Reading['cumulative'] {
  if (!metric || timeline.groups.size > 0) return metric;
  if (metric.periodAggregate === 'end' && (timeline.question.range?.before ?? null) !== null) return metric;
  if (metric.window || metric.grainToDate || timeline.isNarrowed)
    throw needsTime(metric.name, 'has a value for each day');
  return null;
}

type Carried = (flow: Flow) => Field;

/** A filter on both the output's time and a row's own values needs those values carried to it. */
function carry(rows: Rows, timeline: Timeline, keys: Map<string, Expr>): Map<Reference, Carried> {
  const carried = new Map<Reference, Carried>();
  for (const reference of timeline.mixedFilters.flatMap((filter: Expression) => [
    ...filter.references.values(),
  ])) {
    if (timeline.isOwn(reference)) continue;
    const key = `c${keys.size}`;
    const field = rows.field(reference);
    keys.set(key, field.value());
    carried.set(reference, (flow) => {
      const value = keyOf(flow, key);
      return field.time
        ? { value: () => value, time: { moment: { value }, grain: field.time.grain } }
        : plainField(value);
    });
  }
  return carried;
}
