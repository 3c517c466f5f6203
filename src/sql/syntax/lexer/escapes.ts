import type { Dialect } from '../../dialect.js';
import { SqlSyntaxError } from '../syntax-error.js';
import { matchAt } from './token.js';

const CONTROLS = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

const SINGLE_LETTER: Record<Dialect, Readonly<Record<string, string>>> = {
  duckdb: CONTROLS,
  postgres: CONTROLS,
  sqlite: {},
  // `\%` and `\_` keep their backslash, for LIKE.
  mysql: { ...CONTROLS, f: 'f', 0: '\0', Z: '\x1a', '%': '\\%', _: '\\_' },
  bigquery: { ...CONTROLS, a: '\x07', v: '\v' },
  snowflake: { ...CONTROLS, 0: '\0' },
};

const NUMERIC: Partial<Record<Dialect, RegExp>> = {
  duckdb: /[0-7]{1,3}|x[\da-fA-F]{1,2}/y,
  postgres: /[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y,
  bigquery: /[0-7]{3}|[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y,
  snowflake: /[0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}/y,
};

/** Reads the escape whose backslash is at `at`. */
export function readEscape(sql: string, at: number, dialect: Dialect): { value: string; end: number } {
  const pattern = NUMERIC[dialect];
  const digits = pattern && matchAt(pattern, sql, at + 1)?.[0];
  if (!digits) {
    const letter = sql.charAt(at + 1);
    if (letter === 'v' && dialect === 'postgres') {
      const message = "PostgreSQL's versions differ on the escape \\v. Write \\x0B, or a plain v.";
      throw new SqlSyntaxError('unsupported-syntax', message, at);
    }
    return { value: SINGLE_LETTER[dialect][letter] ?? letter, end: at + 2 };
  }
  const code = /^\d/.test(digits) ? Number.parseInt(digits, 8) : Number.parseInt(digits.slice(1), 16);
  const isByte = (dialect === 'postgres' || dialect === 'duckdb') && !/^u/i.test(digits);
  if (isByte && code > 127) {
    throw new SqlSyntaxError(
      'unsupported-syntax',
      'An escape for a byte above 127 is not supported. Write the character itself.',
      at,
    );
  }
  return {
    value: code === 0 && dialect === 'bigquery' ? '\0' : character(code, at),
    end: at + 1 + digits.length,
  };
}

/** Unescapes the body of PostgreSQL's `U&'…'` or `U&"…"`. */
export function unescapeUnicode(body: string, mark: string, start: number): string {
  let value = '';
  for (let at = 0; at < body.length; at++) {
    if (body[at] !== mark) value += body[at];
    else if (body[at + 1] === mark) value += body[at++];
    else {
      const digits = matchAt(/\+[\da-fA-F]{6}|[\da-fA-F]{4}/y, body, at + 1)?.[0];
      value += character(Number.parseInt(digits ?? '0', 16), start);
      at += digits?.length ?? 0;
    }
  }
  return value;
}

function character(code: number, at: number): string {
  if (code > 0 && code <= 0x10ffff) return String.fromCodePoint(code);
  throw new SqlSyntaxError('parse-error', 'This escape names no character. Write the character itself.', at);
}
