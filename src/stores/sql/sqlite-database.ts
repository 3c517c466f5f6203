import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { StorageError } from '../storage-error.js';
import type { Database, GroupedQuery, SqlValue, Statement, Work } from './database.js';

const LONGEST_WAIT_MS = 30_000;
const LARGEST_GROUP = 100;
/** A group takes no more members once it has held the event loop this long. */
const GROUP_MS = 8;
const POLL_MS = 100;

const forSqlite = (text: string): string => text.replaceAll('countersign.', '').replace(/\$(\d+)/g, '?$1');

/** By SQLite's own words, since the driver leaves the result code off some of its errors. */
export const failedWith = (error: unknown, words: 'database is locked' | 'file is not a database'): boolean =>
  error instanceof StorageError && error.message.endsWith(words);

interface Waiting {
  readonly work: () => Work<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly #prepared = new Map<string, StatementSyncInstance>();
  readonly #waiting: Waiting[] = [];
  #committing: Promise<void> | null = null;

  constructor(
    private readonly connection: DatabaseSyncInstance,
    readonly label: string,
  ) {}

  all<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#whenFree(() => this.#run({ text, values }) as Row[]);
  }

  unsynced<Row>(text: string, ...values: SqlValue[]): Promise<Row[]> {
    return this.#whenFree(() => {
      this.#run({ script: 'PRAGMA synchronous = NORMAL' });
      try {
        return this.#run({ text, values }) as Row[];
      } finally {
        this.#run({ script: 'PRAGMA synchronous = FULL' });
      }
    });
  }

  /** There is no round trip to share. */
  grouped<Row>(query: GroupedQuery): Promise<Row | undefined> {
    return this.#whenFree(() => this.#run(query)[0] as Row | undefined);
  }

  /** Transactions that are asked for in one turn of the event loop share one commit, and so one sync. */
  transaction<Result>(work: () => Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ work, resolve, reject });
      this.#committing ??= this.#commitWaiting();
    });
  }

  watch(wake: () => void): () => void {
    const timer = setInterval(wake, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  async close(): Promise<void> {
    await this.#committing;
    this.#prepared.clear();
    if (this.connection.isOpen) this.connection.close();
  }

  async #commitWaiting(): Promise<void> {
    while (this.#waiting.length > 0) {
      await nextTurn();
      await this.#commit(this.#waiting.splice(0, LARGEST_GROUP));
    }
    this.#committing = null;
  }

  async #commit(group: readonly Waiting[]): Promise<void> {
    try {
      const results = await this.#whenFree(() => this.#atomically(group));
      for (const [index, result] of results.entries()) group[index]?.resolve(result);
      this.#waiting.unshift(...group.slice(results.length));
    } catch (error) {
      // All were rolled back. Each is tried alone, so that one's fault is not another's.
      const isShared = group.length === 1 || failedWith(error, 'database is locked');
      for (const waiting of group) {
        if (isShared) waiting.reject(error);
        else await this.#commit([waiting]);
      }
    }
  }

  #atomically(group: readonly Waiting[]): unknown[] {
    this.#run({ text: 'BEGIN IMMEDIATE', values: [] });
    try {
      const [results, until]: [unknown[], number] = [[], performance.now() + GROUP_MS];
      for (const { work } of group) {
        const steps = work();
        let step = steps.next();
        while (!step.done) step = steps.next(this.#run(step.value));
        results.push(step.value);
        if (performance.now() > until) break;
      }
      this.#run({ text: 'COMMIT', values: [] });
      return results;
    } catch (error) {
      if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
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
