import { namedRows } from '../catalog-parts.js';
import type { FileOptions } from '../database-file.js';
import type { CallOptions, Database, Engine, WriteEngine } from '../engine.js';
import { OWN_CALL, UNCAPPED } from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { readCatalog } from './catalog.js';
import {
  acquireInstance,
  FileInUseError,
  type Instance,
  type Lease,
  schemaVersionOf,
  versionOf,
} from './instance.js';
import { DuckdbLink } from './link.js';
import { refuseOwnFiles } from './own-files.js';

// Each running query holds one of Node's four worker threads, and is itself spread over every core.
const READERS = 3;

/** Long enough for the queries of one tool call to share an opening of the file. */
const IDLE_MS = 500;

export async function openFile(options: FileOptions): Promise<Database> {
  const lease = await acquireInstance(options);
  const { path, writable, viewFolders } = options;
  if (path !== null && !writable) return openWhileInUse(path, options, lease);
  const { instance, release } = lease;
  const engine = reader(poolOf(instance, READERS), () => versionOf(instance), viewFolders);
  const writer = writable ? await openWriter(instance) : null;
  return {
    engine,
    writer,
    close: async () => {
      await Promise.all([engine.close(), writer?.close()]);
      release();
    },
  };
}

/** Even a reader's lock keeps every writer out, so only a connection holds the file, and none stays idle. */
async function openWhileInUse(path: string, options: FileOptions, first: Lease): Promise<Database> {
  const connect = async (): Promise<DuckdbLink> => {
    const { instance, release } = await acquireInstance(options).catch((error: unknown) => {
      throw error instanceof FileInUseError
        ? new Error(
            'Another program is changing the database, and has locked it. Try again when it has finished.',
          )
        : error;
    });
    try {
      return new DuckdbLink(await instance.database.connect(), instance.isReadOnly, release);
    } catch (error) {
      release();
      throw error;
    }
  };
  const pool = new Pool(READERS, connect, { idleMs: IDLE_MS });
  await pool.use(OWN_CALL, async () => {}).finally(first.release);
  const engine = reader(pool, () => schemaVersionOf(path), options.viewFolders);
  return { engine, writer: null, close: engine.close };
}

const poolOf = (instance: Instance, size: number): Pool<DuckdbLink> =>
  new Pool(size, async () => new DuckdbLink(await instance.database.connect(), instance.isReadOnly));

function reader(
  pool: Pool<DuckdbLink>,
  schemaVersion: () => string | Promise<string>,
  viewFolders: readonly string[],
): Engine {
  const query = <T>(sql: string, options: CallOptions, work: (link: DuckdbLink) => Promise<T>): Promise<T> =>
    pool.use(options, async (link) => {
      if (viewFolders.length > 0) await refuseOwnFiles(link, sql);
      return work(link);
    });
  return {
    dialect: 'duckdb',
    catalog: () =>
      pool.use(OWN_CALL, (link) => readCatalog(async (sql) => namedRows(await link.read(sql, UNCAPPED)))),
    schemaVersion: async () => schemaVersion(),
    plan: async (sql, options) => {
      const plan = await query(sql, options, (link) => link.explain(sql, options.parameters));
      return { rowsScanned: rowsScanned(JSON.parse(plan)), costUsd: null };
    },
    read: (sql, options) => query(sql, options, (link) => link.read(sql, options, options.parameters)),
    close: () => pool.close(),
  };
}

interface PlanNode {
  readonly children: readonly PlanNode[];
  readonly extra_info?: { readonly 'Estimated Cardinality'?: string };
}

const rowsScanned = (nodes: readonly PlanNode[]): number =>
  nodes.reduce(
    (sum, { children, extra_info }) =>
      sum +
      (children.length > 0 ? rowsScanned(children) : Number(extra_info?.['Estimated Cardinality']) || 0),
    0,
  );

// One connection: DuckDB has no row locks, so writers that overlapped would fail instead of waiting.
function openWriter(instance: Instance): Promise<WriteEngine> {
  return pooledWriter('duckdb', poolOf(instance, 1), {
    begin: (link) => link.command('BEGIN'),
    execute: (link, sql, parameters) => link.execute(sql, parameters),
    commit: async (link) => {
      // COMMIT of an aborted transaction rolls back in silence, whereas a query fails.
      await link.command('SELECT 1');
      await link.command('COMMIT');
      if (link.changedSchema) instance.schemaChanges++;
      link.changedSchema = false;
    },
    rollback: (link) => link.command('ROLLBACK'),
  });
}
