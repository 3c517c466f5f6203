// Turns the JSON of Trino's protocol into exact values.
import { hexBytes } from '../../codecs/bytes.js';
import { exactFloat, exactFloat32 } from '../../codecs/float.js';
import { trimFraction } from '../../codecs/time.js';
import { keptDigits } from '../../common/exact-json.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { ResultColumn } from '../engine.js';

interface Signature {
  readonly rawType: string;
  /** A type, a row's field, or a number such as a length. */
  readonly arguments: readonly { readonly value: unknown }[];
}

interface Field {
  readonly fieldName?: { readonly name: string };
  readonly typeSignature: Signature;
}

export interface TrinoColumn {
  readonly name: string;
  readonly type: string;
  readonly typeSignature: Signature;
}

type Decode = (value: Json) => Json;

const NUMERIC = /^(?:tinyint|smallint|integer|bigint|real|double|decimal)$/;

export const resultColumn = ({ name, type, typeSignature }: TrinoColumn): ResultColumn => ({
  name,
  type,
  numeric: NUMERIC.test(typeSignature.rawType),
});

const digitsOf = (value: Json): Json => keptDigits(value) ?? value;

const SCALARS = new Map<string, Decode>([
  ['bigint', (value) => (Number.isSafeInteger(value) ? value : String(digitsOf(value)))],
  ['real', (value) => exactFloat32(Number(digitsOf(value)))],
  ['double', (value) => exactFloat(Number(digitsOf(value)))],
  ['varbinary', (value) => hexBytes(Buffer.from(String(value), 'base64'))],
  ['time', (value) => trimFraction(String(value))],
  ['time with time zone', (value) => String(value).replace(/^[\d:.]+/, trimFraction)],
  ['date', (value) => isoDay(String(value))],
  ['timestamp', (value) => localMoment(String(value))],
  ['timestamp with time zone', (value) => zonedMoment(String(value))],
]);

export function decoderFor(signature: Signature): Decode {
  const decode = nestedDecoder(signature) ?? SCALARS.get(signature.rawType);
  return decode ? (value) => (value === null ? null : decode(value)) : (value) => value;
}

function nestedDecoder({ rawType, arguments: parts }: Signature): Decode | undefined {
  if (rawType === 'array' || rawType === 'map') {
    const item = decoderFor(parts.at(-1)?.value as Signature);
    return rawType === 'array'
      ? (value) => (value as Json[]).map(item)
      : (value) =>
          Object.fromEntries(Object.entries(value as JsonObject).map(([key, each]) => [key, item(each)]));
  }
  if (rawType !== 'row') return undefined;
  const fields = parts.map(({ value }) => value as Field);
  const decoders = fields.map(({ typeSignature }) => decoderFor(typeSignature));
  const names = fields.flatMap(({ fieldName }) => fieldName?.name ?? []);
  const isNamed = new Set(names).size === fields.length;
  return (value) => {
    const items = decoders.map((decode, index) => decode((value as Json[])[index] ?? null));
    return isNamed ? Object.fromEntries(names.map((name, index) => [name, items[index] ?? null])) : items;
  };
}

/** ISO 8601 gives a year with a sign six digits. */
const isoDay = (day: string): string =>
  day.replace(/^([+-])(\d+)/, (_, sign: string, year: string) => sign + year.padStart(6, '0'));

function localMoment(text: string): string {
  const [day = '', clock = ''] = text.split(' ');
  return `${isoDay(day)}T${trimFraction(clock)}`;
}

const DAY_MS = 86_400_000;
const clocks = new Map<string, Intl.DateTimeFormat>();

/**
 * In UTC. Trino gives a wall clock and its zone, which in the hour that autumn repeats is two instants. That one
 * keeps its zone's name, as RFC 9557 writes it.
 */
function zonedMoment(text: string): string {
  const zone = text.split(' ')[2] ?? 'UTC';
  const local = localMoment(text);
  if (zone === 'UTC') return `${local}Z`;
  const [whole, fraction] = local.split('.');
  const wall = Date.parse(`${whole}Z`);
  const offsets = Number.isNaN(wall) ? [] : [offsetMs(zone, wall - DAY_MS), offsetMs(zone, wall + DAY_MS)];
  const [offset, rival] = [...new Set(offsets)].filter((each) => offsetMs(zone, wall - each) === each);
  if (offset === undefined || rival !== undefined) return `${local}[${zone}]`;
  return new Date(wall - offset).toISOString().replace('.000', fraction ? `.${fraction}` : '');
}

function offsetMs(zone: string, instant: number): number {
  const written = /^[+-]/.test(zone) ? zone : clockOf(zone).format(instant).replace(/.*GMT/, '');
  const [hours = 0, minutes = 0, seconds = 0] = written.slice(1).split(':').map(Number);
  return (written.startsWith('+') ? 1000 : -1000) * (hours * 3600 + minutes * 60 + seconds);
}

function clockOf(timeZone: string): Intl.DateTimeFormat {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  return clock;
}
