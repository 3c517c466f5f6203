import {
  blobValue,
  type DuckDBConnection,
  type DuckDBPreparedStatement,
  type DuckDBResult,
  ResultReturnType,
  StatementType,
} from '@duckdb/node-api';
import type { Parameter, ReadResult, StatementResult } from '../engine.js';
import { EngineError, notAQuery } from '../engine-error.js';
import { type Caps, UNCAPPED } from '../limits.js';
import { RowCollector } from '../row-collector.js';
import { duckdbError } from './errors.js';
import { decodeRow, resultColumn } from './values.js';

const ROW_STATEMENTS = [
  StatementType.SELECT,
  StatementType.INSERT,
  StatementType.UPDATE,
  StatementType.DELETE,
];

// DuckDB turns a PIVOT that lists no values into a CREATE TYPE and a query.
const PIVOT = /\bpivot/i;

const isPlainlyOneQuery = (sql: string): boolean =>
  /^(?:select|with)\b/i.test(sql) && !/;|\b(?:insert|update|delete|merge)\b/i.test(sql) && !PIVOT.test(sql);

export class Connection {
  /** A statement since the last commit may have changed the schema. */
  changedSchema = false;
  private running: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;

  /** A file that was opened read-only is its own wall, so reads of it need no transaction. */
  constructor(
    private readonly connection: DuckDBConnection,
    private readonly isFileReadOnly: boolean,
    private readonly onClosed?: () => void,
  ) {}

  get usable(): boolean {
    return this.closing === undefined;
  }

  async read(sql: string, caps: Caps, parameters: readonly string[] = []): Promise<ReadResult> {
    const result = await this.readOnly(() =>
      this.preparedQuery(sql, async (query) => collect(await bound(query, parameters).stream(), caps)),
    );
    // With no rollback, a query that was cut keeps its memory until the connection's next statement.
    if (result.cutBy && this.isFileReadOnly) await this.command('SELECT 1').catch(() => this.close());
    return result;
  }

  /** The plan as JSON. DuckDB binds a prepared statement twice, so only a text that leaves a doubt is prepared. */
  explain(sql: string, parameters: readonly string[] = []): Promise<string> {
    return this.readOnly(async () => {
      if (!isPlainlyOneQuery(sql)) await this.preparedQuery(sql, async () => {});
      const explain = `EXPLAIN (FORMAT JSON) ${sql}`;
      const result = await (parameters.length > 0
        ? this.prepared(explain, (statement) =>
            this.track('prepare', () => bound(statement, parameters).run()),
          )
        : this.track('prepare', () => this.connection.run(explain)));
      try {
        return String(result.getChunk(0).getColumnVector(1).getItem(0));
      } finally {
        result.closeSync();
      }
    });
  }

  execute(sql: string, parameters: readonly Parameter[]): Promise<StatementResult> {
    return this.prepared(sql, async (statement) => {
      if (!ROW_STATEMENTS.includes(statement.statementType)) this.changedSchema = true;
      statement.bind(parameters.map((value) => (value instanceof Uint8Array ? blobValue(value) : value)));
      const result = await statement.run();
      if (result.returnType !== ResultReturnType.QUERY_RESULT)
        return { columns: [], rows: [], changed: result.rowsChanged };
      const { columns, rows } = await collect(result, UNCAPPED);
      return { columns, rows, changed: statement.statementType === StatementType.SELECT ? 0 : rows.length };
    });
  }

  command(sql: string): Promise<unknown> {
    return this.track('run', () => this.connection.run(sql));
  }

  close(): Promise<void> {
    this.closing ??= this.interrupt();
    return this.closing;
  }

  private async interrupt(): Promise<void> {
    // An interrupt that arrives just as a query starts is lost, so it is repeated.
    const timer = setInterval(() => this.connection.interrupt(), 5);
    await this.running.catch(() => {});
    clearInterval(timer);
    this.connection.closeSync();
    this.onClosed?.();
  }

  private async readOnly<T>(work: () => Promise<T>): Promise<T> {
    if (this.isFileReadOnly) return work();
    await this.command('BEGIN TRANSACTION READ ONLY');
    try {
      return await work();
    } finally {
      await this.command('ROLLBACK').catch(() => this.close());
    }
  }

  private preparedQuery<T>(sql: string, work: (query: DuckDBPreparedStatement) => Promise<T>): Promise<T> {
    return this.prepared(sql, async (statement) => {
      if (statement.statementType === StatementType.MULTI && PIVOT.test(sql))
        throw new EngineError(
          'invalid',
          `A PIVOT must list its values, as in ON region IN ('east', 'west').`,
        );
      if (statement.statementType !== StatementType.SELECT) throw notAQuery();
      return work(statement);
    });
  }

  private async prepared<T>(
    sql: string,
    work: (statement: DuckDBPreparedStatement) => Promise<T>,
  ): Promise<T> {
    const statement = await this.track('prepare', () => this.connection.prepare(sql));
    return this.track('run', () => work(statement).finally(() => statement.destroySync()));
  }

  private async track<T>(stage: 'prepare' | 'run', start: () => Promise<T>): Promise<T> {
    if (!this.usable) throw new EngineError('connection', 'The connection has been closed.');
    const running = start();
    this.running = running;
    try {
      return await running;
    } catch (error) {
      throw duckdbError(error, stage);
    }
  }
}

/** Binds the places that the statement names, which need not be all. */
function bound(statement: DuckDBPreparedStatement, parameters: readonly string[]): DuckDBPreparedStatement {
  for (const [index, value] of parameters.slice(0, statement.parameterCount).entries())
    statement.bindVarchar(index + 1, value);
  return statement;
}

async function collect(result: DuckDBResult, caps: Caps): Promise<ReadResult> {
  try {
    const columns = result.columnNames().map((name, index) => resultColumn(name, result.columnType(index)));
    const collector = new RowCollector(caps);
    for await (const chunk of result) {
      const vectors = columns.map((_, index) => chunk.getColumnVector(index));
      const { rowCount } = chunk;
      for (let row = 0; row < rowCount && !collector.cutBy; row++)
        collector.offer(() => decodeRow(vectors, row, collector.bytesLeft));
      if (collector.cutBy) break;
    }
    return { columns, rows: collector.rows, cutBy: collector.cutBy };
  } finally {
    result.closeSync();
  }
}
