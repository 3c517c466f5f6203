export type SqlValue = string | number | null;

/** SQL for both databases: parameters are `$1`, `$2`…, and tables are written `countersign.name`. */
export interface Query {
  readonly text: string;
  readonly values: readonly SqlValue[];
}

/** A plain `SELECT` of at most one row. It may call a function that writes. */
export interface GroupedQuery extends Query {
  /** Names what it locks. A group runs in this order, so that two groups do not deadlock. */
  readonly lock?: string;
}

/** Rows for one table, all with the same keys in the same order. Each driver has its own fast way. */
export interface BulkInsert {
  readonly table: string;
  readonly rows: readonly Readonly<Record<string, SqlValue>>[];
}

export interface Script {
  readonly script: string;
  /** It has no time limit. */
  readonly isLong?: boolean;
}

export type Statement = Query | BulkInsert | Script;

/**
 * Work that yields statements and is resumed with their rows. PostgreSQL awaits each one. SQLite runs the
 * whole of it synchronously, so its write lock is never held across a turn of the event loop.
 */
export type Work<Result> = Generator<Statement, Result, unknown[]>;

export function* query<Row = never>(text: string, ...values: SqlValue[]): Work<Row[]> {
  return (yield { text, values }) as Row[];
}

export interface Database {
  readonly dialect: 'sqlite' | 'postgres';
  /** Names the database in a message. It holds no password. */
  readonly label: string;
  /** One statement, in a transaction of its own. A `SELECT` must not write. */
  all<Row = never>(text: string, ...values: SqlValue[]): Promise<Row[]>;
  /** Like `all`, for a write with a `RETURNING` list that may be lost with the power, and so waits for no disk. */
  unsynced<Row = never>(text: string, ...values: SqlValue[]): Promise<Row[]>;
  /** Like `all`, but it may share a round trip and a commit with others of the same text. */
  grouped<Row>(query: GroupedQuery): Promise<Row | undefined>;
  /** `work` may be rolled back and started again, so it must change nothing else. */
  transaction<Result>(work: () => Work<Result>): Promise<Result>;
  /** Calls `wake` whenever another process may have added to the audit chain. Returns how to stop. */
  watch(wake: () => void): () => void;
  close(): Promise<void>;
}

/** SQLite has one writer at a time, so only PostgreSQL needs to lock the rows that it reads. */
export const forUpdate = (database: Database, mode: '' | 'SKIP LOCKED' = ''): string =>
  database.dialect === 'postgres' ? `FOR UPDATE ${mode}` : '';
