import type { Dialect } from '../../dialect.js';
import { SqlSyntaxError } from '../syntax-error.js';

/** The characters outside ASCII that DuckDB replaces with a space before it parses. */
export const isDuckdbSpace = (code: number): boolean =>
  code === 0xa0 ||
  (code >= 0x2000 && code <= 0x200f) ||
  code === 0x202f ||
  code === 0x205f ||
  code === 0x2060 ||
  code === 0x3000 ||
  code === 0xfeff;

/** The offset of the next character that is neither white space nor in a comment. */
export function skipBlanks(sql: string, offset: number, dialect: Dialect): number {
  let at = offset;
  while (at < sql.length) {
    const code = sql.charCodeAt(at);
    if (code === 32 || (code >= 9 && code <= 13)) at++;
    else if (code > 47) {
      if (
        code < 0xa0 ||
        !(dialect === 'duckdb' ? isDuckdbSpace(code) : code === 0xfeff && (at === 0 || dialect === 'sqlite'))
      )
        break;
      at++;
    } else if (startsLineComment(sql, at, dialect)) at = lineEnd(sql, at, dialect);
    else if (sql.startsWith('/*', at)) at = blockCommentEnd(sql, at, dialect);
    else break;
  }
  return at;
}

function startsLineComment(sql: string, at: number, dialect: Dialect): boolean {
  switch (sql[at]) {
    case '-':
      // In MySQL `1--1` is arithmetic.
      return sql[at + 1] === '-' && !(dialect === 'mysql' && sql.charCodeAt(at + 2) > 32);
    case '#':
      return dialect === 'mysql' || dialect === 'bigquery';
    case '/':
      return dialect === 'snowflake' && sql[at + 1] === '/';
    default:
      return false;
  }
}

function lineEnd(sql: string, offset: number, dialect: Dialect): number {
  const returnEnds = dialect !== 'mysql' && dialect !== 'sqlite';
  let at = offset;
  while (at < sql.length && sql[at] !== '\n' && !(returnEnds && sql[at] === '\r')) at++;
  return at;
}

function blockCommentEnd(sql: string, start: number, dialect: Dialect): number {
  if (dialect === 'mysql' && (sql[start + 2] === '!' || sql.startsWith('M!', start + 2))) {
    throw new SqlSyntaxError(
      'unsupported-syntax',
      'A /*! … */ comment holds SQL that the server would run. Write that SQL outside the comment.',
      start,
    );
  }
  const nests = dialect === 'postgres' || dialect === 'duckdb';
  let depth = 1;
  for (let at = start + 2; at < sql.length; at++) {
    if (sql[at] === '*' && sql[at + 1] === '/') {
      at++;
      if (--depth === 0) return at + 1;
    } else if (nests && sql[at] === '/' && sql[at + 1] === '*') {
      at++;
      depth++;
    }
  }
  if (dialect === 'sqlite') return sql.length;
  throw new SqlSyntaxError('parse-error', 'This comment never ends. Close it with */.', start);
}
