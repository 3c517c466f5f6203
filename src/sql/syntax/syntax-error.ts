export type SyntaxErrorCode =
  | 'parse-error'
  | 'multiple-statements'
  | 'not-a-query'
  | 'unsupported-syntax'
  | 'query-too-large'
  | 'query-too-deep';

/** The text is not one query that the parser understands. The message gives the cause and the remedy. */
export class SqlSyntaxError extends Error {
  override name = 'SqlSyntaxError';

  constructor(
    readonly code: SyntaxErrorCode,
    message: string,
    readonly offset: number,
    /** For `not-a-query`, and `multiple-statements` where one is no query: `DELETE`, `SELECT INTO`, `FOR UPDATE`… */
    readonly statement: string | null = null,
  ) {
    super(message);
  }
}

/** The line and column of an offset, both counted from 1. */
export function positionAt(sql: string, offset: number): { line: number; column: number } {
  const lines = sql.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1 };
}
