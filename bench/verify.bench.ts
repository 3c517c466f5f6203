// Passes 1 and 2 on 1,000 examples, beside the same plans and queries sent to the engine's adapter, and to the bare driver.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { openDatabase } from '../dist/engines/open-database.js';
import { loadExamples, openVerifier } from '../dist/verify.js';
import { type Comparison, formatMs, takeTurns } from './measure.js';

const EXAMPLES = 1000;
const ORDERS = 20_000;
const CONCURRENCY = 3;
const LIMITS = { timeoutMs: 30_000, maxRows: 1000, maxBytes: 1_000_000 };
const MOST_TIMES_SLOWER = 1.5;

const CONTRACT = `
name: bench
semantic:
  allowed_tables: [{ schema: main, tables: [orders, customers] }]
  rules:
    - { name: tenant, description: Own rows, enforcement: block, table: main.orders, query_check: { required_filter: tenant } }
    - { name: private, description: No email, enforcement: block, query_check: { blocked_columns: [email] } }
`;

const TABLES = `
  CREATE TABLE customers AS SELECT i AS id, 'region ' || i % 8 AS region, i || '@example.com' AS email FROM range(500) t(i);
  CREATE TABLE orders AS
    SELECT i AS id, i % 500 AS customer_id, i % 7 AS tenant, (i % 9973 / 10)::DECIMAL(10, 2) AS total FROM range(${ORDERS}) t(i)`;

/** Scalars and breakdowns by turns, each with its own text. */
const queryAt = (index: number) =>
  index % 2 === 0
    ? `SELECT SUM(total) FROM orders WHERE tenant = ${index % 7} AND id >= ${index / 2}`
    : `SELECT c.region, COUNT(*), SUM(o.total) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.tenant = ${index % 7} AND o.total > ${index / 100} GROUP BY c.region`;

const queries = Array.from({ length: EXAMPLES }, (_, index) => queryAt(index));

async function writeProject(folder: string) {
  const instance = await DuckDBInstance.create(join(folder, 'shop.duckdb'));
  const connection = await instance.connect();
  await connection.run(TABLES);
  const corpus: string[] = [];
  for (const sql of queries) {
    const rows = (await connection.runAndReadAll(sql)).getRows();
    const answer =
      rows[0]?.length === 1
        ? `expected: ${rows[0][0]}`
        : `expected_rows: [${rows.map((row) => `[${row.join(', ')}]`).join(', ')}]`;
    corpus.push(`- sql: ${sql}\n  ${answer}\n`);
  }
  connection.closeSync();
  instance.closeSync();
  writeFileSync(join(folder, 'contract.yml'), CONTRACT);
  writeFileSync(join(folder, 'examples.yml'), corpus.join(''));
}

async function sendAll(send: (sql: string, worker: number) => Promise<unknown>) {
  const queue = queries.values();
  await Promise.all(
    Array.from({ length: CONCURRENCY }, async (_, worker) => {
      for (const sql of queue) await send(sql, worker);
    }),
  );
}

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  await writeProject(folder);
  const file = join(folder, 'shop.duckdb');
  const db = `duckdb:${file}`;
  const verifier = await openVerifier({
    contract: join(folder, 'contract.yml'),
    db,
    concurrency: CONCURRENCY,
  });
  const database = await openDatabase({ url: db });
  const instance = await DuckDBInstance.create(file, { access_mode: 'READ_ONLY' });
  const connections = await Promise.all(Array.from({ length: CONCURRENCY }, () => instance.connect()));
  try {
    const { ours, adapter, driver } = await takeTurns(
      {
        async ours() {
          const validation = await verifier.validateExamples(
            await loadExamples(join(folder, 'examples.yml')),
          );
          const answers = await verifier.checkExampleAnswers(validation);
          if (!answers.ok || answers.results.length !== EXAMPLES)
            throw new Error('an example did not verify');
        },
        async adapter() {
          await sendAll((sql) => database.engine.plan(sql, LIMITS));
          await sendAll((sql) => database.engine.read(sql, LIMITS));
        },
        async driver() {
          for (const prefix of ['EXPLAIN (FORMAT JSON) ', ''])
            await sendAll(async (sql, worker) =>
              (await connections[worker].runAndReadAll(prefix + sql)).getRows(),
            );
        },
      },
      { warmUp: 1, rounds: 3 },
    );
    const against = (baseline: number, what: string): Comparison => ({
      name: `Load and verify 1,000 examples on DuckDB, beside ${what}`,
      ours: formatMs(ours),
      baseline: formatMs(baseline),
      target: `at most ${MOST_TIMES_SLOWER}× (${(ours / baseline).toFixed(2)}×)`,
      met: ours <= MOST_TIMES_SLOWER * baseline,
    });
    return [
      against(adapter, "the engine's adapter (reads prepared, streamed and capped)"),
      against(driver, 'the bare driver (none of those)'),
    ];
  } finally {
    for (const connection of connections) connection.closeSync();
    instance.closeSync();
    await Promise.all([verifier.close(), database.close()]);
    rmSync(folder, { recursive: true });
  }
}
