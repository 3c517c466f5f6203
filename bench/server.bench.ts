// `serve` under load. COUNTERSIGN_BENCH_SECONDS shortens the 60-second run.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeShop } from '../test/server/shop.js';
import { createDatabase } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import type { Comparison } from './measure.js';
import { compareAudit, soak } from './server/load.js';
import { compareQueues } from './server/queue.js';

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const postgres = await startPostgres();
  const dockets = {
    SQLite: async () => `sqlite:${join(folder, `${randomUUID()}.sqlite`)}`,
    PostgreSQL: () => createDatabase(postgres.url),
  };
  try {
    const shop = await makeShop(folder, await createDatabase(postgres.url));
    const comparisons = await soak(shop.flags, await dockets.PostgreSQL());
    for (const [store, fresh] of Object.entries(dockets))
      comparisons.push(await compareAudit(store, shop.flags, fresh));
    for (const [store, fresh] of Object.entries(dockets))
      comparisons.push(await compareQueues(store, shop, fresh));
    return comparisons;
  } finally {
    await postgres.stop();
    rmSync(folder, { recursive: true });
  }
}
