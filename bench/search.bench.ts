// A search of History at a million entries, beside the same search at 10,000. It needs about 5 GB of disk.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Search } from '../dist/gate/index.js';
import { createReviews } from '../dist/writes/review/reviews.js';
import { createDatabase, onPostgres } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { type Comparison, formatMs, takeTurns } from './measure.js';
import { FEW, FIRST_KEY, historyOf } from './search/history.js';

const SMALL = 10_000;
const LARGE = 1_000_000;
const PAGE = 50;
const VIEWER = { role: 'operator', tenant: 'acme' } as const;

const SEARCHES: readonly [name: string, search: Search, found: number][] = [
  ['a key', { text: String(FIRST_KEY + 4321) }, 1],
  ['a rare word', { text: 'Zabaleta' }, FEW],
  ['a word that no entry has', { text: 'Zamenhof' }, 0],
  ['a word that every entry has', { text: 'Braga' }, PAGE],
  ['two common words', { text: 'Ana Silva' }, PAGE],
  ['a common and a rare word', { text: 'Braga Zabaleta' }, FEW],
  ['a common word among the failed', { text: 'Braga', outcome: 'failed' }, FEW],
  [
    'a common word in an early month',
    { text: 'Silva', filedFrom: '2025-02-01T00:00:00Z', filedBefore: '2025-03-01T00:00:00Z' },
    PAGE,
  ],
];

async function compare(store: string, freshUrl: () => Promise<string>): Promise<Comparison[]> {
  const [small, large] = [await historyOf(await freshUrl(), SMALL), await historyOf(await freshUrl(), LARGE)];
  const comparisons: Comparison[] = [];
  for (const [name, search, found] of SEARCHES) {
    const searchOf = (storage: typeof small) => {
      const reviews = createReviews({ storage });
      return async () => {
        const query = { newestFirst: true, limit: PAGE, search: { outcome: 'settled', ...search } } as const;
        const { items } = await reviews.list(VIEWER, query);
        if (items.length !== found) throw new Error(`${name} found ${items.length}, not ${found}`);
      };
    };
    const ms = await takeTurns({ small: searchOf(small), large: searchOf(large) }, { warmUp: 8, rounds: 21 });
    comparisons.push({
      name: `History searched for ${name}, 1,000,000 entries, ${store}`,
      ours: formatMs(ms.large),
      baseline: `${formatMs(ms.small)} with 10,000`,
      target: `at most twice: ${(ms.large / ms.small).toFixed(2)}`,
      met: ms.large <= 2 * ms.small,
    });
  }
  await Promise.all([small.close(), large.close()]);
  return comparisons;
}

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const server = await startPostgres();
  try {
    // Loading a million entries would otherwise spend its time on checkpoints.
    await onPostgres(server.url, "ALTER SYSTEM SET max_wal_size = '4GB'");
    await onPostgres(server.url, 'SELECT pg_reload_conf()');
    let files = 0;
    return [
      ...(await compare('SQLite', async () => `sqlite:${join(folder, `${files++}.sqlite`)}`)),
      ...(await compare('PostgreSQL', () => createDatabase(server.url))),
    ];
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
