import { writesSpec } from '../../sql/dialects/index.js';
import { type ColumnSpec, UnfitValue } from './column-spec.js';

const CLOCK = String.raw`(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,12}))?)?`;
const TIME = new RegExp(`^${CLOCK}$`);
const MOMENT = new RegExp(String.raw`^(\d{4}-\d\d-\d\d)(?:[T ]${CLOCK} ?(Z|[+-]\d\d(?::?\d\d)?)?)?$`, 'i');
const MICROSECOND_DIGITS = 6;

interface Moment {
  readonly date: string;
  readonly clock: string;
  /** With its point, or empty. */
  readonly fraction: string;
  readonly zone: string | undefined;
}

function clockOf([hour = '00', minute = '00', second = '00']: readonly (string | undefined)[]): string {
  if (Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59)
    throw new UnfitValue('is not a time of day');
  return `${hour}:${minute}:${second}`;
}

function fractionOf(written: string | undefined, { type }: ColumnSpec): string {
  const digits = written?.replace(/0+$/, '') ?? '';
  const kept = type.precision ?? MICROSECOND_DIGITS;
  if (digits.length > kept)
    throw new UnfitValue(`would be rounded: ${type.name} keeps ${kept} digits of a second`);
  return digits ? `.${digits}` : '';
}

function parseMoment(value: unknown, column: ColumnSpec, example: string): Moment {
  const parts = typeof value === 'string' ? MOMENT.exec(value.trim()) : null;
  if (!parts) throw new UnfitValue(`must be written as in ${example}`);
  const date = parts[1] ?? '';
  const midnight = new Date(`${date}T00:00:00Z`);
  if (Number.isNaN(midnight.getTime()) || !midnight.toISOString().startsWith(date) || date < '0001')
    throw new UnfitValue('is not a date in the calendar');
  return { date, clock: clockOf(parts.slice(2, 5)), fraction: fractionOf(parts[5], column), zone: parts[6] };
}

export function toDate(value: unknown, column: ColumnSpec): string {
  const { date, clock, fraction, zone } = parseMoment(value, column, '2026-03-01');
  if (clock !== '00:00:00' || fraction || zone)
    throw new UnfitValue('is a date, and would lose its time or zone');
  return date;
}

export function toTime(value: unknown, column: ColumnSpec): string {
  const parts = typeof value === 'string' ? TIME.exec(value.trim()) : null;
  if (!parts) throw new UnfitValue('must be written as in 14:30:00');
  return clockOf(parts.slice(1, 4)) + fractionOf(parts[4], column);
}

export function toTimestamp(value: unknown, column: ColumnSpec): string {
  const { date, clock, fraction, zone } = parseMoment(value, column, '2026-03-01T14:30:00');
  if (zone) throw new UnfitValue(`would lose its zone: ${column.type.name} keeps none`);
  return `${date}T${clock}${fraction}`;
}

/** In UTC. */
export function toInstant(value: unknown, column: ColumnSpec): string {
  const { date, clock, fraction, zone } = parseMoment(value, column, '2026-03-01T14:30:00Z');
  if (!zone) throw new UnfitValue('needs a zone, such as Z or +02:00');
  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  const offset = `${zone.startsWith('-') ? '-' : '+'}${digits.slice(0, 2)}:${digits.slice(2)}`;
  const instant = new Date(`${date}T${clock}${offset}`);
  const year = instant.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new UnfitValue('is not an instant from the year 1 to 9999');
  const utc = instant.toISOString().slice(0, 19);
  const range = writesSpec(column.dialect).instantRange;
  if (range && (utc < range.from || utc > range.to))
    throw new UnfitValue(`must be from ${range.from}Z to ${range.to}Z`);
  return `${utc}${fraction}Z`;
}
