import { readText } from '../common/yaml/read-text.js';
import type { Database } from '../engines/engine.js';
import { openDatabase } from '../engines/open-database.js';
import type { Catalog } from '../sql/catalog.js';

export interface TargetOptions {
  /** `duckdb:PATH`, `duckdb::memory:`, `sqlite:PATH`, `postgres://…` or `mysql://…`. */
  readonly db: string;
  /** The path of a SQL file that fills an in-memory database first. */
  readonly setup?: string | undefined;
  /** The same database under another role, for declared writes. */
  readonly writeDb?: string | undefined;
  /** The memory that DuckDB's or SQLite's queries may take together. 1,024 by default. */
  readonly maxMemoryMb?: number | undefined;
}

export async function openTarget(
  { db, setup, writeDb, maxMemoryMb }: TargetOptions,
  writable: boolean,
  viewFolders: readonly string[] = [],
): Promise<Database> {
  const setupSql = setup === undefined ? undefined : await readText(setup);
  return openDatabase({ url: db, setupSql, writable, writeUrl: writeDb, viewFolders, maxMemoryMb });
}

/** Connects only for as long as it takes to read the catalog. */
export async function readCatalog(options: TargetOptions): Promise<Catalog> {
  const database = await openTarget(options, false);
  try {
    return await database.engine.catalog();
  } finally {
    await database.close();
  }
}
