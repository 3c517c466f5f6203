import pg from 'pg';
import { SetupError } from '../../common/setup-error.js';
import { StorageError } from '../storage-error.js';
import type { Database, GroupedQuery, SqlValue, Statement, Work } from './database.js';
import { PostgresGroups } from './postgres-groups.js';
import { listen } from './postgres-listener.js';

// The guards rely on read committed. An acknowledged commit is on disk whatever the server's default is, and
// a process that freezes in a transaction does not hold its locks for long.
const SESSION_SETTINGS = `
  SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = '30s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly label: string;
  readonly #config: pg.ClientConfig;
  readonly #pool: pg.Pool;
  readonly #statementNames = new Map<string, string>();
  readonly #groups = new PostgresGroups((query) => this.#run(this.#pool, query));

  constructor(url: string) {
    const parsed = URL.parse(url);
    // A `/`, `?` or `#` in a password ends the authority early, and leaves the `@` after it.
    if (!parsed || `${parsed.pathname}${parsed.hash}`.includes('@') || /^\?[^=]*@/.test(parsed.search)) {
      throw new SetupError(
        "The Docket's URL is not valid. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any special character in the password.",
      );
    }
    this.label = `postgres://${parsed.host}${parsed.pathname}`;
    const types = new pg.TypeOverrides();
    // Our big integers are sequence numbers, counts and milliseconds: all are exact as doubles.
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.#config = {
      connectionString: url,
      fallback_application_name: 'countersign',
      connectionTimeoutMillis: 10_000,
      query_timeout: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    };
    this.#pool = new pg.Pool({
      ...this.#config,
      allowExitOnIdle: true,
      onConnect: (client) => client.query(SESSION_SETTINGS),
    });
    // A lost connection fails the query in hand and leaves the pool. Unheard, its event would end the process.
    this.#pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  }

  all<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#run(this.#pool, { text, values }) as Promise<Row[]>;
  }

  grouped<Row>(query: GroupedQuery): Promise<Row | undefined> {
    return this.#groups.add(query) as Promise<Row | undefined>;
  }

  async transaction<Result>(work: () => Work<Result>): Promise<Result> {
    const client = await this.#pool.connect().catch((error) => {
      throw new StorageError(this.label, error);
    });
    try {
      await this.#run(client, { script: 'BEGIN' });
      const steps = work();
      let step = steps.next();
      while (!step.done) step = steps.next(await this.#run(client, step.value));
      await this.#run(client, { script: 'COMMIT' });
      client.release();
      return step.value;
    } catch (error) {
      // Closing the connection rolls back, even where a ROLLBACK would never be answered.
      client.release(true);
      throw error;
    }
  }

  watch(wake: () => void): () => void {
    return listen(this.#config, wake);
  }

  async close(): Promise<void> {
    await this.#groups.drain();
    if (!this.#pool.ending) await this.#pool.end();
  }

  async #run(client: pg.Pool | pg.PoolClient, statement: Statement): Promise<unknown[]> {
    try {
      return (await client.query(this.#configOf(statement))).rows;
    } catch (error) {
      throw new StorageError(this.label, error);
    }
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
    const name = this.#statementNames.get(statement.text) ?? `countersign_${this.#statementNames.size}`;
    this.#statementNames.set(statement.text, name);
    return { name, text: statement.text, values: [...statement.values] };
  }
}

function ignore(): void {}
