import type { Lexical } from '../../dialects/questions/lexical.js';
import { SqlSyntaxError } from '../syntax-error.js';
import { matchAt } from './token.js';

/** Reads the escape whose backslash is at `at`. */
export function readEscape(sql: string, at: number, lexical: Lexical): { value: string; end: number } {
  const pattern = lexical.numericEscape;
  const digits = pattern && matchAt(pattern, sql, at + 1)?.[0];
  if (!digits) {
    const letter = sql.charAt(at + 1);
    if (letter === 'v' && lexical.verticalTabEscapeVaries) {
      const message = "PostgreSQL's versions differ on the escape \\v. Write \\x0B, or a plain v.";
      throw new SqlSyntaxError('unsupported-syntax', message, at);
    }
    return { value: lexical.letterEscapes[letter] ?? letter, end: at + 2 };
  }
  const code = /^\d/.test(digits) ? Number.parseInt(digits, 8) : Number.parseInt(digits.slice(1), 16);
  const isByte = lexical.numericEscapesAreBytes && !/^u/i.test(digits);
  if (isByte && code > 127) {
    throw new SqlSyntaxError(
      'unsupported-syntax',
      'An escape for a byte above 127 is not supported. Write the character itself.',
      at,
    );
  }
  return {
    value: code === 0 && lexical.allowsNulEscape ? '\0' : character(code, at),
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
