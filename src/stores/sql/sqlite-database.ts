import { setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { StorageError } from '../storage-error.js';
import type { Database, SqlValue, Statement, Work } from './database.js';

const LONGEST_WAIT_MS = 30_000;
const POLL_MS = 100;

const forSqlite = (text: string): string => text.replaceAll('countersign.', '').replace(/\$(\d+)/g, '?$1');

/** By SQLite's own words, since the driver leaves the result code off some of its errors. */
export const failedWith = (error: unknown, words: 'database is locked' | 'file is not a database'): boolean =>
  error instanceof StorageError && error.message.endsWith(words);

export class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly #prepared = new Map<string, StatementSyncInstance>();

  constructor(
    private readonly connection: DatabaseSyncInstance,
    readonly label: string,
  ) {}

  all<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#whenFree(() => this.#run({ text, values }) as Row[]);
  }

  transaction<Result>(work: () => Work<Result>): Promise<Result> {
    return this.#whenFree(() => {
      this.#run({ text: 'BEGIN IMMEDIATE', values: [] });
      try {
        const steps = work();
        let step = steps.next();
        while (!step.done) step = steps.next(this.#run(step.value));
        this.#run({ text: 'COMMIT', values: [] });
        return step.value;
      } catch (error) {
        if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
        throw error;
      }
    });
  }

  watch(wake: () => void): () => void {
    const timer = setInterval(wake, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  async close(): Promise<void> {
    this.#prepared.clear();
    if (this.connection.isOpen) this.connection.close();
  }

  /** SQLite's own busy timeout would stop the event loop for as long as it waited. */
  async #whenFree<Result>(attempt: () => Result): Promise<Result> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (;;) {
      try {
        return attempt();
      } catch (error) {
        if (!failedWith(error, 'database is locked') || performance.now() > deadline) throw error;
        await sleep(1 + Math.random() * 4);
      }
    }
  }

  #run(statement: Statement): unknown[] {
    try {
      if ('text' in statement) return this.#prepare(statement.text).all(...statement.values);
      if ('script' in statement) this.connection.exec(forSqlite(statement.script));
      else {
        const columns = Object.keys(statement.rows[0] ?? {});
        const marks = columns.map(() => '?');
        const insert = this.#prepare(`INSERT INTO ${statement.table} (${columns}) VALUES (${marks})`);
        for (const row of statement.rows) insert.run(...Object.values(row));
      }
      return [];
    } catch (error) {
      throw new StorageError(this.label, error);
    }
  }

  #prepare(text: string): StatementSyncInstance {
    let statement = this.#prepared.get(text);
    if (!statement) {
      statement = this.connection.prepare(forSqlite(text));
      this.#prepared.set(text, statement);
    }
    return statement;
  }
}
