import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { checkStorageClass, DIGITS_IN_A_DOUBLE, exactNumber, isInteger64, parseNumber } from './numeral.js';

function isNonFinite(value: unknown, { type, dialect }: TypedColumn): value is string {
  if (!writesSpec(dialect).hasNonFiniteDecimals) return false;
  return value === 'NaN' || (type.precision === undefined && (value === 'Infinity' || value === '-Infinity'));
}

/** The column holds several decimals that parse to this one JavaScript number. */
export function couldHaveLostDigits(value: unknown, { type, dialect }: TypedColumn): boolean {
  if (typeof value !== 'number' || type.family !== 'decimal' || writesSpec(dialect).storesDecimalsAsDoubles)
    return false;
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  return value !== 0 && wholeDigits + (type.scale ?? Infinity) > DIGITS_IN_A_DOUBLE;
}

/** Text, padded to the column's scale. */
export const decimal: Codec = {
  normal(value, column) {
    if (isNonFinite(value, column)) return value;
    const { type, dialect } = column;
    const { storesDecimalsAsDoubles } = writesSpec(dialect);
    // Where the column holds a double, a read gives that double, with all its digits.
    const number =
      storesDecimalsAsDoubles && !isUnsafeInteger64(value) ? parseNumber(value) : exactNumber(value);
    const [whole = '', fraction = ''] = number.text.split('.');
    const { precision } = type;
    const scale = type.scale ?? (precision === undefined ? undefined : 0);
    // PostgreSQL's numeric(5, -2) rounds to hundreds.
    const rounds =
      scale !== undefined &&
      (fraction.length > Math.max(scale, 0) || (scale < 0 && BigInt(whole) % 10n ** BigInt(-scale) !== 0n));
    if (rounds) {
      const kept = scale < 0 ? `multiples of ${10 ** -scale}` : `${scale} decimal places`;
      throw new UnfitValue(`would be rounded: its column keeps ${kept}`);
    }
    if (precision !== undefined && scale !== undefined) {
      const units = BigInt(whole.replace('-', '') + fraction.padEnd(Math.max(scale, 0), '0'));
      if (units >= 10n ** BigInt(precision - Math.min(scale, 0)))
        throw new UnfitValue(`is too large: its column keeps ${precision - scale} digits before the point`);
    }
    if (storesDecimalsAsDoubles) checkStorageClass(number);
    return scale !== undefined && scale > 0 ? `${whole}.${fraction.padEnd(scale, '0')}` : number.text;
  },
  parameter(value, { dialect }) {
    if (!writesSpec(dialect).storesDecimalsAsDoubles) return String(value);
    const whole = String(value).replace(/\.0*$/, '');
    // SQLite's own reading of a fraction can be off in the last bit.
    return isInteger64(whole) && !Number.isSafeInteger(Number(whole)) ? whole : Number(value);
  },
};

const isUnsafeInteger64 = (value: unknown): boolean =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) <= 2 ** 63;
