import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { SetupError } from '../../common/setup-error.js';
import type { Database } from './database.js';
import { noDocketAt } from './migrate.js';
import { SQLITE_APPLICATION_ID } from './migrations.js';
import { failedWith, SqliteDatabase } from './sqlite-database.js';

export const openInMemory = (): Database => new SqliteDatabase(new DatabaseSync(':memory:'), 'memory:');

export async function openSqlite(givenPath: string, create: boolean): Promise<Database> {
  const path = resolve(givenPath);
  if (!existsSync(path)) {
    if (!create) throw noDocketAt(path);
    createPrivately(path);
  }
  if (!statSync(path).isFile()) throw new SetupError(`${path} is a folder. Name the Docket's file.`);
  const database = new SqliteDatabase(new DatabaseSync(path), path);
  try {
    if ((await isEmpty(database)) && !create) throw noDocketAt(path);
    // A commit rewrites a page of each index whole, so small pages cost less. Only a new file takes this up.
    await database.all('PRAGMA page_size = 2048');
    await database.all('PRAGMA journal_mode = WAL');
    // With a write-ahead log, only FULL syncs each commit.
    await database.all('PRAGMA synchronous = FULL');
    // What is purged is overwritten, not only unlinked.
    await database.all('PRAGMA secure_delete = ON');
    await database.all('PRAGMA temp_store = MEMORY');
    // Most commits touch the same few index pages, so rarer checkpoints copy less. But each holds the event loop.
    await database.all('PRAGMA wal_autocheckpoint = 2000');
    await database.all('PRAGMA journal_size_limit = 33554432');
    return database;
  } catch (error) {
    await database.close();
    throw failedWith(error, 'file is not a database') ? notADocket(path) : error;
  }
}

/** SQLite gives its log files the mode of the database's own. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    // Another process may be starting at the same moment.
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** Throws for somebody else's database, before anything in it is changed. */
async function isEmpty(database: Database): Promise<boolean> {
  const [found] = await database.all<{ id: number; objects: number }>(
    'SELECT application_id AS id, (SELECT count(*) FROM sqlite_schema) AS objects FROM pragma_application_id',
  );
  if (found?.id === SQLITE_APPLICATION_ID) return false;
  if (found?.id === 0 && found.objects === 0) return true;
  throw notADocket(database.label);
}

const notADocket = (path: string): SetupError =>
  new SetupError(`${path} is not a Docket, and was left as it is. The Docket needs a file of its own.`);
