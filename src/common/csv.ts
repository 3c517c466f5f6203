import type { Json } from './json.js';

// A spreadsheet would run these as formulas, or read them as numbers and lose zeros or digits.
const FORMULA = /^[\s\p{Cc}]*[=+\-@＝＋－＠]|^[\t\r\n']/u;
const FRAGILE_NUMBER = /^(?:0\d+|(?=[\d.]{16})\d+(?:\.\d+)?|\d+(?:\.\d+)?e[+-]?\d+)$/i;
const PLAIN_NEGATIVE = /^-(?!0\d)(?![\d.]{16})\d+(?:\.\d+)?$/;

function cellOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const needsMark = (FORMULA.test(text) && !PLAIN_NEGATIVE.test(text)) || FRAGILE_NUMBER.test(text);
  return `"${needsMark ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

export const csvLine = (values: readonly (Json | undefined)[]): string =>
  `${values.map(cellOf).join(',')}\r\n`;

/** Without it, Excel does not read UTF-8. */
export const BYTE_ORDER_MARK = '\ufeff';
