import { messageOf } from '../../common/setup-error.js';
import { type PostgresAddress, postgresAddress } from '../../engines/connect/postgres-address.js';
import type { ServerUrl } from '../../engines/connect/server-url.js';
import { EngineError, StaleConnectionError } from '../../engines/engine-error.js';
import { LONGEST_TIMEOUT_MS } from '../../engines/limits.js';
import { Pool } from '../../engines/pool.js';
import { StorageError } from '../storage-error.js';
import type { Database, GroupedQuery, SqlValue, Statement, Work } from './database.js';
import { PostgresConnection, STATEMENT_TIMEOUT_MS } from './postgres-connection.js';
import { PostgresGroups } from './postgres-groups.js';
import { listen } from './postgres-listener.js';

const CONNECTIONS = 10;
const IDLE_MS = 10_000;

export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly label: string;
  readonly #address: PostgresAddress;
  readonly #pool: Pool<PostgresConnection>;
  readonly #inHand = new Set<Promise<unknown>>();
  readonly #groups = new PostgresGroups((query) => this.#alone(query));

  constructor(url: ServerUrl) {
    const address = postgresAddress(url);
    const servers = address.servers.map(
      ({ host, port }) => `${host.includes(':') ? `[${host}]` : host}:${port}`,
    );
    this.label = `postgres://${servers}/${address.startup.database}`;
    this.#address = address;
    this.#pool = new Pool(
      Math.min(CONNECTIONS, address.maxConnections),
      (signal) => PostgresConnection.open({ ...address, signal }),
      {
        idleMs: IDLE_MS,
        isRemote: true,
        waitMs: STATEMENT_TIMEOUT_MS,
      },
    );
  }

  all<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    const query = { text, values };
    return (/^\s*SELECT\b/.test(text) ? this.#read(query) : this.#alone(query)) as Promise<Row[]>;
  }

  async unsynced<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    const unhurried = `${text}, set_config('synchronous_commit', 'off', true) AS unsynced`;
    const rows = await this.all<Record<string, unknown>>(unhurried, ...values);
    return rows.map(({ unsynced: _, ...row }) => row as Row);
  }

  grouped<Row>(query: GroupedQuery): Promise<Row | undefined> {
    return this.#groups.add(query) as Promise<Row | undefined>;
  }

  transaction<Result>(work: () => Work<Result>): Promise<Result> {
    return this.#use(async (connection) => {
      await connection.begin().catch(this.#unavailable);
      const steps = work();
      let step = steps.next();
      while (!step.done) step = steps.next(await connection.run(step.value).catch(this.#unavailable));
      await connection.run({ script: 'COMMIT' }).catch(this.#unavailable);
      return step.value;
    });
  }

  watch(wake: () => void): () => void {
    return listen(this.#address, wake);
  }

  async close(): Promise<void> {
    await this.#groups.drain();
    await Promise.allSettled(this.#inHand);
    await this.#pool.close();
  }

  /** It needs none of our settings, which cost two round trips behind a pooler, and is safe to send again. */
  #read(statement: Statement): Promise<unknown[]> {
    return this.#use((connection) =>
      connection.run(statement).catch((error: unknown) => {
        if (connection.usable) return this.#unavailable(error);
        throw new StaleConnectionError(messageOf(error), { cause: error });
      }),
    );
  }

  #alone(statement: Statement): Promise<unknown[]> {
    return this.#use((connection) => connection.runAlone(statement).catch(this.#unavailable));
  }

  async #use<Result>(work: (connection: PostgresConnection) => Promise<Result>): Promise<Result> {
    const result = this.#pool.use({ timeoutMs: LONGEST_TIMEOUT_MS }, async (connection) => {
      connection.setBusy(true);
      try {
        return await work(connection);
      } catch (error) {
        // Closing the connection rolls back, even where a ROLLBACK would never be answered.
        await connection.close();
        throw error;
      } finally {
        connection.setBusy(false);
      }
    });
    this.#inHand.add(result);
    try {
      return await result;
    } catch (error) {
      throw error instanceof EngineError ? new StorageError(this.label, error) : error;
    } finally {
      this.#inHand.delete(result);
    }
  }

  readonly #unavailable = (error: unknown): never => {
    throw new StorageError(this.label, error);
  };
}
