import type { Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import { isPlainObject } from '../../protocol/canonical.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { type ColumnSpec, UnfitValue } from './column-spec.js';

const LONGEST_NUMERAL = 2000;
/** Any decimal of this many digits comes back unchanged from a double. */
const DIGITS_IN_A_DOUBLE = 15;
const SINGLE_PRECISION_BITS = 24;

function parseNumber(value: unknown): ExactNumber {
  const text = typeof value === 'number' || typeof value === 'string' ? String(value).trim() : '';
  const number = text.length <= LONGEST_NUMERAL ? ExactNumber.parse(text) : null;
  if (!number) throw new UnfitValue('must be a number, with "." for the decimal point and no other marks');
  return number;
}

function significantDigits({ text }: ExactNumber): number {
  const digits = text.replace(/[-.]/g, '');
  return ExactNumber.parse(`0.${digits.replace(/^0+/, '')}0`)?.text.slice(2).length ?? 0;
}

function exactNumber(value: unknown): ExactNumber {
  const number = parseNumber(value);
  const mayBeRounded =
    typeof value === 'number' &&
    !Number.isSafeInteger(value) &&
    (Number.isInteger(value) || significantDigits(number) > DIGITS_IN_A_DOUBLE);
  if (mayBeRounded) throw new UnfitValue('has more digits than a JSON number keeps: send it as a string');
  return number;
}

/** MySQL's BOOLEAN is this integer type. */
export const isMysqlBoolean = ({ dialect, type }: ColumnSpec): boolean =>
  writesSpec(dialect).booleanIsTinyint && type.name.startsWith('tinyint(1)');

/** A number where a double holds it exactly, and text otherwise. */
export function toInteger(value: unknown, column: ColumnSpec): number | string {
  const truth = typeof value === 'boolean' || typeof value === 'string' ? String(value).toLowerCase() : '';
  if (isMysqlBoolean(column) && (truth === 'true' || truth === 'false')) return Number(truth === 'true');
  const { text } = exactNumber(value);
  if (text.includes('.')) throw new UnfitValue('must be a whole number');
  const { range } = column.type;
  if (range && (BigInt(text) < BigInt(range.min) || BigInt(text) > BigInt(range.max)))
    throw new UnfitValue(`must be from ${range.min} to ${range.max}`);
  return Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** Text, padded to the column's scale. */
export function toDecimal(value: unknown, { type, dialect }: ColumnSpec): string {
  const number = exactNumber(value);
  const [whole = '', fraction = ''] = number.text.split('.');
  const { precision } = type;
  const scale = type.scale ?? (precision === undefined ? undefined : 0);
  // PostgreSQL's numeric(5, -2) rounds to hundreds.
  const rounds =
    scale !== undefined &&
    (fraction.length > Math.max(scale, 0) || (scale < 0 && BigInt(whole) % 10n ** BigInt(-scale) !== 0n));
  if (rounds) throw new UnfitValue(`would be rounded: ${type.name} keeps ${scale} decimal places`);
  if (precision !== undefined && scale !== undefined) {
    const units = BigInt(whole.replace('-', '') + fraction.padEnd(Math.max(scale, 0), '0'));
    if (units >= 10n ** BigInt(precision - Math.min(scale, 0)))
      throw new UnfitValue(`is too large for ${type.name}`);
  }
  if (writesSpec(dialect).storesDecimalsAsDoubles && significantDigits(number) > DIGITS_IN_A_DOUBLE)
    throw new UnfitValue(`would be rounded: SQLite keeps ${DIGITS_IN_A_DOUBLE} digits of a decimal`);
  return scale !== undefined && scale > 0 ? `${whole}.${fraction.padEnd(scale, '0')}` : number.text;
}

export const isSinglePrecision = ({ type }: ColumnSpec): boolean =>
  type.precision !== undefined && type.precision <= SINGLE_PRECISION_BITS;

/** The shortest decimal that names the same 4-byte float. */
export function shortestSingle(value: number): number {
  const single = Math.fround(value);
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(single.toPrecision(digits));
    if (Math.fround(candidate) === single) return candidate;
  }
  return single;
}

export function toFloat(value: unknown, column: ColumnSpec): number {
  const number = parseNumber(value);
  const double = Number(number.text);
  const places = number.text.split('.')[1]?.length ?? 0;
  const survives =
    number.fitsNumber &&
    (!isSinglePrecision(column) || shortestSingle(double) === double) &&
    places <= (column.type.scale ?? places);
  if (!survives) throw new UnfitValue(`would be rounded by ${column.type.name}`);
  return double;
}

/** The amount of a Money field, which may be given bare as text. */
export function amountOf(value: unknown, currency: string): string {
  if (typeof value === 'string') return value;
  const example = JSON.stringify({ amount: '12.50', currency });
  if (!isPlainObject(value) || Object.keys(value).length !== 2 || typeof value.amount !== 'string')
    throw new UnfitValue(`must be Money, with its amount in a string: ${example}`);
  if (value.currency !== currency) throw new UnfitValue(`must be in ${currency}`);
  return value.amount;
}

/** A Money value's amount; any other value as it is. */
export function withoutCurrency(value: Json, { currency }: ColumnSpec): Json {
  return currency !== null && isPlainObject(value) ? (value.amount as Json) : value;
}
