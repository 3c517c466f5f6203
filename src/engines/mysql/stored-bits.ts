// The server sends a stored BIT as its bits, but many computed ones, such as max(b), as decimal digits. The byte
// 0x35 is then 53 or 5, and nothing in the result says which. A temporary table makes every one a stored one.
import mysql, { type FieldPacket } from 'mysql2';
import { roughTokens } from '../column-definitions.js';
import type { Caps } from '../limits.js';

/** Up to this width, no value is as large as the byte of a digit. */
const WIDEST_UNMISTAKABLE = 5;
const DIGIT_ZERO = 0x30;
const NO_LIMIT = '18446744073709551615';

export const isMistakableBit = ({ columnType, columnLength = 64 }: FieldPacket): boolean =>
  columnType === mysql.Types.BIT && columnLength > WIDEST_UNMISTAKABLE;

/** A BIT's binary digits. MySQL's temporary table may have made it an integer. */
export function bitsOf(value: unknown, field: FieldPacket): string {
  const isBits = Buffer.isBuffer(value) && (isMistakableBit(field) || (value[0] ?? 0) < DIGIT_ZERO);
  return BigInt(isBits ? `0x0${value.toString('hex')}` : String(value))
    .toString(2)
    .padStart(field.columnLength ?? 0, '0');
}

function hasLimit(sql: string): boolean {
  let depth = 0;
  return roughTokens(sql, 'mysql').some(([text]) => {
    depth += Number(text === '(') - Number(text === ')');
    return depth === 0 && /^(?:limit|fetch|offset)$/i.test(text);
  });
}

/** The same rows in the same order, under other names. The LIMIT keeps the order, and forces the table. */
export function throughTable(sql: string, width: number, { maxRows }: Caps): string {
  const names = Array.from({ length: width }, (_, index) => `countersign_column_${index}`);
  const rows = maxRows < Number.MAX_SAFE_INTEGER ? Math.floor(maxRows) + 1 : NO_LIMIT;
  const query = `${sql.trimEnd().replace(/;$/, '')}\n${hasLimit(sql) ? '' : `LIMIT ${rows}`}`;
  return `WITH countersign_result (${names}) AS (${query}) SELECT * FROM countersign_result`;
}
