import { describe, expect, it } from 'vitest';
import { openStaticVerifier, parseExamples, summary, type Verifier } from '../../src/verify.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { describeWith } from '../support/needs.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';
import { contractWith, fileWith, SLOW_QUERY, sharedVerifier, shop, verifierFor } from './setup.js';

const shopVerifier = sharedVerifier();

const validate = (verifier: Pick<Verifier, 'validateExamples'>, ...rows: object[]) =>
  verifier.validateExamples(parseExamples(rows.map((row) => ({ principal: 'analyst', ...row }))));

async function verdictOn(verifier: Pick<Verifier, 'validateExamples'>, sql: string) {
  const [{ status, contractChecked, engineChecked }] = (await validate(verifier, { sql })).results;
  return [status, contractChecked, engineChecked];
}

const answer = async (verifier: Verifier, ...rows: object[]) =>
  verifier.checkExampleAnswers(await validate(verifier, ...rows));

// DuckDB reads `#1` as the first column. The guard does not read it at all.
const UNPARSEABLE = 'SELECT #1 FROM shop.orders';

describe('pass 1', () => {
  it.each([
    ['SELECT id FROM shop.orders', 'valid', true, true],
    ['SELECT email FROM shop.customers', 'violation', true, false],
    ['DELETE FROM shop.orders', 'violation', true, false],
    ['EXPLAIN ANALYZE SELECT 1', 'violation', true, false],
    ['SELECT 1; SELECT 2', 'violation', true, false],
    ['SELECT gone FROM shop.orders', 'violation', true, true],
    ['SELECT gone FROM shop.customers', 'violation', true, true],
    [`${UNPARSEABLE};\n`, 'unverified', false, true],
    ['SELECT FROM WHERE', 'violation', false, true],
    ['SELEC 1', 'violation', false, true],
    [`${UNPARSEABLE}; DROP TABLE shop.orders`, 'violation', true, false],
    [`${UNPARSEABLE} WHERE store = ';'`, 'unchecked', false, false],
  ])('%j is %s', async (sql, ...verdict) => {
    expect(await verdictOn(await shopVerifier(), sql)).toEqual(verdict);
  });

  it('takes a breach of a plan limit for a violation that the engine found', async () => {
    const verifier = await verifierFor({
      contract: contractWith({}, { resources: { max_rows_scanned: 2 } }),
    });
    expect(await verdictOn(verifier, 'SELECT id FROM shop.orders')).toEqual(['violation', true, true]);
  });

  it('needs no database, and then leaves unparseable SQL unchecked', async () => {
    const verifier = await openStaticVerifier({ contract: shop.contract, dialect: 'duckdb' });
    expect(await verdictOn(verifier, 'SELECT id FROM shop.orders')).toEqual(['valid', true, false]);
    expect(await verdictOn(verifier, UNPARSEABLE)).toEqual(['unchecked', false, false]);
  });

  it('leaves a row unchecked if the database does not answer', async () => {
    const verifier = await verifierFor();
    await verifier.close();
    for (const sql of ['SELECT 1', UNPARSEABLE])
      expect(await verdictOn(verifier, sql)).toEqual(['unchecked', false, false]);
  });

  it('is ok only with at least one row, and all valid', async () => {
    const verifier = await shopVerifier();
    const warned = await validate(verifier, { sql: 'SELECT 1', expects_metrics: ['gone'] });
    expect(warned).toMatchObject({ ok: true, results: [{ warnings: [expect.stringContaining('gone')] }] });
    expect((await validate(verifier)).ok).toBe(false);
    const unverified = await validate(verifier, { sql: 'SELECT 1' }, { sql: UNPARSEABLE });
    expect(unverified.ok).toBe(false);
    expect(summary(unverified)).toMatch(
      /1 valid, 1 unverified\n.*\| `#1` \| unverified \| `The database accepts/s,
    );
  });

  it('checks each row as its own principal, and runs none', async () => {
    const sql = "SELECT CAST(store AS INTEGER) FROM shop.orders WHERE store = 'web'";
    const { results } = await validate(await shopVerifier(), { sql }, { sql, principal: 'lisbon-manager' });
    expect(results.map(({ status }) => status)).toEqual(['valid', 'violation']);
  });
});

describe('pass 2', () => {
  it.each<[string, object, string, object?]>([
    ['SELECT 245.00', { expected: 245 }, 'match', { actual: 245, absDiff: 0, relDiff: 0, reason: null }],
    ['SELECT 110', { expected: 100 }, 'mismatch', { absDiff: 10, relDiff: 0.1 }],
    ['SELECT 110', { expected: 100, rel_tol: 0.1 }, 'match'],
    ['SELECT 1.1', { expected: 1, abs_tol: 0.1 }, 'match'],
    ['SELECT 1000000001', { expected: 1e9 }, 'match'],
    ['SELECT 1e-30', { expected: 0 }, 'mismatch', { relDiff: Infinity }],
    ['SELECT 0.1::DOUBLE + 0.2', { expected: 0.3 }, 'match'],
    ['SELECT true', { expected: 1 }, 'match'],
    ["SELECT ' 12.5'", { expected: 12.5 }, 'match'],
    ['SELECT 9007199254740993', { expected: 9007199254740993n }, 'match', { actual: '9007199254740993' }],
    ['SELECT 9007199254740993', { expected: 9007199254740992n }, 'mismatch', { absDiff: 1 }],
    ['SELECT 9007199254740993', { expected: 9007199254740992n, rel_tol: 1e-9 }, 'match'],
    ['SELECT 9007199254740993::DOUBLE', { expected: 9007199254740993n }, 'match'],
    ['SELECT 1.000000000000000000001', { expected: 1, rel_tol: 0 }, 'mismatch', { absDiff: 1e-21 }],
    ['SELECT 1 WHERE false', { expected: 0 }, 'error', { reason: 'The query gives no rows.' }],
    ['SELECT NULL', { expected: 0 }, 'error', { reason: 'The query gives NULL.' }],
    ["SELECT 'NaN'::DOUBLE", { expected: 0 }, 'error', { reason: expect.stringContaining('not finite') }],
    ['SELECT 1, 2', { expected: 1 }, 'error'],
    ['SELECT id FROM shop.orders', { expected: 1 }, 'error'],
    ["SELECT ''", { expected: 0 }, 'error'],
    ['SELECT MAX(CAST(store AS INTEGER)) FROM shop.orders', { expected: 1 }, 'error'],
    [
      "SELECT 'a', 1",
      { expected_rows: [['a', 1]] },
      'match',
      { actual: null, absDiff: null, actualRowCount: 1 },
    ],
    [
      "SELECT 'a', 1 WHERE false",
      { expected_rows: [['a', 1]] },
      'mismatch',
      { rowDifferences: ['missing group a'] },
    ],
    ["SELECT 'a', 1, 2", { expected_rows: [['a', 1]] }, 'error'],
    ["SELECT 'k' || i FROM range(20000) t(i)", { expected_rows: [['k0']] }, 'mismatch'],
    ['SELECT (SELECT 1 WHERE now() IS NOT NULL)', { expected: 1 }, 'unassertable'],
    ['SELECT (SELECT 1 WHERE now() IS NOT NULL)', { expected: 1, time_scoped: true }, 'match'],
    ['SELECT 1 AS now_flag', { expected: 1 }, 'match'],
    [`${SLOW_QUERY} WHERE CURRENT_DATE IS NOT NULL`, { expected: 1 }, 'unassertable'],
  ])('%s against %o is %s', async (sql, assertion, status, figures = {}) => {
    const { ok, results } = await answer(await shopVerifier(), { sql, ...assertion });
    expect(results).toMatchObject([{ status, ...figures }]);
    expect(ok).toBe(status === 'match');
  });

  it('considers only valid rows with an assertion, under their first labels', async () => {
    const verifier = await shopVerifier();
    const others = [
      { sql: 'SELECT 1' },
      { sql: 'SELECT COUNT(email) FROM shop.customers', expected: 4 },
      { sql: UNPARSEABLE, expected: 1 },
    ];
    expect(await answer(verifier, ...others)).toEqual({ ok: false, results: [], coveredMetrics: [] });
    expect((await answer(verifier, ...others, { sql: 'SELECT 1', expected: 1 })).results).toMatchObject([
      { label: '#3' },
    ]);
  });

  it("takes only its own verifier's report, and no edit of it", async () => {
    const [verifier, other] = [await shopVerifier(), await verifierFor()];
    const report = await validate(verifier, { sql: 'SELECT COUNT(email) FROM shop.customers', expected: 4 });
    await expect(other.checkExampleAnswers(report)).rejects.toThrow(TypeError);
    await expect(verifier.checkExampleAnswers({ ...report } as never)).rejects.toThrow(TypeError);
    Object.assign(report.results[0], { status: 'valid' });
    expect((await verifier.checkExampleAnswers(report)).results).toEqual([]);
  });

  it("lets a row's tolerance win over the call's", async () => {
    const verifier = await shopVerifier();
    const report = await validate(
      verifier,
      { sql: 'SELECT 11', expected: 10 },
      { sql: 'SELECT 11', expected: 10, rel_tol: 0 },
    );
    const { results } = await verifier.checkExampleAnswers(report, { relTol: 0.5 });
    expect(results.map(({ status }) => status)).toEqual(['match', 'mismatch']);
  });

  it('goes on past a query that never ends', async () => {
    const verifier = await verifierFor({ timeoutSeconds: 3, concurrency: 1 });
    const { results } = await answer(
      verifier,
      { sql: SLOW_QUERY, expected: 1 },
      { sql: 'SELECT 1', expected: 1 },
    );
    expect(results).toMatchObject([
      { status: 'error', reason: 'The query was stopped after 3 s.' },
      { status: 'match' },
    ]);
  });
});

const TABLE = `CREATE TABLE t (day DATE, paid BOOLEAN, total DECIMAL(10, 2), big BIGINT);
  INSERT INTO t VALUES ('2025-01-15', true, 0.10, 9007199254740993), ('2025-01-16', false, 0.20, 0)`;

async function checksTheSameCorpus(schema: string, target: { db: string; setup?: string }) {
  const verifier = await verifierFor({
    setup: undefined,
    ...target,
    contract: contractWith({ allowed_tables: [{ schema, tables: ['t'] }] }),
  });
  const { results } = await answer(
    verifier,
    { sql: 'SELECT SUM(total) FROM t', expected: 0.3 },
    { sql: 'SELECT MAX(big) FROM t', expected: 9007199254740992n },
    {
      sql: 'SELECT day, paid, total FROM t',
      expected_rows: [
        ['16 Jan 2025', false, 0.2],
        ['2025-01-15', true, 0.1],
      ],
    },
    { sql: 'SELECT COUNT(*) FROM t WHERE day < CURRENT_DATE', expected: 2 },
  );
  expect(results.map(({ status }) => status)).toEqual(['match', 'mismatch', 'match', 'unassertable']);
  expect(await verdictOn(verifier, 'SELECT gone FROM t')).toEqual(['violation', true, true]);
  return verifier;
}

it('checks answers in SQLite', async () => {
  await checksTheSameCorpus('main', { db: 'sqlite::memory:', setup: fileWith(TABLE, 'setup.sql') });
});

describeWith([postgresServer], 'in PostgreSQL', () => {
  it('checks answers, and runs no SQL that the guard cannot read', async () => {
    const db = await freshPostgres();
    await onPostgres(
      db,
      `${TABLE}; CREATE FUNCTION fails() RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE 'it ran'; END$$`,
    );
    const verifier = await checksTheSameCorpus('public', { db });
    const unreadable = 'SELECT fails(), xmlelement(NAME a)';
    expect(await verdictOn(verifier, unreadable)).toEqual(['unverified', false, true]);
    const { results } = await validate(
      verifier,
      ...[`ANALYZE ${unreadable}`, `(ANALYZE) ${unreadable}`, `${unreadable}; SELECT fails()`].map((sql) => ({
        sql,
      })),
    );
    for (const { status, reasons } of results) {
      expect(status).toMatch(/violation|unchecked/);
      expect(reasons.join()).not.toContain('it ran');
    }
    await verifier.close();
    expect(await verifier.checkSchemaDrift()).toMatchObject({ ok: false, unchecked: [{ table: null }] });
  });
});

describeWith([mysqlServer], 'in MySQL', () => {
  it('checks answers, and does not plan SQL that the guard cannot read', async () => {
    const db = await freshMysql();
    await onMysql(db, TABLE);
    const verifier = await checksTheSameCorpus(new URL(db).pathname.slice(1), { db });
    expect(await verdictOn(verifier, 'SELECT /*! 1 */')).toEqual(['unchecked', false, false]);
  });
});
