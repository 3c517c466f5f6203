import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createGate } from '../../dist/gate/index.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { AT, allowAll, fileOne, proposalOf, turnOf } from '../../test/stores/proposals.js';
import { type Comparison, formatMs, nodeWithOwnPeak, takeTurns } from '../measure.js';
import { openBare } from './bare-driver.js';

const SMALL = 10_000;
const LARGE = 1_000_000;
const PENDING = 4000;
const ROUNDS = { warmUp: 2, rounds: 7 };
// One call can be shorter than the scheduler's time slice. The sweeps must not use up the pending entries.
const CALLS_PER_SAMPLE = 4;
const tenantId = 'acme';

/** Files one entry of each kind through the gate, and copies them in SQL, with the pending ones spread evenly. */
async function docketOf(url: string, size: number) {
  const storage = await openStorage(url);
  const at = (instant: string) =>
    createGate({ docket: storage.docket, authorization: allowAll, clock: { now: () => new Date(instant) } });
  const gate = at(AT);
  await fileOne(gate, proposalOf('pending'));
  const executed = await fileOne(gate, proposalOf('executed'));
  await gate.decide(executed, { kind: 'approve' }, turnOf());
  await gate.markExecuted(executed, 'executed', null, turnOf());
  await storage.audit.flush();

  const bare = await openBare(url);
  const id = 'substr(entry_id, 1, 24) || (100000000000 + n)';
  await bare.run(`
    WITH RECURSIVE numbers (n) AS (SELECT CAST(2 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${size - 1}),
      samples AS MATERIALIZED (SELECT * FROM countersign.entries)
    INSERT INTO countersign.entries (tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body)
    SELECT tenant, ${id}, conversation, tool, proposer, queue, state, ends_at, replace(body, entry_id, ${id})
    FROM numbers CROSS JOIN samples
    WHERE (state = 'pending') = (n * ${PENDING} % ${size} < ${PENDING})`);
  // What autovacuum does by itself as a real Docket grows.
  await bare.run(
    url.startsWith('sqlite:') ? 'PRAGMA wal_checkpoint(TRUNCATE)' : 'VACUUM ANALYZE countersign.entries',
  );
  await bare.close();
  const counts = [await gate.count({ tenantId }), await gate.count({ tenantId, status: 'pending' })];
  if (String(counts) !== String([size, PENDING])) throw new Error(`the Docket was filled wrongly: ${counts}`);
  return { url, size, storage, gate, later: at('2027-01-01T00:00:00.000Z') };
}

/** The peak resident memory of `countersign docket export`. */
async function exportMegabytes({ url, size }: { url: string; size: number }) {
  const report =
    "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
  const program = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
  const args = ['--import', report, program, 'docket', 'export', '--all-tenants', '--docket', url];
  const child = spawn(...nodeWithOwnPeak(args));
  const kilobytes = text(child.stderr);
  let lines = 0;
  for await (const chunk of child.stdout) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  }
  if (lines !== size) throw new Error(`the export has ${lines} lines of ${size}: ${await kilobytes}`);
  return Math.round(Number(await kilobytes) / 1024);
}

export async function compareGrowth(store: string, freshUrl: () => Promise<string>): Promise<Comparison[]> {
  const [small, large] = [await docketOf(await freshUrl(), SMALL), await docketOf(await freshUrl(), LARGE)];
  const measures: Record<string, (docket: typeof small) => unknown> = {
    'A page of 50 pending': ({ gate }) => gate.list({ tenantId, status: 'pending' }, { limit: 50 }),
    'A page of 50 of history': ({ gate }) => gate.list({ tenantId }, { limit: 50, newestFirst: true }),
    'A count of pending': ({ gate }) => gate.count({ tenantId, status: 'pending' }),
    'A sweep batch of 100': async ({ later, storage }) => {
      await later.expireDue({ allTenants: true }, 100);
      await storage.audit.flush();
    },
  };
  const comparisons: Comparison[] = [];
  for (const [name, measure] of Object.entries(measures)) {
    const repeated = (docket: typeof small) => async () => {
      for (let call = 0; call < CALLS_PER_SAMPLE; call++) await measure(docket);
    };
    const ms = await takeTurns({ small: repeated(small), large: repeated(large) }, ROUNDS);
    comparisons.push({
      name: `${name}, 1,000,000 entries, ${store}`,
      ours: formatMs(ms.large / CALLS_PER_SAMPLE),
      baseline: `${formatMs(ms.small / CALLS_PER_SAMPLE)} with 10,000`,
      target: `at most twice: ${(ms.large / ms.small).toFixed(2)}`,
      met: ms.large <= 2 * ms.small,
    });
  }
  await Promise.all([small.storage.close(), large.storage.close()]);
  const megabytes = await exportMegabytes(large);
  comparisons.push({
    name: `Peak memory exporting 1,000,000 entries, ${store}`,
    ours: `${megabytes} MB`,
    baseline: `${await exportMegabytes(small)} MB with 10,000`,
    target: 'under 200 MB',
    met: megabytes < 200,
  });
  return comparisons;
}
