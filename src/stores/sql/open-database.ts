import { messageOf, SetupError } from '../../common/setup-error.js';
import { parseServerUrl, UrlError } from '../../engines/connect/server-url.js';
import { StorageError } from '../storage-error.js';
import type { Database } from './database.js';
import { migrate } from './migrate.js';

/** Connects and migrates. Whatever goes wrong is a `SetupError`. */
export async function openDatabase(url: string, create: boolean): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await connect(url.trim(), create);
    await migrate(database, create);
    return database;
  } catch (error) {
    await database?.close();
    if (error instanceof UrlError) throw new SetupError(`The Docket's URL ${error.fault}`);
    if (error instanceof SetupError) throw error;
    const fault =
      error instanceof StorageError ? error.message : `The Docket cannot be opened: ${messageOf(error)}`;
    throw new SetupError(`${fault}. Check the URL, and that this user may read and write there.`);
  }
}

async function connect(url: string, create: boolean): Promise<Database> {
  const server = parseServerUrl(url);
  if (server?.dialect === 'postgres')
    return new (await import('./postgres-database.js')).PostgresDatabase(server);
  if (/^(memory:|sqlite::memory:)$/i.test(url)) {
    if (create) return (await import('./open-sqlite.js')).openInMemory();
    throw new SetupError(
      'A memory: Docket belongs to the process that made it. Use sqlite:PATH or postgres://… to share one.',
    );
  }
  const path = /^sqlite:(?:\/\/(?=\/))?(.+)$/is.exec(url)?.[1];
  // The URL is not quoted back: a mistyped one may hold a password.
  if (!path || /^\/\/.*@/.test(path))
    throw new SetupError("The Docket's URL must be sqlite:PATH, postgres://… or memory:.");
  return (await import('./open-sqlite.js')).openSqlite(path, create);
}
