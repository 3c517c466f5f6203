// The server sends a stored BIT as its bits, but most computed ones, such as max(b), as decimal digits. The
// byte 0x35 is then 53 or 5, and nothing in the result says which. A temporary table makes every one stored.
import mysql, { type FieldPacket } from 'mysql2';
import { roughTokens } from '../column-definitions.js';
import type { Caps } from '../limits.js';

const BINARY_FLAG = 128;
const NO_LIMIT = '18446744073709551615';

export const isComputedBit = ({ columnType, flags, orgTable }: FieldPacket): boolean =>
  columnType === mysql.Types.BIT && (!orgTable || (Number(flags) & BINARY_FLAG) !== 0);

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
