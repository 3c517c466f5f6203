import type { Json } from '../common/json.js';
import { ExactNumber } from '../common/yaml/exact-number.js';

/** A number, or its digits as text where a JavaScript number would round it. */
export type Numeric = number | string;

export type Scalar =
  | { readonly kind: 'value'; readonly value: ExactNumber }
  /** The result has the shape of a scalar, and no value. */
  | { readonly kind: 'missing'; readonly reason: string }
  | { readonly kind: 'not-scalar'; readonly reason: string };

const NOT_FINITE = /^[-+]?(?:nan|inf|infinity)$/i;

export const isNotFinite = (cell: Json): boolean => typeof cell !== 'object' && NOT_FINITE.test(String(cell));

/** A result's cell as a number, with every digit; null if it is none, or is not finite. */
export function numberIn(cell: Json): ExactNumber | null {
  if (typeof cell === 'object') return null;
  if (typeof cell === 'string') return ExactNumber.parse(cell.trim());
  const number = ExactNumber.parse(String(Number(cell)));
  // Engines give larger integers as text, so this one was a float.
  return number && !Number.isSafeInteger(Number(cell)) ? number.asFloat() : number;
}

/** The one number that a result holds. */
export function scalarOf(columnCount: number, rows: readonly (readonly Json[])[]): Scalar {
  if (columnCount !== 1)
    return { kind: 'not-scalar', reason: `The query gives ${columnCount} columns, not one.` };
  if (rows.length > 1) return { kind: 'not-scalar', reason: 'The query gives more than one row.' };
  const cell = rows[0]?.[0];
  if (cell === undefined) return { kind: 'missing', reason: 'The query gives no rows.' };
  if (cell === null) return { kind: 'missing', reason: 'The query gives NULL.' };
  if (isNotFinite(cell)) return { kind: 'missing', reason: `The query gives ${cell}, which is not finite.` };
  const value = numberIn(cell);
  return value
    ? { kind: 'value', value }
    : { kind: 'not-scalar', reason: 'The query gives a value that is not a number.' };
}
