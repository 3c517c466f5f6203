import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDatabase } from '../../dist/engines/open-database.js';
import { openGateway } from '../../dist/index.js';
import { MetricRefusal, type MetricRequest } from '../../dist/metrics/index.js';
import { type Comparison, formatMs, takeTurns } from '../measure.js';
import { openCompiler } from './open.js';

const METRICS = 10_000;

const shared = (path: string) =>
  readFileSync(fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url)), 'utf8');

/** The same model, with a hundred more facts that bring it to `METRICS`. */
function enlarged(manifest: { semantic_models: { name: string }[]; metrics: object[] }) {
  const bookings = manifest.semantic_models.find(({ name }) => name === 'bookings_source');
  const names = Array.from({ length: METRICS - manifest.metrics.length }, (_, at) => `more_${at}`);
  const facts = Array.from({ length: 100 }, (_, fact) => ({
    ...bookings,
    name: `facts_${fact}`,
    primary_entity: `fact_${fact}`,
    measures: names
      .filter((_, at) => at % 100 === fact)
      .map((name) => ({ name, agg: 'sum', expr: 'booking_value' })),
  }));
  return {
    ...manifest,
    semantic_models: [...manifest.semantic_models, ...facts],
    metrics: [
      ...names.map((name) => ({ name, type: 'simple', type_params: { measure: { name } } })),
      ...manifest.metrics,
    ],
  };
}

function openOrders(folder: string) {
  const [contract, setup] = [join(folder, 'orders.yml'), join(folder, 'orders.sql')];
  writeFileSync(contract, 'name: bench\nsemantic: { allowed_tables: [{ schema: main, tables: [orders] }] }');
  const rows = Array.from({ length: 1000 }, (_, id) => `(${id}, ${id * 7}, 'paid')`);
  writeFileSync(
    setup,
    `CREATE TABLE orders (id INTEGER PRIMARY KEY, amount INTEGER, status TEXT); INSERT INTO orders VALUES ${rows}`,
  );
  return openGateway({ contract, db: 'sqlite::memory:', setup, docket: 'memory:' });
}

/** Each of MetricFlow's cases in turn. */
function compilingCases(
  { compile }: Awaited<ReturnType<typeof openCompiler>>,
  cases: readonly MetricRequest[],
) {
  let turn = 0;
  return () => {
    try {
      compile(cases[turn++ % cases.length] as MetricRequest);
    } catch (error) {
      if (!(error instanceof MetricRefusal && error.code === 'unsupported-metric')) throw error;
    }
  };
}

export async function compareCompiling(folder: string): Promise<Comparison[]> {
  const cases: MetricRequest[] = shared('metric-cases/cases.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const manifest = JSON.parse(shared('samples/dbt/metricflow-simple/semantic_manifest.json'));
  const { engine, close } = await openDatabase({
    url: 'duckdb::memory:',
    setupSql: shared('metric-cases/data.sql'),
  });
  const orders = await openOrders(folder);
  try {
    const session = orders.session();
    let turn = 0;
    const read = async () => {
      const sql = `SELECT id, amount, status FROM orders WHERE id > ${turn++ % 900} LIMIT 10`;
      const reply = await session.call('run_query', { sql });
      if (reply.refusal) throw new Error(reply.text);
    };
    const small = compilingCases(await openCompiler(engine, 'main', manifest, folder), cases);
    const large = compilingCases(await openCompiler(engine, 'main', enlarged(manifest), folder), cases);
    const turns = { warmUp: 3 * cases.length, rounds: 5 * cases.length };
    // Apart, since whatever follows a wait for the database runs slower.
    const bySize = await takeTurns({ small, large }, turns);
    const ms = await takeTurns({ read, compile: small }, turns);
    return [
      {
        name: `Compile one of ${cases.length} requests`,
        ours: formatMs(ms.compile),
        baseline: `${formatMs(ms.read)} for ten rows from SQLite`,
        target: `at most 1× (${(ms.compile / ms.read).toFixed(2)}×)`,
        met: ms.compile <= ms.read,
      },
      {
        name: 'The same in a model of 10,000 metrics',
        ours: formatMs(bySize.large),
        baseline: `${formatMs(bySize.small)} with ${manifest.metrics.length} metrics`,
        target: `at most 2× (${(bySize.large / bySize.small).toFixed(2)}×)`,
        met: bySize.large <= 2 * bySize.small,
      },
    ];
  } finally {
    await Promise.all([close(), orders.close()]);
  }
}
