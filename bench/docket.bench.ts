// The Docket's write rate beside the bare driver's, and its cost as it grows. It needs about 8 GB of disk.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, onPostgres } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { compareGrowth } from './docket/growth.js';
import { compareRates } from './docket/rates.js';
import type { Comparison } from './measure.js';

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const server = await startPostgres();
  // Loading a million entries would otherwise spend its time on checkpoints.
  await onPostgres(server.url, "ALTER SYSTEM SET max_wal_size = '4GB'");
  await onPostgres(server.url, 'SELECT pg_reload_conf()');
  let files = 0;
  const stores = {
    SQLite: async () => `sqlite:${join(folder, `${files++}.sqlite`)}`,
    PostgreSQL: () => createDatabase(server.url),
  };
  try {
    const comparisons: Comparison[] = [];
    for (const compare of [compareRates, compareGrowth]) {
      for (const [store, freshUrl] of Object.entries(stores))
        comparisons.push(...(await compare(store, freshUrl)));
    }
    return comparisons;
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
