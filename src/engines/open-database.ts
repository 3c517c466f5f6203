import { messageOf, SetupError } from '../common/setup-error.js';
import type { ServerDialect, ServerUrl } from './connect/server-url.js';
import { checkDatabaseFile, type FileOptions } from './database-file.js';
import { type DatabaseLocation, type FileLocation, parseDatabaseUrl, redactUrl } from './database-url.js';
import type { Database, DatabaseOptions, Server } from './engine.js';
import { DEFAULT_MEMORY_MB, LEAST_MEMORY_MB } from './limits.js';

interface ServerDriver {
  /** Reads the URL, and throws for what it does not honour. */
  serverAt(url: ServerUrl, options: DatabaseOptions): Server;
}

interface FileDriver {
  openFile(options: FileOptions): Promise<Database>;
}

const FILE_DRIVERS: Record<FileLocation['dialect'], () => Promise<FileDriver>> = {
  duckdb: () => import('./duckdb/open.js'),
  sqlite: () => import('./sqlite/open.js'),
};

const SERVER_DRIVERS: Record<ServerDialect, () => Promise<ServerDriver>> = {
  postgres: () => import('./postgres/open.js'),
  mysql: () => import('./mysql/open.js'),
  trino: () => import('./trino/open.js'),
};

/** Connects, loading only the driver in use. Rejects with a one-line `SetupError` that holds no password. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const location = parseDatabaseUrl(options.url);
  const writeLocation = options.writeUrl === undefined ? location : parseDatabaseUrl(options.writeUrl);
  if (writeLocation.dialect !== location.dialect || fileOf(writeLocation) !== fileOf(location))
    throw new SetupError('--write-db must name the same database as --db; only the role may differ.');
  if (options.setupSql !== undefined && fileOf(location) !== null)
    throw new SetupError('--setup fills only an in-memory database. Use duckdb::memory: or sqlite::memory:.');
  const { maxMemoryMb = DEFAULT_MEMORY_MB } = options;
  if (!Number.isSafeInteger(maxMemoryMb) || maxMemoryMb < LEAST_MEMORY_MB)
    throw new SetupError(`maxMemoryMb must be a whole number, ${LEAST_MEMORY_MB} or more.`);

  if ('path' in location) {
    const writable = options.writable ?? false;
    if (location.path !== null) checkDatabaseFile(location.path, writable);
    const setupSql = options.setupSql?.replace(/^\uFEFF/, '');
    const { openFile } = await FILE_DRIVERS[location.dialect]();
    return explained(
      options.url,
      openFile({
        path: location.path,
        writable,
        setupSql,
        viewFolders: options.viewFolders ?? [],
        maxMemoryMb,
      }),
    );
  }
  const { serverAt } = await SERVER_DRIVERS[location.dialect]();
  const [reading, writing] = [serverAt(location, options), serverAt(writeLocation as ServerUrl, options)];
  const engine = await explained(options.url, reading.openReader());
  try {
    const writer = options.writable
      ? await explained(options.writeUrl ?? options.url, writing.openWriter())
      : null;
    return { engine, writer, close: async () => void (await Promise.all([engine.close(), writer?.close()])) };
  } catch (error) {
    await engine.close();
    throw error;
  }
}

const fileOf = (location: DatabaseLocation): string | null | undefined =>
  'path' in location ? location.path : undefined;

async function explained<T>(url: string, opening: Promise<T>): Promise<T> {
  try {
    return await opening;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    const cause = messageOf(error).split('\n', 1).join('').replace(/\.$/, '');
    throw new SetupError(`Cannot open ${redactUrl(url.trim())}: ${cause}.`);
  }
}
