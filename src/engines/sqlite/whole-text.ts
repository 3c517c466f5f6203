// The driver ends a text at U+0000, and gives U+FFFD for bytes that are no character. So a query is wrapped in
// one that sends any text which holds U+0000, U+FFFD or the mark itself as the mark and its bytes in hexadecimal.
import { EngineError } from '../engine-error.js';

const MARK = '\u0001';

/** By the byte order mark that is put first, since the bytes are in the database's own encoding. */
const ENCODINGS: Readonly<Record<string, string>> = { EF: 'utf-8', FF: 'utf-16le', FE: 'utf-16be' };

const marked = (name: string): string =>
  `CASE WHEN typeof(${name}) = 'text' AND (instr(${name}, char(0)) OR instr(${name}, '${MARK}') OR instr(${name}, '\ufffd'))
   THEN '${MARK}' || hex(char(65279) || ${name}) ELSE ${name} END`;

/** The OFFSET keeps SQLite from merging the two queries, which would compute each value several times. */
export function withMarkedText(query: string, width: number): string {
  const names = Array.from({ length: width }, (_, index) => `c${index}`);
  return `WITH countersign_result (${names}) AS (${query}\n)
    SELECT ${names.map(marked)} FROM (SELECT * FROM countersign_result LIMIT -1 OFFSET 0)`;
}

/** A text of `withMarkedText`, as it is stored. */
export function wholeText(text: string, column: string): string {
  if (!text.startsWith(MARK)) {
    if (text.includes('\ufffd')) throw notText(column);
    return text;
  }
  try {
    return new TextDecoder(ENCODINGS[text.slice(1, 3)], { fatal: true }).decode(
      Buffer.from(text.slice(1), 'hex'),
    );
  } catch {
    throw notText(column);
  }
}

const notText = (column: string): EngineError =>
  new EngineError(
    'runtime',
    `A value of ${column} holds bytes that are not valid Unicode text. Read them with CAST(… AS BLOB).`,
  );
