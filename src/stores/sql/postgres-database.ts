import { type PostgresAddress, postgresAddress } from '../../engines/connect/postgres-address.js';
import type { ServerUrl } from '../../engines/connect/server-url.js';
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
        waitMs: STATEMENT_TIMEOUT_MS,
      },
    );
  }

  all<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#alone({ text, values }) as Promise<Row[]>;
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

  #alone(statement: Statement): Promise<unknown[]> {
    return this.#use((connection) => connection.runAlone(statement).catch(this.#unavailable));
  }

  async #use<Result>(work: (connection: PostgresConnection) => Promise<Result>): Promise<Result> {
    let hasBegun = false;
    const result = this.#pool.use({ timeoutMs: LONGEST_TIMEOUT_MS }, async (connection) => {
      hasBegun = true;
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
      throw hasBegun ? error : new StorageError(this.label, error);
    } finally {
      this.#inHand.delete(result);
    }
  }

  readonly #unavailable = (error: unknown): never => {
    throw new StorageError(this.label, error);
  };
}
