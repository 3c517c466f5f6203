import type { Lexical } from '../../dialects/questions/lexical.js';
import { SqlSyntaxError } from '../syntax-error.js';

/** The characters outside ASCII that DuckDB replaces with a space before it parses. */
export const isUnicodeSpace = (code: number): boolean =>
  code === 0xa0 ||
  (code >= 0x2000 && code <= 0x200f) ||
  code === 0x202f ||
  code === 0x205f ||
  code === 0x2060 ||
  code === 0x3000 ||
  code === 0xfeff;

/** The offset of the next character that is neither white space nor in a comment. */
export function skipBlanks(sql: string, offset: number, lexical: Lexical): number {
  let at = offset;
  while (at < sql.length) {
    const code = sql.charCodeAt(at);
    if (code === 32 || (code >= 9 && code <= 13)) at++;
    else if (code > 47) {
      if (
        code < 0xa0 ||
        !(lexical.replacesUnicodeSpaces
          ? isUnicodeSpace(code)
          : code === 0xfeff && (at === 0 || lexical.skipsByteOrderMarkAnywhere))
      )
        break;
      at++;
    } else if (startsLineComment(sql, at, lexical)) at = lineEnd(sql, at, lexical);
    else if (sql.startsWith('/*', at)) at = blockCommentEnd(sql, at, lexical);
    else break;
  }
  return at;
}

function startsLineComment(sql: string, at: number, lexical: Lexical): boolean {
  switch (sql[at]) {
    case '-':
      return sql[at + 1] === '-' && !(lexical.dashCommentNeedsSpace && sql.charCodeAt(at + 2) > 32);
    case '#':
      return lexical.hasHashComments;
    case '/':
      return lexical.hasSlashComments && sql[at + 1] === '/';
    default:
      return false;
  }
}

function lineEnd(sql: string, offset: number, lexical: Lexical): number {
  const returnEnds = lexical.returnEndsLineComment;
  let at = offset;
  while (at < sql.length && sql[at] !== '\n' && !(returnEnds && sql[at] === '\r')) at++;
  return at;
}

function blockCommentEnd(sql: string, start: number, lexical: Lexical): number {
  if (lexical.runsBangComments && (sql[start + 2] === '!' || sql.startsWith('M!', start + 2))) {
    throw new SqlSyntaxError(
      'unsupported-syntax',
      'A /*! … */ comment holds SQL that the server would run. Write that SQL outside the comment.',
      start,
    );
  }
  const nests = lexical.nestsBlockComments;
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
  if (lexical.endOfTextClosesComment) return sql.length;
  throw new SqlSyntaxError('parse-error', 'This comment never ends. Close it with */.', start);
}
