import type { Socket } from 'node:net';
import pg from 'pg';
import { connectPostgres } from '../../engines/connect/postgres.js';
import type { PostgresAddress } from '../../engines/connect/postgres-address.js';
import type { Link } from '../../engines/pool.js';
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
export class PostgresConnection implements Link {
  usable = true;
  #isDirect = false;
  readonly #statementNames = new Map<string, string>();

  private constructor(private readonly client: pg.Client) {
    client.on('error', () => void this.close());
  }

  static async open(address: PostgresAddress): Promise<PostgresConnection> {
    const { client, isDirect } = await connectPostgres(address, {
      types,
      query_timeout: STATEMENT_TIMEOUT_MS,
    });
    const connection = new PostgresConnection(client);
    try {
      connection.#isDirect = await isDirect();
      if (connection.#isDirect) await client.query(SESSION_SETTINGS);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  /** An idle connection does not keep the process alive. */
  setBusy(isBusy: boolean): void {
    const socket = this.client.connection.stream as Socket;
    if (isBusy) socket.ref();
    else socket.unref();
  }

  async begin(): Promise<void> {
    await this.client.query(this.#isDirect ? 'BEGIN' : BEGIN_WITH_SETTINGS);
  }

  async run(statement: Statement): Promise<unknown[]> {
    return (await this.client.query(this.#configOf(statement))).rows;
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

  #configOf(statement: Statement): pg.QueryConfig {
    if ('script' in statement) return { text: statement.script };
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
