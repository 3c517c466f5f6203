import type { Socket } from 'node:net';
import type { ConnectionOptions, FieldPacket, PrepareStatementInfo, ResultSetHeader } from 'mysql2';
import { connectMysql, type MysqlConnection } from '../connect/mysql.js';
import type { MysqlAddress } from '../connect/mysql-address.js';
import type { Parameter, ReadResult, StatementResult } from '../engine.js';
import { type EngineError, notAQuery, StaleConnectionError } from '../engine-error.js';
import { CANCEL_TIMEOUT_MS, type Caps, UNCAPPED, wireLimit } from '../limits.js';
import { settingUp } from '../opening.js';
import type { Link } from '../pool.js';
import { RowCollector } from '../row-collector.js';
import type { Line, Witness } from '../silence.js';
import { mysqlError } from './errors.js';
import { isMistakableBit, throughTable } from './stored-bits.js';
import { decodeValue, resultColumn, typeCast } from './values.js';

const SERVER = `concat(@@hostname, ':', @@port)`;

const DRIVER_OPTIONS: ConnectionOptions = {
  flags: ['-LOCAL_FILES', '-IGNORE_SPACE', '-MULTI_STATEMENTS'],
  rowsAsArray: true,
  supportBigNumbers: true,
  bigNumberStrings: true,
  dateStrings: true,
  jsonStrings: true,
  typeCast,
};

