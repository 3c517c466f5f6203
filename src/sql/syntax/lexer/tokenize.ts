import type { Lexical } from '../../dialects/questions/lexical.js';
import { SQL_LIMITS } from '../limits.js';
import { SqlSyntaxError } from '../syntax-error.js';
import { isUnicodeSpace, skipBlanks } from './blanks.js';
import { readPrefixed, readQuoted } from './quoted.js';
import { isDigit, isNameStart, matchAt, type Token, token } from './token.js';

const PLAIN_NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const GROUPED_NUMBER = /(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+(?:_\d+)*)(?:e[+-]?\d+(?:_\d+)*)?/iy;
const FIXED_OPERATOR = /<=>|->>|->|<<|>>|<=|>=|<>|!=|==|=>|\|\||&&|\|>|./sy;
const OPEN_OPERATOR = /(?:[+*<>=~!@#%^&|`?]|-(?!-)|\/(?!\*)){1,64}/y;

/** The tokens of `sql`, ending with an `end` token. */
export function tokenize(sql: string, lexical: Lexical): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  let at = skipBlanks(sql, 0, lexical);
  while (at < sql.length) {
    const next = readToken(sql, at, lexical);
    if (next.type === 'symbol') {
      if (next.word === '(' || next.word === '[' || next.word === '{') {
        if (open.push(next) > SQL_LIMITS.nesting) {
          throw new SqlSyntaxError(
            'query-too-deep',
            `Brackets nest more than ${SQL_LIMITS.nesting} deep. Flatten the query, with CTEs for example.`,
            at,
          );
        }
      } else if (next.word === ')' || next.word === ']' || next.word === '}') {
        const opener = open.pop();
        if (opener) opener.close = tokens.length;
      }
    }
    tokens.push(next);
    at = skipBlanks(sql, next.end, lexical);
  }
  if (lexical.replacesUnicodeSpaces && sql.includes("\\'")) refuseSpaceAfterEscapedQuote(sql, tokens);
  tokens.push(token('end', '', '', sql.length, sql.length));
  return tokens;
}

/** DuckDB's search for unusual spaces takes `\'` for a string's end, and so changes those in later strings. */
function refuseSpaceAfterEscapedQuote(sql: string, tokens: readonly Token[]): void {
  const escaping = tokens.find(
    ({ type, start, end }) => type === 'string' && /^e'.*\\'/is.test(sql.slice(start, end)),
  );
  for (let at = escaping?.start ?? sql.length; at < sql.length; at++) {
    if (!isUnicodeSpace(sql.charCodeAt(at))) continue;
    const message =
      "DuckDB misreads a space outside ASCII after \\' in an E'…' string. Write that quote as ''.";
    throw new SqlSyntaxError('unsupported-syntax', message, at);
  }
}

function readToken(sql: string, start: number, lexical: Lexical): Token {
  const code = sql.charCodeAt(start);
  if (isNameStart(code)) return readWord(sql, start, lexical);
  if (isDigit(code)) return readNumber(sql, start, lexical);
  switch (code) {
    case 40:
      return symbol('(', start);
    case 41:
      return symbol(')', start);
    case 44:
      return symbol(',', start);
    case 46:
      return isDigit(sql.charCodeAt(start + 1)) && !followsName(sql, start, lexical)
        ? readNumber(sql, start, lexical)
        : symbol('.', start);
    case 58:
      return symbol(sql[start + 1] === ':' ? '::' : sql[start + 1] === '=' ? ':=' : ':', start);
    case 36:
      if (
        lexical.namesMayStartWithDollar ||
        (lexical.hasDollarPositions && isDigit(sql.charCodeAt(start + 1)))
      )
        return readWord(sql, start, lexical);
  }
  return readQuoted(sql, start, lexical) ?? symbol(readOperator(sql, start, lexical), start);
}

const symbol = (text: string, start: number): Token =>
  token('symbol', text, text, start, start + text.length);

function followsName(sql: string, at: number, lexical: Lexical): boolean {
  const before = sql.charCodeAt(at - 1);
  return lexical.namesMayStartWithDigit && (isNameStart(before) || isDigit(before) || before === 96);
}

function readWord(sql: string, start: number, lexical: Lexical): Token {
  let end = start;
  let ascii = true;
  let hasLowerCase = false;
  for (; end < sql.length; end++) {
    const code = sql.charCodeAt(end);
    if (code >= 97 && code <= 122) hasLowerCase = true;
    else if (code >= 128) {
      if (lexical.replacesUnicodeSpaces && isUnicodeSpace(code)) {
        if (sql[start - 1] !== '$' && !sql.slice(start, end).includes('$')) break;
        const message =
          'DuckDB takes a space outside ASCII after a $ for part of the name. Use a plain space.';
        throw new SqlSyntaxError('unsupported-syntax', message, end);
      }
      ascii = false;
    } else if (!isNameStart(code) && !isDigit(code) && code !== 36) break;
  }
  const text = sql.slice(start, end);
  // Upper-casing outside ASCII would turn `ſelect` into a keyword.
  const word = !ascii ? '' : hasLowerCase ? text.toUpperCase() : text;
  if (end - start <= 2 && (sql[end] === "'" || sql[end] === '"' || sql[end] === '&')) {
    const prefixed = readPrefixed(sql, start, word, lexical);
    if (prefixed) return prefixed;
  }
  return token('word', text, word, start, end);
}

function readNumber(sql: string, start: number, lexical: Lexical): Token {
  let end = start;
  while (isDigit(sql.charCodeAt(end))) end++;
  if (sql[end] === '.' || isNameStart(sql.charCodeAt(end))) {
    const radix = lexical.radixNumber;
    const decimal = lexical.groupsDigits ? GROUPED_NUMBER : PLAIN_NUMBER;
    end = start + (((radix && matchAt(radix, sql, start)) ?? matchAt(decimal, sql, start))?.[0].length ?? 0);
  }
  const text = sql.slice(start, end);
  const touchesName =
    isNameStart(sql.charCodeAt(end)) || (lexical.namesMayStartWithDigit && sql[end] === '$');
  // `0b12` is a name in MySQL, not 0b1 and 2.
  if (lexical.namesMayStartWithDigit && isDigit(sql.charCodeAt(end))) return readWord(sql, start, lexical);
  if (touchesName && !lexical.aliasMayTouchNumber) {
    // Once it has an exponent it is a number: MySQL reads `1e1_0` as 1e1 with the alias _0.
    if (lexical.namesMayStartWithDigit && /^(?:\d+|0[xb]\w+)$/.test(text))
      return readWord(sql, start, lexical);
    // The dot in BigQuery's `project-1.dataset`.
    if (lexical.pathMayContinueAfterNumber && text.endsWith('.'))
      return token('number', text.slice(0, -1), '', start, end - 1);
    throw new SqlSyntaxError(
      'parse-error',
      'A name cannot follow a number directly. Put a space between them, or quote the name.',
      start,
    );
  }
  return token('number', text, '', start, end);
}

function readOperator(sql: string, start: number, lexical: Lexical): string {
  if (sql[start + 1] === ' ') return sql.charAt(start);
  const run = lexical.hasOpenOperators ? matchAt(OPEN_OPERATOR, sql, start)?.[0] : undefined;
  if (run === undefined) return matchAt(FIXED_OPERATOR, sql, start)?.[0] ?? sql.charAt(start);
  // An operator made only of standard SQL's characters cannot end in a sign: `a<-1` is `a < -1`.
  return /[~!@#%^&|`?]/.test(run) ? run : run.replace(/(?<=.)[+-]+$/, '');
}
