import type { StatementSyncInstance } from '@photostructure/sqlite';
import { hexBytes } from '../../codecs/bytes.js';
import { exactFloat } from '../../codecs/float.js';
import { exactInteger } from '../../codecs/integer.js';
import type { Json } from '../../common/json.js';
import type { ReadResult, ResultColumn } from '../engine.js';
import type { Caps } from '../limits.js';
import { RowCollector } from '../row-collector.js';
import { wholeText } from './whole-text.js';

export type Stored = string | bigint | number | Uint8Array | null;

const STORAGE_CLASSES = { bigint: 'INTEGER', number: 'REAL', string: 'TEXT', object: 'BLOB' } as const;

export interface Prepared {
  readonly statement: StatementSyncInstance;
  readonly columns: readonly { readonly name: string; readonly type: string | null }[];
  /** The statement is that of `withMarkedText`. */
  readonly marksText: boolean;
}

export function collectRows(
  { statement, columns: declared, marksText }: Prepared,
  parameters: Stored[],
  caps: Caps,
): ReadResult {
  const collector = new RowCollector(caps);
  // A SQLite value has a type of its own, whatever its column declares.
  const classes: Set<string>[] = [];
  const decode = (value: Stored, index: number): Json => {
    if (value === null) return null;
    classes[index] ??= new Set();
    classes[index].add(STORAGE_CLASSES[typeof value as keyof typeof STORAGE_CLASSES]);
    if (typeof value === 'bigint') return exactInteger(value);
    if (typeof value === 'number') return exactFloat(value);
    if (typeof value !== 'string') return hexBytes(value);
    return marksText ? wholeText(value, declared[index]?.name ?? '') : value;
  };
  const fits = (value: Stored): boolean =>
    value === null ||
    typeof value === 'bigint' ||
    typeof value === 'number' ||
    // Marked text takes up to four digits for a character.
    value.length <= 4 * collector.bytesLeft;

  const rows: Iterable<Stored[]> = statement.iterate(...parameters);
  for (const row of rows) if (!collector.offer(() => (row.every(fits) ? row.map(decode) : null))) break;

  const columns = declared.map(({ name, type }, index): ResultColumn => {
    const seen = [...(classes[index] ?? [])];
    const numeric = seen.length > 0 && seen.every((each) => each === 'INTEGER' || each === 'REAL');
    return { name, type: type ?? (seen.length === 1 ? seen.join('') : numeric ? 'NUMERIC' : ''), numeric };
  });
  return { columns, rows: collector.rows, cutBy: collector.cutBy };
}
