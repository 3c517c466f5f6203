import type { Json } from '../../common/json.js';
import type { ReadResult } from '../../engines/engine.js';

const DIGITS = 12;
const NEGLIGIBLE = 1e-9;
/** Whole numbers and money. A longer fraction is a quotient, which engines cut in different places. */
const EXACT = /^(-?\d+)(?:\.(\d{0,6}?)0*)?$/;

function numberKey(value: number | string): string {
  const [, whole, fraction] =
    (typeof value === 'string' || Number.isSafeInteger(value) ? EXACT.exec(String(value)) : null) ?? [];
  const number = Number(value);
  if (Math.abs(number) < NEGLIGIBLE) return '0';
  if (whole) return fraction ? `${whole}.${fraction}` : whole;
  return Number.isFinite(number) ? String(Number(number.toPrecision(DIGITS))) : String(value);
}

/** The same for two results that have the same rows in any order, but for the noise of floating point. */
export function fingerprintOf({ columns, rows }: ReadResult): string {
  const keyOf = (cell: Json, index: number): Json =>
    typeof cell === 'number' || (typeof cell === 'string' && columns[index]?.numeric)
      ? { number: numberKey(cell) }
      : cell;
  return rows
    .map((row) => JSON.stringify(row.map(keyOf)))
    .sort()
    .join('\n');
}

/** It has no rows, or only NULLs. */
export const isBlank = ({ rows }: ReadResult): boolean =>
  rows.every((row) => row.every((cell) => cell === null));
