// Dates, timestamps and instants.
import type { Json } from '../common/json.js';
import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { fractionOf, trimFraction } from './time.js';

const SQL_MOMENT = /^(\d{4,})(-\d\d-\d\d)(?: \(BC\))?(?: ([\d:.]+))?/;
const ISO_DAY = String.raw`([+-]\d{6}|\d{4})(-\d\d-\d\d)`;
const CLOCK = String.raw`(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,12}))?)?`;
const ISO_MOMENT = new RegExp(String.raw`^${ISO_DAY}(?:[T ]${CLOCK} ?(Z|[+-]\d\d(?::?\d\d)?)?)?$`, 'i');
const LEADING_DAY = new RegExp(`^${ISO_DAY}`);

/** An engine's date or timestamp as ISO 8601, less any zone. `infinity` stays as it is. */
export function isoMoment(text: string): string {
  const match = SQL_MOMENT.exec(text);
  if (!match) return text;
  const [, digits = '', monthAndDay, time] = match;
  // ISO 8601 has a year zero, which is 1 BC.
  const year = text.includes('BC') ? 1 - Number(digits) : Number(digits);
  const yearText =
    year < 0 || year > 9999
      ? `${year < 0 ? '-' : '+'}${String(Math.abs(year)).padStart(6, '0')}`
      : String(year).padStart(4, '0');
  return `${yearText}${monthAndDay}${time ? `T${trimFraction(time)}` : ''}`;
}

/** A timestamp that is already in UTC, with its `Z`. */
export function isoInstant(text: string): string {
  const moment = isoMoment(text);
  return moment.includes('T') ? `${moment}Z` : moment;
}

/** The inverse of `isoMoment` and `isoInstant`. */
function sqlMoment(value: Json, { dialect }: TypedColumn): string {
  const spaced = String(value)
    .replace(LEADING_DAY, (_, digits: string, monthAndDay: string) => {
      const year = Number(digits);
      return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${monthAndDay}${year > 0 ? '' : ' (BC)'}`;
    })
    .replace('T', ' ');
  return writesSpec(dialect).readsZones ? spaced : spaced.replace('Z', '');
}

interface Moment {
  readonly day: string;
  readonly clock: string;
  /** With its point, or empty. */
  readonly fraction: string;
  readonly zone: string | undefined;
}

function isInCalendar(moment: Date, { dialect }: TypedColumn): boolean {
  const year = moment.getUTCFullYear();
  return writesSpec(dialect).hasEndlessCalendar ? !Number.isNaN(year) : year >= 1 && year <= 9999;
}

function parseMoment(value: unknown, column: TypedColumn, example: string): Moment {
  const parts = typeof value === 'string' ? ISO_MOMENT.exec(value.trim()) : null;
  if (!parts) throw new UnfitValue(`must be written as in ${example}`);
  const [, year, monthAndDay, hour = '00', minute = '00', second = '00', fraction, zone] = parts;
  const day = `${year}${monthAndDay}`;
  const midnight = new Date(`${day}T00:00:00Z`);
  if (!isInCalendar(midnight, column) || !midnight.toISOString().startsWith(day))
    throw new UnfitValue('is not a date in the calendar');
  if (Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59)
    throw new UnfitValue('is not a time of day');
  return { day, clock: `${hour}:${minute}:${second}`, fraction: fractionOf(fraction, column), zone };
}

const momentCodec = (example: string, spell: (moment: Moment, column: TypedColumn) => string): Codec => ({
  normal: (value, column) =>
    (value === 'infinity' || value === '-infinity') && writesSpec(column.dialect).hasEndlessCalendar
      ? value
      : spell(parseMoment(value, column, example), column),
  parameter: sqlMoment,
});

export const date = momentCodec('2026-03-01', ({ day, clock, fraction, zone }) => {
  if (clock !== '00:00:00' || fraction || zone)
    throw new UnfitValue('is a date, and would lose its time or zone');
  return day;
});

export const timestamp = momentCodec('2026-03-01T14:30:00', ({ day, clock, fraction, zone }) => {
  if (zone) throw new UnfitValue('would lose its zone: its column keeps none');
  return `${day}T${clock}${fraction}`;
});

/** In UTC. */
export const instant = momentCodec('2026-03-01T14:30:00Z', ({ day, clock, fraction, zone }, column) => {
  if (!zone) throw new UnfitValue('needs a zone, such as Z or +02:00');
  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  const offset = `${zone.startsWith('-') ? '-' : '+'}${digits.slice(0, 2)}:${digits.slice(2)}`;
  const moment = new Date(`${day}T${clock}${offset}`);
  if (!isInCalendar(moment, column)) throw new UnfitValue('is not an instant in the calendar');
  const utc = moment.toISOString().replace('.000Z', '');
  const range = writesSpec(column.dialect).instantRange;
  if (range && (utc < range.from || utc > range.to))
    throw new UnfitValue(`must be from ${range.from}Z to ${range.to}Z`);
  return `${utc}${fraction}Z`;
});
