import type { Json } from '../common/json.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';

export interface ResultColumn {
  readonly name: string;
  /** The engine's name for the type, or `''` where it has none. */
  readonly type: string;
  /** Its text values are numbers: decimals, and integers that a float would round. */
  readonly numeric: boolean;
}

/**
 * Values are exact JSON. Decimals, and integers past 2^53, are text; dates and times are ISO 8601 text,
 * with a zone only if the type has one.
 */
export interface ReadResult {
  readonly columns: readonly ResultColumn[];
  readonly rows: readonly (readonly Json[])[];
  /** The cap that cut the result, if the query had more to give. */
  readonly cutBy: 'rows' | 'bytes' | null;
  /** What `schemaVersion()` would give, where the engine learnt that with no round trip of its own. */
  readonly schemaVersion?: string;
}

export interface CallOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  /** Set locally as `countersign.principal` in PostgreSQL, for row-level security. */
  readonly principal?: string | null;
  /**
   * Text for the query's numbered places: `$1` in PostgreSQL and DuckDB, `?1` in SQLite, `@countersign_1` in
   * MySQL. It is secret, and reaches no statement's text, no error and no other query.
   */
  readonly parameters?: readonly string[];
}

export interface ReadOptions extends CallOptions {
  readonly maxRows: number;
  readonly maxBytes: number;
  /** Asks for the result's `schemaVersion`. */
  readonly withSchemaVersion?: boolean;
}

/** The planner's estimates; null where the engine gives none. */
export interface Plan {
  readonly rowsScanned: number | null;
  readonly costUsd: number | null;
  /** Why a query that the database accepts has no plan, and the remedy. */
  readonly unplanned?: string;
}

/** The read-only side of one database. Every method rejects with an `EngineError`. */
export interface Engine {
  readonly dialect: Dialect;
  /** Where `schemaVersion()` is not cheap: how long the gateway may go by its last answer. */
  readonly schemaKeptMs?: number;
  /** Its connections are a host's, without the settings that some policies rely on. */
  readonly isForeign?: boolean;
  /** Its plans may have a `costUsd`. */
  readonly estimatesCost?: boolean;
  /** How many reads and plans its callers may run at once. 10 by default. */
  readonly concurrency?: number;
  /** Reads the catalog afresh. Where that is costly, it may leave out all but these schemas. */
  catalog(schemas?: readonly string[]): Promise<Catalog>;
  /** A cheap token that differs whenever `catalog()` would. */
  schemaVersion(schemas?: readonly string[]): Promise<string>;
  /** Plans one query without running it. */
  plan(sql: string, options: CallOptions): Promise<Plan>;
  read(sql: string, options: ReadOptions): Promise<ReadResult>;
  close(): Promise<void>;
}

/** Text is converted by the database to the type of its place, so decimals and dates lose nothing. */
export type Parameter = string | number | bigint | boolean | Uint8Array | null;

export interface StatementResult extends Pick<ReadResult, 'columns' | 'rows'> {
  /** The rows that an INSERT, UPDATE or DELETE matched. */
  readonly changed: number;
  /** MySQL's generated key, since it has no RETURNING. */
  readonly insertId?: string;
}

export interface StatementOptions {
  /** Its text is one of a few, and no schema change alters its types, so its plan may be kept. */
  readonly keepPlan?: boolean;
}

export interface WriteTransaction {
  /**
   * Runs one statement. Placeholders are `$1`, `$2`… in PostgreSQL and DuckDB, `?` elsewhere. Statements
   * that are given without waiting run in order. In PostgreSQL they share a round trip. A failure ends the
   * transaction.
   */
  execute(
    sql: string,
    parameters?: readonly Parameter[],
    options?: StatementOptions,
  ): Promise<StatementResult>;
}

export interface TransactionOptions {
  /** How long a statement waits for another session's lock, as nearly as a server allows. 10 s by default. */
  readonly lockWaitMs?: number;
}

/** The writing side of one database, on connections of its own. */
export interface WriteEngine {
  readonly dialect: Dialect;
  /** How many transactions run at once. 1 by default. */
  readonly concurrency?: number;
  /**
   * Commits durably when `work` resolves, and rolls back when it rejects. If the connection turns out to
   * have been dead before the first statement, `work` is run again on a new one.
   */
  transaction<T>(
    work: (transaction: WriteTransaction) => Promise<T>,
    options?: TransactionOptions,
  ): Promise<T>;
  /** Rejects unless its server answers, and takes writes. It takes no lock, and waits behind no transaction. */
  check?(signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** One role on a server. */
export interface Server {
  openReader(): Promise<Engine>;
  openWriter(): Promise<WriteEngine>;
}

export interface DatabaseOptions {
  readonly url: string;
  /** SQL that fills an in-memory database before the read-only wall goes up. */
  readonly setupSql?: string | undefined;
  /** The absolute paths of the folders whose files a DuckDB view may read. */
  readonly viewFolders?: readonly string[];
  /** What an embedded engine's queries may take together. */
  readonly maxMemoryMb?: number | undefined;
  /** Also opens the writing side. */
  readonly writable?: boolean;
  /** Another role for the writing side; `url` by default. */
  readonly writeUrl?: string | undefined;
}

export interface Database {
  readonly engine: Engine;
  readonly writer: WriteEngine | null;
  close(): Promise<void>;
}
