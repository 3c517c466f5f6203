import { SetupError } from '../../common/setup-error.js';
import type { FileOptions } from '../database-file.js';
import { OverCapError } from '../embedded/memory-cap.js';
import { placeOf } from '../embedded/scratch.js';
import type { CallOptions, Database, Engine, WriteEngine } from '../engine.js';
import { EMBEDDED_READERS, forCallers, OWN_CALL } from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { type DuckdbLink, Host } from './host.js';

/** Long enough for the queries of one tool call to share an opening of the file. */
const IDLE_MS = 500;

const LOCKED = 'Another program is changing the database, and has locked it. Try again when it has finished.';

export async function openFile(options: FileOptions): Promise<Database> {
  const { path, scratch, remove } = placeOf(options.path, 'duckdb');
  const opening = { ...options, path, writable: options.writable || scratch !== null };
  const host = Host.acquire(opening, scratch);
  let keeper: DuckdbLink | null = null;
  const connect = async (): Promise<DuckdbLink> => {
    const link = await host.connect({ ...opening, setupSql: undefined });
    if (!link) throw new Error(LOCKED);
    return link;
  };
  // Even a reader's lock keeps every writer out, so with no writes of our own, no connection stays idle.
  const readers = new Pool(EMBEDDED_READERS, connect, opening.writable ? {} : { idleMs: IDLE_MS });
  // One connection: DuckDB has no row locks, so writers that overlapped would fail instead of waiting.
  const writers = new Pool(1, connect);
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= Promise.all([readers.close(), writers.close()])
      .then(() => keeper?.close())
      .then(() => host.release())
      .then(remove);
    return closing;
  };

  try {
    keeper = await host.connect(opening);
    if (!keeper)
      throw new SetupError(
        `${path} is already open elsewhere, and a writable DuckDB file belongs to one process. Close the other program, or run one \`countersign serve\` and connect every client to it.`,
      );
    await readers.use(OWN_CALL, async () => {});
    if (!opening.writable) await keeper.close();
    const writer = options.writable ? await openWriter(writers) : null;
    return { engine: reader(readers, () => host.schemaVersion(path), close), writer, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function reader(
  pool: Pool<DuckdbLink>,
  schemaVersion: Engine['schemaVersion'],
  close: Engine['close'],
): Engine {
  const query = blamingOneQuery(pool);
  return {
    dialect: 'duckdb',
    concurrency: forCallers(EMBEDDED_READERS),
    catalog: () => query(OWN_CALL, (link) => link.call('catalog', {})),
    schemaVersion,
    plan: async (sql, options) => {
      const { parameters = [] } = options;
      return {
        rowsScanned: await query(options, (link) => link.call('plan', { sql, parameters })),
        costUsd: null,
      };
    },
    read: (sql, options) => {
      const { maxRows, maxBytes, parameters = [], withSchemaVersion = false } = options;
      return query(options, (link) =>
        link.call('read', { sql, parameters, maxRows, maxBytes, withSchemaVersion }),
      );
    },
    close,
  };
}

/** Queries share the process, so any of those that the cap ends together may be innocent. Each is run again in turn. */
function blamingOneQuery(pool: Pool<DuckdbLink>): Pool<DuckdbLink>['use'] {
  const ended = new WeakMap<OverCapError, number>();
  let suspects: Promise<unknown> = Promise.resolve();
  return async <T>(options: CallOptions, work: (link: DuckdbLink) => Promise<T>): Promise<T> => {
    let cause: OverCapError | undefined;
    const noted = (error: unknown): never => {
      if (error instanceof OverCapError) {
        cause = error;
        ended.set(error, (ended.get(error) ?? 0) + 1);
      }
      throw error;
    };
    try {
      return await pool.use(options, (link) => work(link).catch(noted));
    } catch (error) {
      if (!cause || ended.get(cause) === 1) throw error;
      const again = suspects.then(() => pool.use(options, work));
      suspects = again.catch(() => {});
      return again;
    }
  };
}

const openWriter = (pool: Pool<DuckdbLink>): Promise<WriteEngine> =>
  pooledWriter('duckdb', pool, {
    begin: (link) => link.call('control', { sql: 'BEGIN' }),
    execute: (link, sql, parameters) => link.call('execute', { sql, parameters }),
    commit: (link) => link.call('commit', {}),
    rollback: (link) => link.call('control', { sql: 'ROLLBACK' }),
  });
