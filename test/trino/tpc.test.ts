import { expect, it, onTestFinished } from 'vitest';
import { openReading } from '../../src/gateway/open-reading.js';
import { parseContract } from '../../src/index.js';
import { corpus } from '../sql/support/corpora.js';
import { ANONYMOUS } from '../support/caller.js';
import { LONG } from '../support/long-run.js';
import { describeWith, sharedData } from '../support/needs.js';
import { trinoServer, trinoUrl } from '../support/servers.js';

/** The corpora are written for DuckDB, which takes a string for a date, and an alias in GROUP BY. */
const forTrino = (sql: string) =>
  sql
    .replace(/(?<!date |cast\()'\d{4}-\d\d-\d\d'/gi, 'DATE $&')
    .replace(/(?<=GROUP BY\s+)supplier_no/, 'l_suppkey');

/** The connector makes their rows anew for each scan, and they are large at any scale. */
const SLOW_TABLES = /customer_demographics|inventory|time_dim/;

const LIMITS = { maxRows: 100_000, maxBytes: 2 ** 26, timeoutMs: 600_000 };

/** Sums of floats vary in their last digits with the order of the rows. */
const comparable = (rows: readonly (readonly unknown[])[]) =>
  rows
    .map((row) =>
      JSON.stringify(row.map((value) => (typeof value === 'number' ? value.toPrecision(11) : value))),
    )
    .sort();

describeWith([trinoServer, sharedData('corpora')], "the benchmarks, on Trino's own connectors", () => {
  it.each([
    ['tpch', LONG ? 1 : 6],
    ['tpcds', LONG ? 1 : 20],
  ])('%s gives the rows of the original', { timeout: 3_600_000 }, async (name, step) => {
    const contract = parseContract({
      name,
      semantic: { allowed_tables: [{ schema: `${name}.tiny`, tables: ['*'] }] },
      resources: { max_query_time_seconds: 600 },
    });
    const { reader, database } = await openReading({ contract, db: trinoUrl(`${name}/tiny`), ...LIMITS });
    onTestFinished(() => database.close());
    const queries = corpus(name)
      .filter(({ sql }) => LONG || !SLOW_TABLES.test(sql))
      .filter((_, index) => index % step === 0);
    let withRows = 0;
    const notTrinos: string[] = [];
    for (const { id, sql: written } of queries) {
      const sql = forTrino(written);
      const [original, governed] = await Promise.all([
        database.engine.read(sql, LIMITS).catch((error) => {
          if (error.fault !== 'invalid') throw error;
          notTrinos.push(`${id}: ${error.message}`);
        }),
        reader.run({ sql, caller: ANONYMOUS }),
      ]);
      if (!original) {
        expect.soft(governed.kind, id).not.toBe('rows');
        continue;
      }
      expect.soft(governed, id).toMatchObject({ kind: 'rows', result: { columns: original.columns } });
      if (governed.kind === 'rows')
        expect.soft(comparable(governed.result.rows), id).toEqual(comparable(original.rows));
      if (original.rows.length > 0) withRows++;
    }
    console.info(`${name}: ${queries.length} compared, ${withRows} with rows`, notTrinos);
    expect(notTrinos.length, notTrinos.join('\n')).toBeLessThanOrEqual(
      name === 'tpch' ? 0 : queries.length / 10,
    );
    expect(withRows).toBeGreaterThan(queries.length / 2);
  });
});
