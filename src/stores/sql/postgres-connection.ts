import type { Socket } from 'node:net';
import pg from 'pg';
import { connectPostgres } from '../../engines/connect/postgres.js';
import type { PostgresAddress } from '../../engines/connect/postgres-address.js';
import { LONGEST_TIMEOUT_MS } from '../../engines/limits.js';
import { settingUp } from '../../engines/opening.js';
import type { Link } from '../../engines/pool.js';
import { PostgresLink } from '../../engines/postgres/link.js';
import { WHO_AM_I } from '../../engines/postgres/witness.js';
import type { Line, Witness } from '../../engines/silence.js';
import type { Statement } from './database.js';

export const STATEMENT_TIMEOUT_MS = 60_000;

// A process that freezes in a transaction does not hold its locks for long, and an acknowledged commit is on
// disk whatever the server's default is.
const settings = (isLocal: boolean): string => `
  SELECT set_config('idle_in_transaction_session_timeout', '30s', ${isLocal});
  SELECT set_config('synchronous_commit', 'on', ${isLocal}) WHERE current_setting('synchronous_commit') = 'off'`;

// The guards rely on read committed.
const SESSION_SETTINGS = `SET default_transaction_isolation = 'read committed'; ${settings(false)}`;
const BEGIN_WITH_SETTINGS = `BEGIN ISOLATION LEVEL READ COMMITTED; ${settings(true)}`;

const types = new pg.TypeOverrides();
// Our big integers are sequence numbers, counts and milliseconds: all are exact as doubles.
types.setTypeParser(pg.types.builtins.INT8, Number);

/** One connection to a Docket. Behind a pooler the session is not ours, so nothing outlives a transaction. */
export class PostgresConnection implements Link, Line {
  usable = true;
  readonly line: Line = this;
  askedAt: number | null = null;
  #identity: string[] | undefined;
  #isDirect = false;
  readonly #statementNames = new Map<string, string>();

  private constructor(
    private readonly client: pg.Client,
    private readonly address: PostgresAddress,
  ) {
    client.on('error', () => void this.close());
  }

  static async open(address: PostgresAddress): Promise<PostgresConnection> {
    const { client, isDirect } = await connectPostgres(address, {
      types,
      query_timeout: STATEMENT_TIMEOUT_MS,
    });
    const connection = new PostgresConnection(client, address);
    return settingUp(connection, address.signal, async () => {
      connection.#isDirect = await isDirect();
      if (connection.#isDirect) {
        await client.query(SESSION_SETTINGS);
        // A server that only speaks PostgreSQL's protocol may not know it.
        const found = await client.query({ text: WHO_AM_I, rowMode: 'array' }).catch(() => null);
        connection.#identity = found?.rows[0]?.map(String);
      }
    });
  }

  /** An idle connection does not keep the process alive. */
  setBusy(isBusy: boolean): void {
    if (isBusy) this.socket.ref();
    else this.socket.unref();
  }

  get socket(): Socket {
    return this.client.connection.stream as Socket;
  }

  async witness(): Promise<Witness | null> {
    return this.#identity ? PostgresLink.witnessOf(this.address, this.#identity) : null;
  }

  cut(): void {
    this.usable = false;
    this.socket.destroy(new Error('The connection went silent.'));
  }

  async begin(): Promise<void> {
    await this.run({ script: this.#isDirect ? 'BEGIN' : BEGIN_WITH_SETTINGS });
  }

  async run(statement: Statement): Promise<unknown[]> {
    this.askedAt = this.socket.bytesWritten;
    try {
      return (await this.client.query(this.#configOf(statement))).rows;
    } finally {
      this.askedAt = null;
    }
  }

  /** Runs a statement as a transaction of its own. */
  async runAlone(statement: Statement): Promise<unknown[]> {
    if (this.#isDirect) return this.run(statement);
    await this.begin();
    const rows = await this.run(statement);
    await this.run({ script: 'COMMIT' });
    return rows;
  }

  async close(): Promise<void> {
    this.usable = false;
    // The goodbye is not waited for, since a server that is lost would never answer it.
    this.client.end().catch(() => {});
    this.client.connection.stream.destroy();
  }

  #configOf(statement: Statement): pg.QueryConfig & { query_timeout?: number } {
    if ('script' in statement)
      return { text: statement.script, ...(statement.isLong && { query_timeout: LONGEST_TIMEOUT_MS }) };
    if ('rows' in statement) {
      const { table, rows } = statement;
      const columns = Object.keys(rows[0] ?? {});
      return this.#configOf({
        text: `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1)`,
        values: [JSON.stringify(rows)],
      });
    }
    const { text, values } = statement;
    if (!this.#isDirect) return { text, values: [...values] };
    const name = this.#statementNames.get(text) ?? `countersign_${this.#statementNames.size}`;
    this.#statementNames.set(text, name);
    return { name, text, values: [...values] };
  }
}
