// A governed read beside the same query sent bare, and the memory of a billion-row scan that is cut.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openGateway, parseContract } from '../src/index.js';
import { hasTrino, onTrino, startTrino } from '../test/support/local-trino.js';
import { type Comparison, formatMs, nodeWithOwnPeak, takeTurns } from './measure.js';

const CONTRACT = {
  name: 'sales',
  semantic: {
    allowed_tables: [
      { schema: 'tiny', tables: ['customer'] },
      { schema: 'sf1000', tables: ['orders'] },
    ],
  },
  access: { rows: [{ table: 'tiny.customer', where: 'c_mktsegment = :tenant' }], shared: ['sf1000.orders'] },
};

async function governedRead(db: string, docket: string): Promise<Comparison> {
  const gateway = await openGateway({ contract: parseContract(CONTRACT), db, docket });
  const session = gateway.session({ principal: 'agent', tenant: 'BUILDING' });
  let from = 0;
  const query = (filter = '') =>
    `SELECT c_custkey, c_name FROM customer WHERE ${filter}c_custkey > ${from++} ORDER BY c_custkey LIMIT 10`;
  const { ours, bare } = await takeTurns(
    {
      async ours() {
        const { data, text } = await session.call('run_query', { sql: query() });
        if (data?.row_count !== 10) throw new Error(text);
      },
      bare: () => onTrino(db, query("c_mktsegment = 'BUILDING' AND ")),
    },
    { warmUp: 20, rounds: 100 },
  ).finally(() => gateway.close());
  return {
    name: 'Ten rows under a row policy, audited',
    ours: formatMs(ours),
    baseline: `${formatMs(bare)} sent bare`,
    target: `at most 1.1 times (${(ours / bare).toFixed(2)})`,
    met: ours / bare <= 1.1,
  };
}

const PROGRAM = `
  const { openGateway, parseContract } = await import('${new URL('../dist/index.js', import.meta.url)}');
  const [db, contract] = process.argv.slice(1);
  const gateway = await openGateway({ contract: parseContract(contract), db, docket: 'memory:', maxRows: 1000 });
  const runs = [];
  for (const limit of [' LIMIT 10', '']) {
    const { data } = await gateway.session({}).call('run_query', { sql: 'SELECT * FROM sf1000.orders' + limit });
    runs.push({ rows: data.row_count, peakMb: process.resourceUsage().maxRSS / 1024 });
  }
  await gateway.close();
  console.log(JSON.stringify(runs));`;

function cutScan(db: string): Comparison {
  const args = ['--input-type=module', '-e', PROGRAM, db, JSON.stringify(CONTRACT)];
  const [small, large] = JSON.parse(execFileSync(...nodeWithOwnPeak(args), { encoding: 'utf8' }));
  const added = large.peakMb - small.peakMb;
  return {
    name: '1.5 billion rows, cut at 1,000',
    ours: `${large.peakMb.toFixed(0)} MB peak`,
    baseline: `${small.peakMb.toFixed(0)} MB peak after ten rows`,
    target: `adds under 50 MB (${added.toFixed(1)} MB)`,
    met: added < 50 && large.rows === 1000,
  };
}

export default async function trino(): Promise<Comparison[]> {
  if (!hasTrino)
    throw new Error("install conda-forge's trino-server, and name its folder in COUNTERSIGN_TEST_TRINO_HOME");
  const server = await startTrino();
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    const db = `${server.url}/tpch/tiny`;
    return [await governedRead(db, `sqlite:${join(folder, 'docket.db')}`), cutScan(db)];
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
