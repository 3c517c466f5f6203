// The whole check (parse, bind, rules, policy, print) beside sqlglot's parsing alone. Nothing caches a query.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseContract } from '../dist/contract/load.js';
import { openDatabase } from '../dist/engines/open-database.js';
import { createGuard } from '../dist/guard/guard.js';
import { callerOf } from '../dist/policy/caller.js';
import { TPCDS_POLICY, TPCH_POLICY } from './guard/policies.js';
import { type Comparison, formatMs, median } from './measure.js';

const TIMES_FASTER = 15;
/** Ten times the text may take this many times as long, which leaves room for noise and the collector. */
const MOST_GROWTH = 13;
const ROUNDS = 15;
const WARM_UP_MS = 3000;
const PRINCIPAL = 'analyst';

const SHORT_QUERY = `SELECT c.c_name, SUM(o.o_totalprice) AS total FROM orders o JOIN customer c ON c.c_custkey = o.o_custkey
WHERE c.c_mktsegment = 'BUILDING' GROUP BY c.c_name ORDER BY total DESC`;

const corpusFile = (name: string) =>
  readFileSync(new URL(`../../shared/corpora/${name}`, import.meta.url), 'utf8');

const corpus = (name: string): string[] =>
  corpusFile(`${name}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).sql);

/** A check under a table allow-list, a blocked column, a cap on joins, and any further `rules` or `access`. */
async function checker(
  schema: string,
  blocked: { table: string; column: string },
  { rules = [], access }: { rules?: object[]; access?: object } = {},
) {
  const database = await openDatabase({
    url: 'duckdb::memory:',
    setupSql: corpusFile(`schemas/${schema}.sql`),
  });
  const catalog = await database.engine.catalog();
  await database.close();
  const contract = parseContract({
    version: '1.0',
    name: 'bench',
    semantic: {
      allowed_tables: [{ schema: 'main', tables: catalog.tables.map(({ name }) => name) }],
      rules: [
        rule('hidden', { blocked_columns: [blocked.column] }, blocked.table),
        rule('joins', { max_joins: 1000 }),
        ...rules,
      ],
    },
    ...(access && { callers: { attributes: { regions: { type: 'integer', list: true } } }, access }),
  });
  const caller = callerOf(contract, { principal: PRINCIPAL, attributes: access && { regions: [1, 2] } });
  const guard = createGuard({ contract, catalog, dialect: 'duckdb' });
  return (sql: string) => {
    const verdict = guard.check(sql, caller);
    if (!verdict.allowed) throw new Error(`the guard refused a query: ${verdict.violations[0]?.message}`);
    // Reading the text makes the engine join its pieces, as sending it would.
    return Buffer.byteLength(verdict.query.sql);
  };
}

const rule = (name: string, query_check: object, table?: string) => ({
  name,
  description: name,
  enforcement: 'block',
  query_check,
  ...(table && { table }),
});

async function startSqlglot() {
  const script = fileURLToPath(new URL('sqlglot_timer.py', import.meta.url));
  const python = spawn(process.env.COUNTERSIGN_BENCH_PYTHON ?? 'python3', [script], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  python.on('error', () => python.stdout.push(null));
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  const reply = async () => {
    const { done, value } = await lines.next();
    if (done)
      throw new Error(
        'sqlglot did not answer. Install it from conda-forge, and set COUNTERSIGN_BENCH_PYTHON to that Python.',
      );
    return JSON.parse(value);
  };
  return {
    version: (await reply()) as string,
    time: (queries: readonly string[]): Promise<number[]> => {
      python.stdin.write(`${JSON.stringify({ queries, dialect: 'duckdb' })}\n`);
      return reply();
    },
    stop: () => python.stdin.end(),
  };
}

type Check = (sql: string) => unknown;

function timeEach(check: Check, queries: readonly string[]) {
  return queries.map((sql) => {
    const start = performance.now();
    check(sql);
    return performance.now() - start;
  });
}

function warmUp(check: Check, queries: readonly string[]) {
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end; ) timeEach(check, queries);
}

/** The mean over the queries of each one's median over the rounds. */
function typical(rounds: readonly number[][]) {
  const medians = (rounds[0] ?? []).map((_, query) =>
    median(rounds.map((round) => round[query] ?? Number.NaN)),
  );
  return medians.reduce((sum, ms) => sum + ms, 0) / medians.length;
}

async function beside(
  sqlglot: Awaited<ReturnType<typeof startSqlglot>>,
  name: string,
  check: Check,
  queries: readonly string[],
): Promise<Comparison> {
  warmUp(check, queries);
  await sqlglot.time(queries);
  const ours: number[][] = [];
  const theirs: number[][] = [];
  // A turn's first pass finds the processor's caches filled by the other side. Its second does not.
  const oursAgain: number[][] = [];
  const theirsAgain: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(timeEach(check, queries));
    oursAgain.push(timeEach(check, queries));
    theirs.push(await sqlglot.time(queries));
    theirsAgain.push(await sqlglot.time(queries));
  }
  const again = typical(theirsAgain) / typical(oursAgain);
  const ratio = typical(theirs) / typical(ours);
  return {
    name: `Whole check, ${name}`,
    ours: formatMs(typical(ours)),
    baseline: `${formatMs(typical(theirs))} (sqlglot ${sqlglot.version}, parsing alone)`,
    target: `at least ${TIMES_FASTER} times faster: ${ratio.toFixed(1)} (${again.toFixed(1)} on a second pass)`,
    met: ratio >= TIMES_FASTER,
  };
}

function growth(name: string, check: Check, build: (size: number) => string): Comparison {
  const pair = [build(20), build(200)];
  warmUp(check, pair);
  const rounds = Array.from({ length: 101 }, () => timeEach(check, pair));
  const [small = 0, large = 0] = pair.map((_, index) =>
    median(rounds.map((round) => round[index] ?? Number.NaN)),
  );
  return {
    name: `Ten times the ${name}`,
    ours: formatMs(large),
    baseline: `${formatMs(small)} (a tenth of the size)`,
    target: `at most ${MOST_GROWTH} times as long: ${(large / small).toFixed(1)}`,
    met: large / small <= MOST_GROWTH,
  };
}

const times = (count: number, item: (index: number) => string, separator: string) =>
  Array.from({ length: count }, (_, index) => item(index)).join(separator);

export default async function run(): Promise<Comparison[]> {
  const hidden = { table: 'main.part', column: 'p_comment' };
  const segment = rule(
    'segment',
    {
      required_filter_values: { column: 'c_mktsegment', values_by_principal: { [PRINCIPAL]: ['BUILDING'] } },
    },
    'main.customer',
  );
  const pinned = await checker('tpch', hidden, { rules: [segment, rule('stars', { no_select_star: true })] });
  const tpch = await checker('tpch', hidden);
  const tax = { table: 'main.call_center', column: 'cc_tax_percentage' };
  const tpcds = await checker('tpcds', tax);
  const tpchPolicy = await checker('tpch', hidden, { access: TPCH_POLICY });
  const tpcdsPolicy = await checker('tpcds', tax, { access: TPCDS_POLICY });
  const filter = "c_mktsegment = 'BUILDING'";
  const sqlglot = await startSqlglot();
  try {
    return [
      await beside(sqlglot, 'a short query with a row rule', pinned, Array(200).fill(SHORT_QUERY)),
      await beside(sqlglot, 'TPC-H', tpch, corpus('tpch')),
      await beside(sqlglot, 'TPC-DS', tpcds, corpus('tpcds')),
      await beside(sqlglot, 'a short query under a policy', tpchPolicy, Array(200).fill(SHORT_QUERY)),
      await beside(sqlglot, 'TPC-H under a policy', tpchPolicy, corpus('tpch')),
      await beside(sqlglot, 'TPC-DS under a policy', tpcdsPolicy, corpus('tpcds')),
      growth('UNION arms', pinned, (size) => times(size, () => `(${SHORT_QUERY})`, ' UNION ALL ')),
      growth(
        'conditions',
        pinned,
        (size) =>
          `SELECT c_name FROM customer WHERE ${times(size * 5, (n) => `(${filter} AND c_custkey = ${n})`, ' OR ')}`,
      ),
      growth(
        'CTEs',
        pinned,
        (size) =>
          `WITH c0 AS (SELECT c_name FROM customer WHERE ${filter}), ${times(size, (n) => `c${n + 1} AS (SELECT c_name FROM c${n})`, ', ')} SELECT c_name FROM c${size}`,
      ),
    ];
  } finally {
    sqlglot.stop();
  }
}
