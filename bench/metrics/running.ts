import { DuckDBInstance } from '@duckdb/node-api';
import { openDatabase } from '../../dist/engines/open-database.js';
import { onPostgres } from '../../test/support/databases.js';
import { type Comparison, formatMs, takeTurns } from '../measure.js';
import { openCompiler } from './open.js';
import { manifestIn, QUESTIONS, tablesAndRows } from './sales.js';

const ROWS = Number(process.env.COUNTERSIGN_BENCH_ROWS ?? 10_000_000);
const MOST = 1.2;
const LIMITS = { maxRows: 2000, maxBytes: 2 ** 20, timeoutMs: 600_000, principal: null };

async function fill(url: string) {
  if (url.startsWith('postgres')) {
    await onPostgres(url, tablesAndRows(ROWS));
    await onPostgres(url, 'VACUUM ANALYZE');
    return;
  }
  const instance = await DuckDBInstance.create(url.slice(url.indexOf(':') + 1));
  const connection = await instance.connect();
  await connection.run(`${tablesAndRows(ROWS)} CHECKPOINT`);
  connection.closeSync();
  instance.closeSync();
}

export async function compareRunning(name: string, url: string, folder: string): Promise<Comparison[]> {
  await fill(url);
  const { engine, close } = await openDatabase({ url });
  try {
    const [schema = ''] = (await engine.catalog()).searchPath;
    const { sqlOf } = await openCompiler(engine, schema, manifestIn(schema), folder);
    const rowsOf = async (sql: string) => (await engine.read(sql, LIMITS)).rows;
    const comparisons: Comparison[] = [];
    for (const [question, [request, written]] of Object.entries(QUESTIONS)) {
      const compiled = await sqlOf(request);
      if (String(await rowsOf(compiled)) !== String(await rowsOf(written)))
        throw new Error(`${name} gives two answers for ${question}`);
      const ms = await takeTurns(
        { compiled: () => rowsOf(compiled), written: () => rowsOf(written) },
        { warmUp: 0, rounds: name === 'DuckDB' ? 7 : 3 },
      );
      comparisons.push({
        name: `${name}, ${ROWS.toLocaleString('en')} rows: ${question}`,
        ours: formatMs(ms.compiled),
        baseline: `${formatMs(ms.written)} hand-written`,
        target: `at most ${MOST}× (${(ms.compiled / ms.written).toFixed(2)}×)`,
        met: ms.compiled <= MOST * ms.written,
      });
    }
    return comparisons;
  } finally {
    await close();
  }
}
