import { messageOf, SetupError } from '../common/setup-error.js';
import { checkDatabaseFile, type FileOptions } from './database-file.js';
import {
  type DatabaseLocation,
  type FileLocation,
  parseDatabaseUrl,
  redactUrl,
  type ServerLocation,
} from './database-url.js';
import type { Database, DatabaseOptions, Engine, WriteEngine } from './engine.js';

type Sides = Pick<Database, 'engine' | 'writer'>;

interface ServerDriver {
  openReader(url: string): Promise<Engine>;
  openWriter(url: string): Promise<WriteEngine>;
}

interface FileDriver {
  openFile(options: FileOptions): Promise<Database>;
}

const FILE_DRIVERS: Record<FileLocation['dialect'], () => Promise<FileDriver>> = {
  duckdb: () => import('./duckdb/open.js'),
  sqlite: () => import('./sqlite/open.js'),
};

const SERVER_DRIVERS: Record<ServerLocation['dialect'], () => Promise<ServerDriver>> = {
  postgres: () => import('./postgres/open.js'),
  mysql: () => import('./mysql/open.js'),
};

/** Connects, loading only the driver in use. Rejects with a one-line `SetupError` that holds no password. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const location = parseDatabaseUrl(options.url);
  const writeLocation = options.writeUrl === undefined ? location : parseDatabaseUrl(options.writeUrl);
  if (writeLocation.dialect !== location.dialect || fileOf(writeLocation) !== fileOf(location))
    throw new SetupError('--write-db must name the same database as --db; only the role may differ.');
  if (options.setupSql !== undefined && fileOf(location) !== null)
    throw new SetupError('--setup fills only an in-memory database. Use duckdb::memory: or sqlite::memory:.');

  if ('path' in location) {
    const writable = options.writable ?? false;
    if (location.path !== null) checkDatabaseFile(location.path, writable);
    const setupSql = options.setupSql?.replace(/^\uFEFF/, '');
    const { openFile } = await FILE_DRIVERS[location.dialect]();
    return explained(options.url, openFile({ path: location.path, writable, setupSql }));
  }
  const driver = await SERVER_DRIVERS[location.dialect]();
  const writeUrl = options.writable && 'url' in writeLocation ? writeLocation.url : null;
  const { engine, writer } = await openServer(driver, location.url, writeUrl);
  return { engine, writer, close: async () => void (await Promise.all([engine.close(), writer?.close()])) };
}

const fileOf = (location: DatabaseLocation): string | null | undefined =>
  'path' in location ? location.path : undefined;

async function openServer(driver: ServerDriver, url: string, writeUrl: string | null): Promise<Sides> {
  const engine = await explained(url, driver.openReader(url));
  try {
    return {
      engine,
      writer: writeUrl === null ? null : await explained(writeUrl, driver.openWriter(writeUrl)),
    };
  } catch (error) {
    await engine.close();
    throw error;
  }
}

async function explained<T>(url: string, opening: Promise<T>): Promise<T> {
  try {
    return await opening;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    const cause = messageOf(error).split('\n', 1).join('').replace(/\.$/, '');
    throw new SetupError(`Cannot open ${redactUrl(url)}: ${cause}.`);
  }
}
