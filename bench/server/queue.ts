import { openSession } from '../../dist/gateway/open-session.js';
import { openRuntime } from '../../dist/gateway/runtime.js';
import { startServe } from '../../test/support/serve.js';
import { openBare } from '../docket/bare-driver.js';
import { type Comparison, formatMs, takeTurns } from '../measure.js';

interface Shop {
  readonly contract: string;
  readonly db: string;
  readonly flags: string[];
}

/** Files one real entry, and copies it in SQL. */
async function serveQueue({ contract, db, flags }: Shop, docket: string, size: number) {
  const runtime = await openRuntime({ contract, db, docket });
  await openSession(runtime, { principal: 'support' }).call('move_customer', {
    key: { id: 1 },
    values: { city: 'Braga' },
  });
  const { token } = await runtime.storage.tokens.create({ role: 'reviewer', name: 'ana', tenant: 'default' });
  await runtime.close();

  const bare = await openBare(docket);
  const id = 'substr(entry_id, 1, 24) || (100000000000 + n)';
  await bare.run(`
    WITH RECURSIVE numbers (n) AS (SELECT CAST(2 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${size}),
      filed AS MATERIALIZED (SELECT * FROM countersign.entries)
    INSERT INTO countersign.entries (tenant, entry_id, tool, proposer, queue, state, ends_at, body)
    SELECT tenant, ${id}, tool, proposer, queue, state, ends_at, replace(body, entry_id, ${id}) FROM numbers, filed`);
  if (!docket.startsWith('sqlite:')) await bare.run('VACUUM ANALYZE countersign.entries');
  await bare.close();

  const server = await startServe([...flags, '--docket', docket]);
  const get = async (path: string) =>
    (await fetch(server.origin + path, { headers: { authorization: `Bearer ${token}` } })).json();
  return {
    stop: server.stop,
    async open() {
      const { items } = (await get('/api/entries?status=pending')) as { items: unknown[] };
      if (items.length !== 50) throw new Error(`the queue's first page has ${items.length} entries`);
    },
    async count() {
      const { pending } = (await get('/api/counts')) as { pending: number };
      if (pending !== size) throw new Error(`${pending} entries are pending, not ${size}`);
    },
  };
}

export async function compareQueues(
  store: string,
  shop: Shop,
  freshDocket: () => Promise<string>,
): Promise<Comparison> {
  const short = await serveQueue(shop, await freshDocket(), 100);
  const long = await serveQueue(shop, await freshDocket(), 100_000);
  try {
    const ms = await takeTurns({ short: short.open, long: long.open }, { warmUp: 20, rounds: 60 });
    const counting = await takeTurns({ short: short.count, long: long.count }, { warmUp: 2, rounds: 9 });
    return {
      name: `Opening a queue of 100,000, ${store}`,
      ours: `${formatMs(ms.long)} (its count follows in ${formatMs(counting.long)})`,
      baseline: `${formatMs(ms.short)} with 100 (${formatMs(counting.short)})`,
      target: `at most twice: ${(ms.long / ms.short).toFixed(2)}`,
      met: ms.long <= 2 * ms.short,
    };
  } finally {
    await Promise.all([short.stop(), long.stop()]);
  }
}
