import { realpathSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { type FileOptions, setupFailure } from '../database-file.js';

/** One open DuckDB database, and the count of schema changes made through it. */
export interface Instance {
  readonly database: DuckDBInstance;
  readonly isReadOnly: boolean;
  schemaChanges: number;
}

interface Shared {
  readonly opening: Promise<Instance>;
  readonly writable: boolean;
  users: number;
}

/** Each can work out a query's expression on a row that an access policy hides, and so fail on it. */
const LEAKING_OPTIMIZERS = [
  // It calls functions on a column's least and greatest values, through any subquery.
  'statistics_propagation',
  // These move expressions below a join, unless their functions are marked as able to fail.
  'partial_aggregate_pushdown',
  'projection_placement',
];

// DuckDB's file lock keeps out other processes only. Two instances in this one would corrupt the file.
const openFiles = new Map<string | symbol, Shared>();

export async function acquireInstance(
  options: FileOptions,
): Promise<{ instance: Instance; release(): void }> {
  const key = options.path === null ? Symbol() : realpathSync(options.path);
  const shared = openFiles.get(key) ?? { opening: create(options), writable: options.writable, users: 0 };
  if (options.writable && !shared.writable) throw inUse(options.path);
  openFiles.set(key, shared);
  shared.users++;
  const instance = await shared.opening.catch((error: unknown) => {
    openFiles.delete(key);
    throw error;
  });
  let released = false;
  const release = (): void => {
    if (released) return;
    released = true;
    if (--shared.users > 0) return;
    openFiles.delete(key);
    instance.database.closeSync();
  };
  return { instance, release };
}

const inUse = (path: string | null): SetupError =>
  new SetupError(
    `${path} is already open elsewhere, and a writable DuckDB file belongs to one process. Close the other program, or run one \`countersign serve\` and connect every client to it.`,
  );

async function create({ path, writable, setupSql }: FileOptions): Promise<Instance> {
  const isReadOnly = path !== null && !writable;
  const database = await DuckDBInstance.create(path ?? ':memory:', {
    access_mode: isReadOnly ? 'READ_ONLY' : 'READ_WRITE',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  }).catch((error: unknown) => {
    throw /set lock on file|used by another process/i.test(messageOf(error)) ? inUse(path) : error;
  });
  const run = async (sql: string): Promise<void> => {
    const connection = await database.connect();
    await connection.run(sql).finally(() => connection.closeSync());
  };
  try {
    await run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'`);
    // The closing statement lets a file of comments alone pass.
    if (setupSql)
      await run(`${setupSql}\n;SELECT 1`).catch((error: unknown) => {
        throw setupFailure(error);
      });
    await run(`SET disabled_optimizers = '${LEAKING_OPTIMIZERS.join()}'`);
    await run('SET enable_external_access = false; SET lock_configuration = true');
  } catch (error) {
    database.closeSync();
    throw error;
  }
  return { database, isReadOnly, schemaChanges: 0 };
}
