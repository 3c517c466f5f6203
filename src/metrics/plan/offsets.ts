import type { CumulativeMetric, Offset } from '../../semantic/typed/metric.js';
import { type Grain, isGrain } from '../../semantic/typed/time.js';
import { MetricRefusal, unsupported } from '../refusal.js';
import type { Rows } from '../rows/rows.js';
import { moveByCustomPeriods } from '../time/custom-grains.js';
import { back, intervalOf, isFiner, isWholePeriods, keepsPeriods } from '../time/grains.js';
import { DAY, plus, startOf } from '../time/local-time.js';
import type { Range } from '../time/range.js';
import type { Moment } from '../time/times.js';
import type { Timeline } from './timeline.js';

export const needsTime = (name: string, what: string): MetricRefusal =>
  new MetricRefusal('needs-time', `The metric ${name} ${what}. Add metric_time to group_by.`, [
    'metric_time',
  ]);

export function standardGrain(grain: string, name: string): Grain {
  if (isGrain(grain)) return grain;
  throw unsupported(`The metric ${name} counts in the custom grain ${grain}, which only a plain offset can.`);
}

/**
 * Each row can be moved to its later time. Otherwise each day of a calendar reads an earlier one, which differs
 * where months clamp: several days then read one month's end.
 */
export function movesRows(offsets: readonly Offset[], timeline: Timeline, name: string): boolean {
  const { finestGroup, ownGrain } = timeline;
  return offsets
    .map((offset) => {
      if (offset.kind === 'rows') return true;
      if (!finestGroup && (offset.kind === 'to-grain' || !timeline.isNarrowed))
        throw needsTime(name, 'is read at an earlier time');
      if (offset.kind === 'to-grain') return false;
      const { span } = offset;
      if (!isGrain(span.grain)) return true;
      if (ownGrain && isFiner('day', ownGrain) && !isWholePeriods(span, ownGrain))
        throw unsupported(
          `The metric ${name} is kept by the ${ownGrain}, so it cannot be offset by ${span.count} ${span.grain}.`,
        );
      return intervalOf(span).unit !== 'month' || !finestGroup || keepsPeriods(span, finestGroup);
    })
    .every(Boolean);
}

export function moveRows(rows: Rows, time: Moment, offsets: readonly Offset[]): Moment {
  const { context, source } = rows;
  return offsets.reduceRight((moment, offset) => {
    if (offset.kind === 'to-grain') return moment;
    const { span } = offset;
    return isGrain(span.grain)
      ? context.times.add(moment, span)
      : moveByCustomPeriods(context, source, moment, span);
  }, time);
}

/** Months differ in length by less than this. */
const SLACK = 4n * DAY;

/** It holds every row that the output in `range` reads, and may hold more. */
export function rangeRead(
  range: Range | null,
  offsets: readonly Offset[],
  cumulative: CumulativeMetric | null,
): Range | null {
  if (!range) return null;
  let { start, before } = range;
  const toDate = (grain: string): void => {
    start = start === null || !isGrain(grain) ? null : startOf(start, grain);
  };
  for (const offset of offsets) {
    if (offset.kind === 'to-grain') toDate(offset.grain);
    else if (!isGrain(offset.span.grain)) return null;
    else {
      const slack = intervalOf(offset.span).unit === 'month' ? SLACK : 0n;
      if (start !== null) start = plus(start, back(offset.span)) - slack;
      if (before !== null) before = plus(before, back(offset.span)) + slack;
    }
  }
  if (cumulative?.window && start !== null) start = plus(start, back(cumulative.window)) - SLACK;
  else if (cumulative) toDate(cumulative.grainToDate ?? '');
  return { start, before };
}
