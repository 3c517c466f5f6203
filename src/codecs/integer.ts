import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { exactNumber } from './numeral.js';

/** A number where a double holds it exactly, and text otherwise. */
export function exactInteger(value: bigint | string): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** MySQL's BOOLEAN is this integer type. */
export const isMysqlBoolean = ({ dialect, type }: TypedColumn): boolean =>
  writesSpec(dialect).booleanIsTinyint && type.name.startsWith('tinyint(1)');

export const integer: Codec = {
  normal(value, column) {
    const { range } = column.type;
    // The common case, which a set meets for each key. A bound that a double rounds is beyond any such number.
    if (
      Number.isSafeInteger(value) &&
      (!range || (Number(value) >= Number(range.min) && Number(value) <= Number(range.max)))
    )
      return Number(value) + 0;
    const truth = typeof value === 'boolean' || typeof value === 'string' ? String(value).toLowerCase() : '';
    if (isMysqlBoolean(column) && (truth === 'true' || truth === 'false')) return Number(truth === 'true');
    const { text } = exactNumber(value);
    if (text.includes('.')) throw new UnfitValue('must be a whole number');
    if (range && (BigInt(text) < BigInt(range.min) || BigInt(text) > BigInt(range.max)))
      throw new UnfitValue(`must be from ${range.min} to ${range.max}`);
    return exactInteger(text);
  },
};
