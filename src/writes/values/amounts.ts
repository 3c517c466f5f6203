// Exact sums, for relative fields and a card's totals.
import type { UnfitValue } from '../../codecs/codec.js';
import { isPlainObject, type Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { ColumnSpec } from './column-spec.js';
import { withoutCurrency } from './money.js';
import { tryNormalise } from './normalise.js';

export const isNumeric = ({ type }: ColumnSpec): boolean =>
  ['integer', 'decimal', 'float'].includes(type.family);

/** Null for NULL, and for what is no finite number. */
export const numberIn = (value: Json, column: ColumnSpec): ExactNumber | null =>
  value === null ? null : ExactNumber.parse(String(withoutCurrency(value, column)));

/** With at least `places` digits after the point. */
export function sumOf(numbers: readonly ExactNumber[], places = 0): string {
  const parts = numbers.map(({ text }) => text.split('.'));
  const scale = parts.reduce(
    (most, [, fraction = '']) => Math.max(most, fraction.length),
    Math.max(places, 0),
  );
  const units = parts.reduce(
    (sum, [whole, fraction = '']) => sum + BigInt(whole + fraction.padEnd(scale, '0')),
    0n,
  );
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

/** What may be added to the column: less than nothing too, even where it is unsigned. */
export function addendSpec(column: ColumnSpec): ColumnSpec {
  const { range: _, ...type } = column.type;
  return { ...column, type, nullable: false };
}

/** The amount in a relative field's `{ add }`. */
export const addendOf = (value: Json): Json => (isPlainObject(value) ? ((value.add as Json) ?? null) : null);

export function opposite(value: Json, column: ColumnSpec): Json {
  const text = numberIn(addendOf(value), column)?.text ?? '0';
  const negated = tryNormalise(text.startsWith('-') ? text.slice(1) : `-${text}`, addendSpec(column));
  return { add: negated as Json };
}

/** What a relative field makes of the value that a row holds. Null if that is no number. */
export function resultOf(held: Json, value: Json, column: ColumnSpec): Json | UnfitValue {
  const [start, added] = [numberIn(held, column), numberIn(addendOf(value), column)];
  return start && added && tryNormalise(sumOf([start, added]), column);
}
