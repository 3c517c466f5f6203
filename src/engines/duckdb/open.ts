import { namedRows } from '../catalog-parts.js';
import type { FileOptions } from '../database-file.js';
import type { Database, Engine, WriteEngine } from '../engine.js';
import { OWN_CALL, UNCAPPED } from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { readCatalog } from './catalog.js';
import { acquireInstance, type Instance } from './instance.js';
import { DuckdbLink } from './link.js';

// Each running query holds one of Node's four worker threads, and is itself spread over every core.
const READERS = 3;

export async function openFile(options: FileOptions): Promise<Database> {
  const { instance, release } = await acquireInstance(options);
  const engine = reader(instance);
  const writer = options.writable ? await openWriter(instance) : null;
  return {
    engine,
    writer,
    close: async () => {
      await Promise.all([engine.close(), writer?.close()]);
      release();
    },
  };
}

const poolOf = (instance: Instance, size: number): Pool<DuckdbLink> =>
  new Pool(size, async () => new DuckdbLink(await instance.database.connect(), instance.isReadOnly));

function reader(instance: Instance): Engine {
  const pool = poolOf(instance, READERS);
  return {
    dialect: 'duckdb',
    catalog: () =>
      pool.use(OWN_CALL, (link) => readCatalog(async (sql) => namedRows(await link.read(sql, UNCAPPED)))),
    // DuckDB's lock lets no other process change the file while we hold it.
    schemaVersion: async () => String(instance.schemaChanges),
    plan: async (sql, options) => {
      const plan = await pool.use(options, (link) => link.explain(sql, options.parameters));
      return { rowsScanned: rowsScanned(JSON.parse(plan)), costUsd: null };
    },
    read: (sql, options) => pool.use(options, (link) => link.read(sql, options, options.parameters)),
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
