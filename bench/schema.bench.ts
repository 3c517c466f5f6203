// A read under a row policy, each time after another session's commit: among 5,000 tables, against among 50.
import pg from 'pg';
import { parseContract } from '../dist/contract/load.js';
import { openDatabase } from '../dist/engines/open-database.js';
import { callerOf } from '../dist/policy/caller.js';
import { openReader } from '../dist/reads/open-reader.js';
import { createDatabase } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { type Comparison, formatMs, median, millisecondsOf } from './measure.js';

const [WARM_UP, ROUNDS, LIMIT] = [200, 1000, 1.5];

const contract = parseContract({
  name: 'bench',
  semantic: { allowed_tables: [{ schema: 'public', tables: ['*'] }] },
  callers: { attributes: { shop: { type: 'text' } } },
  access: { rows: [{ table: 'public.t0', where: 'tenant = :shop' }] },
});
const caller = callerOf(contract, { principal: 'ann', attributes: { shop: 'acme' } });

async function among(tables: number, serverUrl: string) {
  const url = await createDatabase(serverUrl);
  const other = new pg.Client(url);
  await other.connect();
  await other.query('SET synchronous_commit = off');
  for (let table = 0; table < tables; table++)
    await other.query(`CREATE TABLE t${table} (id int PRIMARY KEY, tenant text, total numeric)`);
  await other.query(`INSERT INTO t0 SELECT n, 'acme', n FROM generate_series(1, 1000) n; ANALYZE`);
  const { engine, close } = await openDatabase({ url });
  const reader = await openReader({ contract, engine });
  const samples: number[] = [];
  return {
    samples,
    async readAfterCommit(round: number) {
      await other.query('SELECT txid_current()');
      const sql = `SELECT id, total FROM t0 WHERE id > ${round % 900} ORDER BY id LIMIT 10`;
      const ms = await millisecondsOf(async () => {
        const outcome = await reader.run({ sql, caller });
        if (outcome.kind !== 'rows') throw new Error(`a read gave no rows: ${JSON.stringify(outcome)}`);
      });
      if (round >= WARM_UP) samples.push(ms);
    },
    close: () => Promise.all([close(), other.end()]),
  };
}

export default async function schema(): Promise<Comparison[]> {
  const postgres = await startPostgres();
  try {
    const sides = [await among(5000, postgres.url), await among(50, postgres.url)];
    for (let round = 0; round < WARM_UP + ROUNDS; round++)
      for (const side of sides) await side.readAfterCommit(round);
    await Promise.all(sides.map((side) => side.close()));
    const [many = 0, few = 0] = sides.map(({ samples }) => median(samples));
    return [
      {
        name: "PostgreSQL: a read after another session's commit, with 5,000 tables",
        ours: formatMs(many),
        baseline: `${formatMs(few)}, with 50`,
        target: `at most ${LIMIT}× (${(many / few).toFixed(2)}×)`,
        met: many <= few * LIMIT,
      },
    ];
  } finally {
    await postgres.stop();
  }
}
