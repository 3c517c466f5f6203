import type { Grain } from '../../semantic/typed/time.js';
import { invalid } from '../refusal.js';
import type { CompiledMetrics, TimeRange } from '../request.js';
import { DAY, type LocalTime, nextStart, readTime, startOf, writeTime } from './local-time.js';
import type { TimeZone } from './time-zone.js';

/** From `start` up to, but not including, `before`. Null is open. */
export interface Range {
  readonly start: LocalTime | null;
  readonly before: LocalTime | null;
}

/** An end that is a date takes in all of that day. */
export function readRange(written: TimeRange | null | undefined, zone: TimeZone): Range | null {
  const [start, end] = (['start', 'end'] as const).map((key) => {
    const text = written?.[key] ?? null;
    const read = text === null ? null : readTime(text, zone);
    if (text !== null && !read)
      throw invalid(`time_range.${key} is not a time. Write it as 2025-01-31 or 2025-01-31T10:00:00.`);
    return read;
  });
  if (!start && !end) return null;
  const before = end ? nextStart(end.time, end.grain) : null;
  if (start && before !== null && before <= start.time)
    throw invalid('time_range ends before it starts. Swap start and end.');
  return { start: start?.time ?? null, before };
}

export const widened = ({ start, before }: Range, grain: Grain): Range => ({
  start: start === null ? null : startOf(start, grain),
  before: before === null ? null : nextStart(before - 1n, grain),
});

export function writeRange({ start, before }: Range): CompiledMetrics['timeRange'] {
  const write = (time: LocalTime): string => writeTime(time).replace(' ', 'T');
  return {
    start: start === null ? null : write(start),
    end: before === null ? null : write(before - (before % DAY === 0n ? DAY : 1n)),
  };
}
