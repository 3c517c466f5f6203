import { SetupError } from '../common/setup-error.js';
import { readText } from '../common/yaml/read-text.js';
import type { Contract } from '../contract/contract.js';
import { namedSchemas } from '../contract/named-schemas.js';
import { viewFoldersOf } from '../contract/view-folders.js';
import { adaptedEngine, type EngineAdapter } from '../engines/adapter.js';
import { parseDatabaseUrl } from '../engines/database-url.js';
import type { Database } from '../engines/engine.js';
import { openDatabase } from '../engines/open-database.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';

export interface TargetOptions {
  /** `duckdb:PATH`, `duckdb::memory:`, `sqlite:PATH`, `postgres://…`, `mysql://…` or `trino://…`. */
  readonly db?: string | undefined;
  /** Your own engine, in place of `db`. */
  readonly engine?: EngineAdapter | undefined;
  /** The path of a SQL file that fills an in-memory database first. */
  readonly setup?: string | undefined;
  /** The same database under another role, for declared writes. */
  readonly writeDb?: string | undefined;
  /** The memory that DuckDB's or SQLite's queries may take together. 1,024 by default. */
  readonly maxMemoryMb?: number | undefined;
}

function urlOf({ db }: TargetOptions): string {
  if (typeof db === 'string') return db;
  throw new SetupError(
    'There is no database. Give `db`, a database URL, or `engine`, an adapter of your own.',
  );
}

export const dialectOf = (options: TargetOptions): Dialect =>
  (options.engine ? adaptedEngine(options.engine) : parseDatabaseUrl(urlOf(options))).dialect;

export async function openTarget(
  options: TargetOptions,
  writable: boolean,
  viewFolders: readonly string[] = [],
): Promise<Database> {
  const { db, engine: adapter, setup, writeDb, maxMemoryMb } = options;
  if (adapter) {
    if (db ?? setup ?? writeDb)
      throw new SetupError('`engine` takes the place of `db`, `setup` and `writeDb`.');
    if (writable)
      throw new SetupError(
        'An engine of your own only reads. Remove "writes" from the contract, or give `db`.',
      );
    const engine = adaptedEngine(adapter);
    return { engine, writer: null, close: engine.close };
  }
  return openDatabase({
    url: urlOf(options),
    setupSql: setup === undefined ? undefined : await readText(setup),
    writable,
    writeUrl: writeDb,
    viewFolders,
    maxMemoryMb,
  });
}

/** Connects only for as long as it takes to read the catalog. */
export async function readCatalog(options: TargetOptions, contract?: Contract): Promise<Catalog> {
  const database = await openTarget(options, false, contract && viewFoldersOf(contract));
  try {
    return await database.engine.catalog(contract && namedSchemas(contract));
  } finally {
    await database.close();
  }
}
