import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, onTestFinished } from 'vitest';
import { openStorage, type StorageOptions } from '../../src/stores/open-storage.js';
import { onPostgres } from './databases.js';
import { describeWith } from './needs.js';
import { scratchFolder } from './scratch.js';
import { freshPostgres, postgresServer } from './servers.js';

export const freshSqliteDocket = async () => `sqlite:${join(scratchFolder(), 'docket.sqlite')}`;

/** Runs a suite on SQLite and on PostgreSQL. `freshUrl` names a place that holds no Docket yet. */
export function describeOnEachStore(name: string, suite: (freshUrl: () => Promise<string>) => void) {
  describe(`${name} on SQLite`, () => suite(freshSqliteDocket));
  describeWith([postgresServer], `${name} on PostgreSQL`, () => suite(freshPostgres));
}

/** Storage that closes when the test ends. */
export async function openForTest(url: string, options?: StorageOptions) {
  const storage = await openStorage(url, options);
  onTestFinished(() => storage.close());
  return storage;
}

/** Runs one statement on the Docket's database, behind the product's back. */
export async function onDocket(url: string, sql: string) {
  if (!url.startsWith('sqlite:')) return onPostgres(url, sql);
  const database = new DatabaseSync(url.slice('sqlite:'.length), { timeout: 10_000 });
  try {
    return database.prepare(sql.replaceAll('countersign.', '')).all();
  } finally {
    database.close();
  }
}

export function manualClock(start = '2026-09-04T09:00:00.000Z') {
  let ms = Date.parse(start);
  return {
    now: () => new Date(ms),
    advance: (byMs: number) => {
      ms += byMs;
    },
  };
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const collected: Item[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}
