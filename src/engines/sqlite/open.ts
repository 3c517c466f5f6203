import { statSync, writeFileSync } from 'node:fs';
import { type FileOptions, setupFailure } from '../database-file.js';
import { MemoryCap } from '../embedded/memory-cap.js';
import { placeOf } from '../embedded/scratch.js';
import type { Database, Engine, Parameter, WriteEngine } from '../engine.js';
import { EMBEDDED_READERS, forCallers, LONGEST_TIMEOUT_MS, OWN_CALL } from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { SqliteLink } from './link.js';
import type { Opening, WireParameter } from './messages.js';

export async function openFile({
  path: given,
  writable,
  setupSql,
  maxMemoryMb,
}: FileOptions): Promise<Database> {
  const { path, scratch, remove } = placeOf(given, 'sqlite');
  const opening = { path, scratch };
  const readers = poolOf({ ...opening, writable: false }, EMBEDDED_READERS, new MemoryCap(maxMemoryMb));
  const writers = poolOf({ ...opening, writable: true }, 1, null);
  const close = async (): Promise<void> => {
    // The last connection to close folds the write-ahead log into the file, if it may write.
    await readers.close();
    await writers.close();
    await remove();
  };

  try {
    if (scratch) {
      writeFileSync(opening.path, '');
      await writers.use({ timeoutMs: LONGEST_TIMEOUT_MS }, (link) =>
        link.call('setup', { sql: setupSql ?? '' }).catch((error: unknown) => {
          throw setupFailure(error);
        }),
      );
      if (!writable) await writers.close();
    }
    // The writer goes first: only it can roll back the journal that a crash left.
    const writer = writable ? await openWriter(writers, readers) : null;
    const engine = reader(readers, writers, opening.path);
    await engine.schemaVersion();
    return { engine, writer, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function poolOf(opening: Opening, size: number, cap: MemoryCap | null): Pool<SqliteLink> {
  return new Pool(size, async () => {
    const link = new SqliteLink(opening, cap);
    try {
      await link.call('schemaVersion', null);
      return link;
    } catch (error) {
      await link.close();
      throw error;
    }
  });
}

function reader(pool: Pool<SqliteLink>, writers: Pool<SqliteLink>, path: string): Engine {
  let inode = statSync(path).ino;
  // A job that rebuilds the database puts a new file in its place, which open connections never see.
  const followFile = (): void => {
    const current = statSync(path, { throwIfNoEntry: false })?.ino ?? inode;
    if (current !== inode) for (const each of [pool, writers]) each.renew();
    inode = current;
  };
  return {
    dialect: 'sqlite',
    concurrency: forCallers(EMBEDDED_READERS),
    catalog: () => pool.use(OWN_CALL, (link) => link.call('catalog', null)),
    schemaVersion: () => {
      followFile();
      return pool.use(OWN_CALL, (link) => link.call('schemaVersion', null));
    },
    plan: async (sql, options) => {
      const rowsScanned = await pool.use(options, (link) => link.call('plan', { sql }));
      return { rowsScanned, costUsd: null };
    },
    read: (sql, options) => {
      const { maxRows, maxBytes, parameters = [], withSchemaVersion = false } = options;
      if (withSchemaVersion) followFile();
      return pool.use(options, (link) =>
        link.call('read', { sql, parameters, maxRows, maxBytes, withSchemaVersion }),
      );
    },
    close: () => pool.close(),
  };
}

const openWriter = (pool: Pool<SqliteLink>, readers: Pool<SqliteLink>): Promise<WriteEngine> =>
  pooledWriter('sqlite', pool, {
    begin: (link) => link.call('control', { sql: 'BEGIN IMMEDIATE' }),
    execute: (link, sql, parameters) => link.call('execute', { sql, parameters: parameters.map(onWire) }),
    commit: async (link) => {
      if (await link.call('commitSoon', null)) return;
      // With no write-ahead log, one slow read would hold up the write, and every later read behind it.
      await Promise.all(readers.all.map((each) => each.giveWay()));
      await link.call('control', { sql: 'COMMIT' });
    },
    rollback: (link) => link.call('control', { sql: 'ROLLBACK' }),
  });

function onWire(value: Parameter): WireParameter {
  if (value === null || typeof value === 'string') return value;
  if (value instanceof Uint8Array) return { base64: Buffer.from(value).toString('base64') };
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return { real: String(value) };
  return { integer: String(BigInt(value)) };
}
