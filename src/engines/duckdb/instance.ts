import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { setupFailure } from '../database-file.js';
import { fileStamp } from './file-stamp.js';
import type { Opening } from './messages.js';

/** One open DuckDB database, and the count of schema changes made through it. */
export interface Instance {
  readonly database: DuckDBInstance;
  readonly isReadOnly: boolean;
  /** The file as it was when it was opened. DuckDB's lock lets no other process change it meanwhile. */
  readonly stamp: string;
  schemaChanges: number;
}

export interface Lease {
  readonly instance: Instance;
  release(): void;
}

interface Shared {
  readonly opening: Promise<Instance>;
  readonly writable: boolean;
  readonly viewFolders: readonly string[];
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

/** DuckDB spills to disk past this share of the cap. The rest is for what it does not count. */
const COUNTED_SHARE = 0.7;

// DuckDB's file lock keeps out other processes only. Two instances in this one would corrupt the file.
const openFiles = new Map<string, Shared>();

const keyOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export async function acquireInstance(options: Opening): Promise<Lease> {
  const key = keyOf(options.path);
  const shared = openFiles.get(key) ?? { ...options, opening: create(options), users: 0 };
  if (options.writable && !shared.writable) throw new FileInUseError();
  if (String(options.viewFolders) !== String(shared.viewFolders))
    throw new SetupError(
      `${options.path} is open in this process with other view_folders. Give its contracts the same ones.`,
    );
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

export const versionOf = ({ stamp, schemaChanges }: Instance): string => `${stamp} ${schemaChanges}`;

/** The version that a query would meet now. It takes no lock. */
export async function schemaVersionOf(path: string): Promise<string> {
  const file = keyOf(path);
  const instance = await openFiles.get(file)?.opening.catch(() => undefined);
  return instance ? versionOf(instance) : `${fileStamp(file)} 0`;
}

export class FileInUseError extends Error {}

async function create({ path, writable, setupSql, viewFolders, maxMemoryMb }: Opening): Promise<Instance> {
  const stampNow = (): string => fileStamp(keyOf(path));
  const stamp = stampNow();
  const isReadOnly = !writable;
  const database = await DuckDBInstance.create(path, {
    access_mode: isReadOnly ? 'READ_ONLY' : 'READ_WRITE',
    memory_limit: `${Math.floor(COUNTED_SHARE * maxMemoryMb)}MiB`,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  }).catch((error: unknown) => {
    throw /set lock on file|used by another process/i.test(messageOf(error)) ? new FileInUseError() : error;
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
    const folders = viewFolders.map((folder) => `'${folder.replaceAll("'", "''")}'`);
    if (folders.length > 0) await run(`SET allowed_directories = [${folders}]`);
    await run('SET enable_external_access = false; SET lock_configuration = true');
    // A file that changed while it was being opened could be in either state.
    return { database, isReadOnly, stamp: stampNow() === stamp ? stamp : randomUUID(), schemaChanges: 0 };
  } catch (error) {
    database.closeSync();
    throw error;
  }
}
