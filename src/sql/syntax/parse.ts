import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import type { Token } from './lexer/token.js';
import { SQL_LIMITS } from './limits.js';
import { Cursor } from './parser/cursor.js';
import { expression } from './parser/expression.js';
import { STATEMENTS } from './parser/keywords.js';
import { parseQuery } from './parser/query.js';
import { SqlSyntaxError } from './syntax-error.js';
import type { Expr, Query } from './tree.js';

/** Parses exactly one query, or throws `SqlSyntaxError`. */
export function parse(sql: string, dialect: Dialect): Query {
  const cursor = open(sql, dialect);
  while (cursor.at(';')) cursor.next();
  if (sql.includes(';')) refuseSecondStatement(cursor);
  const query = parseQuery(cursor);
  while (cursor.at(';')) cursor.next();
  if (cursor.token.type !== 'end') cursor.fail('the end of the query');
  return query;
}

/** Parses exactly one expression, such as a filter, or throws `SqlSyntaxError`. */
export function parseExpression(sql: string, dialect: Dialect): Expr {
  const cursor = open(sql, dialect);
  const expr = expression(cursor);
  if (cursor.token.type !== 'end') cursor.fail('the end of the expression');
  return expr;
}

function open(sql: string, dialect: Dialect): Cursor {
  if (sql.length > SQL_LIMITS.bytes || Buffer.byteLength(sql) > SQL_LIMITS.bytes) {
    throw new SqlSyntaxError(
      'query-too-large',
      `The query is longer than ${SQL_LIMITS.bytes} bytes. Shorten it.`,
      0,
    );
  }
  // An engine would stop reading at a NUL, and a driver would replace half a surrogate pair.
  const stray = sql.search(/[\0\p{Surrogate}]/u);
  if (stray >= 0)
    throw new SqlSyntaxError(
      'parse-error',
      'The query holds a NUL or an invalid character. Remove it.',
      stray,
    );
  return new Cursor(sql, dialectSpec(dialect));
}

function refuseSecondStatement({ tokens, index }: Cursor): void {
  const starts: Token[] = [];
  let isStart = true;
  for (let at = index; at < tokens.length - 1; at++) {
    const token = tokens[at] as Token;
    const isEnd = token.type === 'symbol' && token.word === ';';
    if (isStart && !isEnd) starts.push(token);
    isStart = isEnd;
  }
  if (!starts[1]) return;
  const statement = starts.find(({ word }) => STATEMENTS.has(word))?.word ?? null;
  throw new SqlSyntaxError(
    'multiple-statements',
    'The text holds more than one statement. Send one query at a time.',
    starts[1].start,
    statement,
  );
}
