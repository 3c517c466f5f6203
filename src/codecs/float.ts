import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { parseNumber } from './numeral.js';

const SINGLE_PRECISION_BITS = 24;

/** JSON has no NaN or Infinity, so those are text. */
export const exactFloat = (value: number): number | string =>
  Number.isFinite(value) ? value : String(value);

/** The shortest decimal that is the same 32-bit float: 0.1, not 0.10000000149011612. */
export function exactFloat32(value: number): number | string {
  const single = Math.fround(value);
  for (let digits = 1; digits <= 9 && Number.isFinite(single); digits++) {
    const short = Number(single.toPrecision(digits));
    if (Math.fround(short) === single) return short;
  }
  return exactFloat(single);
}

export const isSinglePrecision = ({ type }: TypedColumn): boolean =>
  type.precision !== undefined && type.precision <= SINGLE_PRECISION_BITS;

export const float: Codec = {
  normal(value, column) {
    const nonFinite = writesSpec(column.dialect).nonFiniteFloats.find((each) => each === value);
    if (nonFinite) return nonFinite;
    const number = parseNumber(value);
    const double = Number(number.text);
    const places = number.text.split('.')[1]?.length ?? 0;
    const survives =
      number.fitsNumber &&
      (!isSinglePrecision(column) || exactFloat32(double) === double) &&
      places <= (column.type.scale ?? places);
    if (!survives) throw new UnfitValue('would be rounded: its column keeps fewer digits');
    return double;
  },
  stored: (raw, column) => (typeof raw === 'number' && isSinglePrecision(column) ? exactFloat32(raw) : raw),
  parameter(value, column) {
    // SQLite's own reading of a numeral can be off in the last bit.
    if (writesSpec(column.dialect).storesDecimalsAsDoubles) return Number(value);
    // The shortest digits of the largest single are, as a double, out of its range.
    return String(isSinglePrecision(column) ? Math.fround(Number(value)) : value);
  },
};
