// Strings and quoted names.
import type { Lexical } from '../../dialects/questions/lexical.js';
import { SqlSyntaxError } from '../syntax-error.js';
import { skipBlanks } from './blanks.js';
import { readEscape, unescapeUnicode } from './escapes.js';
import { matchAt, type Token, token } from './token.js';

type Backslash = 'plain' | 'escapes' | 'raw';

const CONTINUATION = /[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:[ \t\n\r\f]|--[^\n\r]*[\n\r])*'/y;
const DOLLAR_TAG = /\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$/y;

const unterminated = (start: number): SqlSyntaxError =>
  new SqlSyntaxError('parse-error', 'This quote is never closed. Add the closing quote.', start);

/** Reads from `from`, just inside the opening quote, to the `closer`. */
function readBody(
  sql: string,
  start: number,
  from: number,
  closer: string,
  backslash: Backslash,
  lexical: Lexical,
): { value: string; end: number } {
  const closerCode = closer.charCodeAt(0);
  const doubles = lexical.doublesQuotes && closer !== ']';
  const continues = closer === "'" && lexical.continuesStringsAcrossLines;
  let value = '';
  let run = from;
  let at = from;
  while (at < sql.length) {
    const code = sql.charCodeAt(at);
    if (code === closerCode && sql.startsWith(closer, at)) {
      value += sql.slice(run, at);
      const end = at + closer.length;
      if (doubles && sql[end] === closer) {
        run = end;
        at = end + 1;
        continue;
      }
      const gap = continues && matchAt(CONTINUATION, sql, end);
      if (!gap) return { value, end };
      run = at = end + gap[0].length;
    } else if (code !== 92 || backslash === 'plain') at++;
    else if (backslash === 'raw') at += 2;
    else {
      const escaped = readEscape(sql, at, lexical);
      value += sql.slice(run, at) + escaped.value;
      run = at = escaped.end;
    }
  }
  throw unterminated(start);
}

function readString(sql: string, start: number, open: number, backslash: Backslash, lexical: Lexical): Token {
  const quote = sql.charAt(open);
  const closer = lexical.hasTripleQuotes && sql.startsWith(quote.repeat(3), open) ? quote.repeat(3) : quote;
  const { value, end } = readBody(sql, start, open + closer.length, closer, backslash, lexical);
  return token('string', value, '', start, end);
}

function readName(sql: string, start: number, open: number, closer: string, lexical: Lexical): Token {
  const { value, end } = readBody(
    sql,
    start,
    open + 1,
    closer,
    lexical.namesTakeEscapes ? 'escapes' : 'plain',
    lexical,
  );
  if (value === '' && !lexical.allowsEmptyQuotedName) {
    throw new SqlSyntaxError(
      'parse-error',
      "A quoted name cannot be empty. For an empty string, write ''.",
      start,
    );
  }
  return token('quoted', value, '', start, end);
}

const backslashIn = (lexical: Lexical): Backslash => (lexical.stringsTakeEscapes ? 'escapes' : 'plain');

/** The string or quoted name that starts at `start`, if the dialect has one that starts so. */
export function readQuoted(sql: string, start: number, lexical: Lexical): Token | null {
  switch (sql[start]) {
    case "'":
      return readString(sql, start, start, backslashIn(lexical), lexical);
    case '"':
      return lexical.doubleQuotesMakeStrings
        ? readString(sql, start, start, 'escapes', lexical)
        : readName(sql, start, start, '"', lexical);
    case '`':
      return lexical.hasBacktickNames ? readName(sql, start, start, '`', lexical) : null;
    case '[':
      return lexical.hasBracketNames ? readName(sql, start, start, ']', lexical) : null;
    case '$':
      return lexical.dollarQuotes === 'none' ? null : readDollarQuoted(sql, start, lexical);
    default:
      return null;
  }
}

function readDollarQuoted(sql: string, start: number, lexical: Lexical): Token | null {
  const tag = matchAt(DOLLAR_TAG, sql, start)?.[0];
  if (!tag || (lexical.dollarQuotes === 'untagged' && tag !== '$$')) return null;
  const close = sql.indexOf(tag, start + tag.length);
  if (close < 0) throw unterminated(start);
  return token('string', sql.slice(start + tag.length, close), '', start, close + tag.length);
}

/** The literal that a short word and the quote after it make, such as `E'…'`, if they make one. */
export function readPrefixed(sql: string, start: number, prefix: string, lexical: Lexical): Token | null {
  const open = start + prefix.length;
  if (lexical.hasRawAndByteStrings) {
    if (sql[open] === '&' || !/^(R|B|RB|BR)$/.test(prefix)) return null;
    const { text, end } = readString(sql, start, open, prefix === 'B' ? 'escapes' : 'raw', lexical);
    if (prefix === 'R') return token('string', text, '', start, end);
    return token(
      'hex',
      Buffer.from(text, /[^\0-\xff]/.test(text) ? 'utf8' : 'latin1').toString('hex'),
      '',
      start,
      end,
    );
  }
  if (sql[open] === '&')
    return prefix === 'U' && lexical.hasUnicodeStrings ? readUnicode(sql, start, lexical) : null;
  if (sql[open] !== "'") return null;
  if (prefix === 'E' && lexical.hasEscapeStrings) return readString(sql, start, open, 'escapes', lexical);
  if (prefix !== 'X' && (prefix !== 'B' || !lexical.hasBitStrings)) return null;
  const { text, end } = readString(sql, start, open, 'plain', lexical);
  if (!(prefix === 'X' ? /^[\da-fA-F]*$/ : /^[01]*$/).test(text)) {
    throw new SqlSyntaxError(
      'parse-error',
      `${prefix}'…' takes only ${prefix === 'X' ? 'hexadecimal' : 'binary'} digits.`,
      start,
    );
  }
  return token(prefix === 'X' ? 'hex' : 'bits', text, '', start, end);
}

function readUnicode(sql: string, start: number, lexical: Lexical): Token | null {
  const body = sql[start + 2] === '$' ? null : readQuoted(sql, start + 2, lexical);
  if (!body) return null;
  const after = skipBlanks(sql, body.end, lexical);
  const clause = matchAt(/UESCAPE\s*'([^\da-f+'"\s])'/iy, sql, after);
  const value = unescapeUnicode(body.text, clause?.[1] ?? '\\', start);
  return token(body.type, value, '', start, clause ? after + clause[0].length : body.end);
}
