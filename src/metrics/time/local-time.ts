// Times on the clocks of the request's zone, as microseconds since 1970.
import type { Grain, Span } from '../../semantic/typed/time.js';
import { intervalOf } from './grains.js';
import type { TimeZone } from './time-zone.js';

export type LocalTime = bigint;

const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;

const MICROSECONDS: Partial<Record<Grain, bigint>> = {
  nanosecond: 1n,
  microsecond: 1n,
  millisecond: 1000n,
  second: SECOND,
  minute: 60n * SECOND,
  hour: 3600n * SECOND,
  day: DAY,
  week: 7n * DAY,
};

const A_MONDAY = 4n * DAY;

const remainder = (time: bigint, length: bigint): bigint => ((time % length) + length) % length;
const dateOf = (time: LocalTime): Date => new Date(Number((time - remainder(time, 1000n)) / 1000n));
const dayAt = (year: number, month: number, day: number): LocalTime =>
  BigInt(new Date(0).setUTCFullYear(year, month, day)) * 1000n;

export const EARLIEST = dayAt(1, 0, 1);
export const LATEST = dayAt(10_000, 0, 1) - 1n;

export function startOf(time: LocalTime, grain: Grain): LocalTime {
  const length = MICROSECONDS[grain];
  if (length) return time - remainder(time - A_MONDAY, length);
  const date = dateOf(time);
  const month = date.getUTCMonth();
  return dayAt(date.getUTCFullYear(), month - (month % intervalOf({ count: 1, grain }).count), 1);
}

export function plus(time: LocalTime, span: Span): LocalTime {
  const length = MICROSECONDS[span.grain as Grain];
  if (length) return time + BigInt(span.count) * length;
  const date = dateOf(time);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + intervalOf(span).count];
  const lastDay = dateOf(dayAt(year, month + 1, 0)).getUTCDate();
  return dayAt(year, month, Math.min(date.getUTCDate(), lastDay)) + remainder(time, DAY);
}

export const nextStart = (time: LocalTime, grain: Grain): LocalTime =>
  plus(startOf(time, grain), { count: 1, grain });

/** `2020-01-31`, or `2020-01-31 10:00:00` with any fraction. */
export function writeTime(time: LocalTime): string {
  const [day = '', clock = ''] = dateOf(time).toISOString().split(/[T.]/);
  if (remainder(time, DAY) === 0n) return day;
  const fraction = remainder(time, SECOND);
  return `${day} ${clock}${fraction === 0n ? '' : `.${String(fraction).padStart(6, '0')}`}`;
}

const WRITTEN =
  /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?)?)?$/i;

/** With the grain that the text goes down to. Null if it is not an ISO 8601 time. */
export function readTime(text: string, zone: TimeZone): { time: LocalTime; grain: Grain } | null {
  const [, year, month, day, hour, minute = '0', second = '0', fraction = '', offset] =
    WRITTEN.exec(text.trim()) ?? [];
  if (!year) return null;
  const date = dayAt(Number(year), Number(month ?? 1) - 1, Number(day ?? 1));
  if (dateOf(date).getUTCMonth() !== Number(month ?? 1) - 1 || date < EARLIEST) return null;
  if (!hour) return { time: date, grain: day ? 'day' : month ? 'month' : 'year' };
  if (Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59) return null;
  const seconds = Number(hour) * 3600 + Number(minute) * 60 + Number(second);
  const time = date + BigInt(seconds) * SECOND + BigInt(fraction.padEnd(6, '0').slice(0, 6));
  return { time: offset ? onClocksOf(zone, time, offset) : time, grain: 'microsecond' };
}

function onClocksOf(zone: TimeZone, time: LocalTime, offset: string): LocalTime {
  const digits = offset.replace(/\D/g, '');
  const ahead = Number(digits.slice(0, 2)) * 3600 + Number(digits.slice(2)) * 60;
  const instant = time - BigInt(offset.startsWith('-') ? -ahead : ahead) * SECOND;
  return instant + BigInt(zone.offsetAt(Number(instant / SECOND))) * SECOND;
}