export class MysqlLink implements Link, Line {
  usable = true;
  readonly line: Line = this;
  askedAt: number | null = null;
  mariadb = false;
  private server = '';
  /** A proxy such as ProxySQL makes up the thread's number that it gives its client. */
  private isDirect = false;
  /** Fails the call in hand. The driver leaves some unanswered when their socket closes. */
  private abandon: ((error: EngineError) => void) | undefined;
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly address: MysqlAddress,
    private readonly connection: MysqlConnection,
  ) {
    this.connection.on('error', (error) => {
      this.abandon?.(mysqlError(error, 'run'));
      void this.close();
    });
  }

  static async connect(
    address: MysqlAddress,
    sessionSettings?: string,
    signal?: AbortSignal,
  ): Promise<MysqlLink> {
    const link = new MysqlLink(address, await connectMysql({ ...address, signal }, DRIVER_OPTIONS));
    return settingUp(link, signal, async () => {
      const [[version, server, thread] = []] = await link.command(
        `SELECT version(), ${SERVER}, connection_id()`,
      );
      link.isDirect = Number(thread) === link.connection.threadId;
      link.mariadb = /mariadb/i.test(String(version));
      link.server = String(server);
      if (sessionSettings) await link.command(`SET NAMES utf8mb4, time_zone = '+00:00', ${sessionSettings}`);
    });
  }

  get socket(): Socket {
    return this.connection.stream;
  }

  /** Runs one of the gateway's own statements. */
  command(sql: string): Promise<unknown[][]> {
    return this.call((resolve, fail) => {
      this.connection.query(sql, (error, rows) =>
        error ? fail(error, 'run') : resolve(rows as unknown[][]),
      );
    });
  }

  /** The first statement of some work, which can be sent again if the connection turns out to be dead. */
  async start(sql: string): Promise<void> {
    await this.command(sql).catch((error: EngineError) => {
      throw error.fault === 'connection' ? new StaleConnectionError(error.message) : error;
    });
  }

  read(sql: string, caps: Caps): Promise<ReadResult> {
    return this.preparedQuery(sql, async (statement, fields) => {
      if (!fields.some(isMistakableBit)) return this.run(statement, [], caps);
      const result = await this.prepared(throughTable(sql, fields.length, caps), (own) =>
        this.run(own, [], caps, fields),
      );
      return { ...result, columns: fields.map(resultColumn) };
    });
  }

  /** Null if the role may run the query, but not see its plan. */
  explain(sql: string): Promise<ReadResult | null> {
    return this.preparedQuery(sql, () =>
      this.prepared(`EXPLAIN FORMAT=TRADITIONAL ${sql}`, (plan) => this.run(plan, [], UNCAPPED)).catch(
        (error: EngineError) => (error.fault === 'permission' ? null : Promise.reject(error)),
      ),
    );
  }

  /** Checks a statement's names and privileges. Unlike running it, this waits for no LOCK TABLES. */
  prepareOnly(sql: string): Promise<void> {
    return this.prepared(sql, async () => {});
  }

  async execute(sql: string, parameters: readonly Parameter[]): Promise<StatementResult> {
    const values = parameters.map((value) =>
      value instanceof Uint8Array ? Buffer.from(value) : typeof value === 'bigint' ? String(value) : value,
    );
    const { columns, rows, header } = await this.prepared(sql, (statement) =>
      this.run(statement, values, UNCAPPED),
    );
    const insertId = String(header?.insertId ?? 0);
    return {
      columns,
      rows,
      changed: Number(header?.affectedRows ?? 0),
      ...(insertId !== '0' && { insertId }),
    };
  }

  witness(): Promise<Witness | null> {
    return this.isDirect ? this.secondConnection() : Promise.resolve(null);
  }

  cut(): void {
    this.abandon?.(new StaleConnectionError('The connection went silent.'));
    this.abandon = undefined;
    void this.close();
  }

  close(): Promise<void> {
    this.usable = false;
    this.closing ??= this.end();
    return this.closing;
  }

  private async end(): Promise<void> {
    const wasBusy = this.abandon !== undefined;
    this.abandon?.(mysqlError(new Error('The connection has been closed.'), 'run'));
    if (!wasBusy) this.connection.end(() => {});
    this.connection.destroy();
    this.connection.stream.destroy();
    if (wasBusy && this.server) await this.kill().catch(() => {});
  }

  /** A server goes on with a query whose client has left. */
  private async kill(): Promise<void> {
    const other = await this.secondConnection();
    await other.endSession().finally(() => other.close());
  }

  private async secondConnection(): Promise<Witness> {
    const other = await MysqlLink.connect({ ...this.address, connectTimeoutMs: CANCEL_TIMEOUT_MS });
    // Behind a load balancer, our thread's number may be another client's on another server.
    const isSameServer = other.server === this.server;
    other.server = '';
    const { threadId } = this.connection;
    const busy = `SELECT 1 FROM information_schema.processlist WHERE id = ${threadId} AND command <> 'Sleep'`;
    return {
      seesIdle: async () => (isSameServer ? (await other.command(busy)).length === 0 : null),
      endSession: async () => isSameServer && other.command(`KILL ${threadId}`),
      close: () => other.close(),
    };
  }

  /** `SELECT … INTO OUTFILE` writes a file even in a read-only transaction. It has no result columns. */
  private preparedQuery<T>(
    sql: string,
    work: (statement: PrepareStatementInfo, fields: readonly FieldPacket[]) => Promise<T>,
  ): Promise<T> {
    return this.prepared(sql, async (statement) => {
      const fields = 'columns' in statement && Array.isArray(statement.columns) ? statement.columns : [];
      if (fields.length === 0) throw notAQuery();
      return work(statement, fields);
    });
  }

  private async prepared<T>(sql: string, work: (statement: PrepareStatementInfo) => Promise<T>): Promise<T> {
    const statement = await this.call<PrepareStatementInfo>((resolve, fail) => {
      this.connection.prepare(sql, (error, info) => (error ? fail(error, 'prepare') : resolve(info)));
    });
    try {
      return await work(statement);
    } finally {
      // The server holds only so many for all its clients. The driver's `unprepare` does not know of this one.
      if (this.usable) statement.close();
    }
  }

  private run(
    statement: PrepareStatementInfo,
    values: unknown[],
    caps: Caps,
    asWritten: readonly FieldPacket[] = [],
  ): Promise<ReadResult & { header?: ResultSetHeader }> {
    return this.call((resolve, fail) => {
      const { stream } = this.connection;
      const collector = new RowCollector(caps);
      let fields: readonly FieldPacket[] = [];
      let header: ResultSetHeader | undefined;
      let room = wireLimit(caps);
      const finish = (): void => {
        stream.off('data', onData);
        resolve({ columns: fields.map(resultColumn), rows: collector.rows, cutBy: collector.cutBy, header });
      };
      const leaveTheRest = (): void => {
        if (!this.usable) return;
        finish();
        void this.close();
      };
      const onData = (chunk: Buffer): void => {
        room -= chunk.length;
        if (room >= 0) return;
        collector.offer(() => null);
        leaveTheRest();
      };
      stream.on('data', onData);
      statement
        .execute(values)
        .on('fields', (described?: FieldPacket[]) => {
          fields = (described ?? []).map((field, index) => {
            const written = asWritten[index];
            return written && isMistakableBit(written) ? written : field;
          });
        })
        .on('result', (row: unknown[] | ResultSetHeader) => {
          if (!Array.isArray(row)) header = row;
          // The session's select limit sends one row past the cap. A query's own LIMIT overrides it.
          else if (collector.cutBy) leaveTheRest();
          else collector.offer(() => row.map((value, index) => decodeValue(value, fields[index])));
        })
        .on('error', (error: unknown) => fail(error, 'run'))
        .on('end', finish);
    });
  }

  private call<T>(
    send: (resolve: (value: T) => void, fail: (error: unknown, stage: 'prepare' | 'run') => void) => void,
  ): Promise<T> {
    if (!this.usable) return Promise.reject(new StaleConnectionError('The connection has been lost.'));
    return new Promise<T>((resolve, reject) => {
      this.abandon = reject;
      this.askedAt = this.socket.bytesWritten;
      send(resolve, (cause, stage) => {
        const error = mysqlError(cause, stage);
        reject(error);
        if (error.fault === 'connection') void this.close();
      });
    }).finally(() => {
      this.abandon = undefined;
      this.askedAt = null;
    });
  }
}
