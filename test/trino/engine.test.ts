import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Database, ReadOptions } from '../../src/engines/engine.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { print } from '../../src/sql/print/print.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { engineSuite, engineSuiteTables } from '../../src/testing/index.js';
import { faultOf, LIMITS } from '../engines/subjects.js';
import { sampleQueries } from '../sql/support/fixtures.js';
import { onTrino } from '../support/local-trino.js';
import { describeWith } from '../support/needs.js';
import { freshTrino, trinoServer } from '../support/servers.js';

const SAMPLES = [
  `CREATE TABLE t (a, b, s, d) AS VALUES (1, 10, 'abc', DATE '2025-01-31'), (2, 10, 'a%', DATE '2024-02-29'),
    (3, 20, 'def', DATE '2025-06-01'), (4, NULL, NULL, NULL)`,
  'CREATE TABLE u (a, c) AS VALUES (1, 5), (1, 6), (2, 7), (9, 8)',
  "CREATE VIEW v COMMENT 'Some of t' AS SELECT a FROM t",
];

describeWith([trinoServer], 'Trino', () => {
  let database: Database;
  let place: Awaited<ReturnType<typeof freshTrino>>;
  beforeAll(async () => {
    place = await freshTrino(...engineSuiteTables, ...SAMPLES);
    database = await openDatabase({ url: place.url });
  });
  afterAll(() => database.close());
  const read = (sql: string, limits?: Partial<ReadOptions>) =>
    database.engine.read(sql, { ...LIMITS, ...limits });

  it.each(engineSuite)('$name', ({ run }) => run(database.engine));

  it.each(sampleQueries('trino'))('gives the same for the printed form of %s', async (sql) => {
    const [original, printed] = await Promise.all([read(sql), read(print(parse(sql, 'trino'), 'trino'))]);
    expect(printed).toEqual(original);
  });

  it('gives every type exactly', async () => {
    const cases = [
      ["BIGINT '-9223372036854775808'", '-9223372036854775808'],
      ["BIGINT '9007199254740991'", 9007199254740991],
      ["BIGINT '9007199254740992'", '9007199254740992'],
      ["DECIMAL '12345678901234567890.123456789012345678'", '12345678901234567890.123456789012345678'],
      ["REAL '0.1'", 0.1],
      ['0.1e0 + 0.2e0', 0.30000000000000004],
      ['2e23', 2e23],
      ['ARRAY[nan(), -infinity()]', ['NaN', '-Infinity']],
      ["'12345678901234567890 é😀'", '12345678901234567890 é😀'],
      ["X'c0ffee'", '\\xc0ffee'],
      ["DATE '0001-02-03'", '0001-02-03'],
      ["TIME '10:00:00.123456789012'", '10:00:00.123456789012'],
      ["TIME '10:00:00.500+02:00'", '10:00:00.5+02:00'],
      ["TIMESTAMP '2025-03-01 10:00:00.123456789'", '2025-03-01T10:00:00.123456789'],
      ["TIMESTAMP '12025-03-01 10:00:00.000'", '+012025-03-01T10:00:00'],
      ["TIMESTAMP '2025-03-01 10:00:00.000001 +05:30'", '2025-03-01T04:30:00.000001Z'],
      ["TIMESTAMP '2025-07-01 10:00:00 America/New_York'", '2025-07-01T14:00:00Z'],
      ["TIMESTAMP '2025-03-30 02:30:00 Europe/Lisbon'", '2025-03-30T01:30:00Z'],
      ["TIMESTAMP '2025-11-02 01:30:00 America/New_York'", '2025-11-02T01:30:00[America/New_York]'],
      ["MAP(ARRAY['$number'], ARRAY[9007199254740993])", { $number: '9007199254740993' }],
      ['CAST(ROW(9007199254740993, NULL) AS ROW(a bigint, b date))', { a: '9007199254740993', b: null }],
      ["ROW(X'01', ARRAY[ARRAY[-9007199254740993]])", ['\\x01', [['-9007199254740993']]]],
      ["JSON '[9007199254740993]'", '[9007199254740993]'],
    ] as const;
    const { rows } = await read(`SELECT ${cases.map(([sql]) => sql)}`);
    expect(rows[0]).toEqual(cases.map(([, value]) => value));
  });

  it('tells a view from a table, with its comment', async () => {
    const { tables } = await database.engine.catalog();
    expect(tables.find(({ name }) => name === 'v')).toMatchObject({ kind: 'view', description: 'Some of t' });
  });

  it('reads only the schemas that are named, and never those of the cluster', async () => {
    const schemas = [
      'tpch.tiny',
      'system.runtime',
      'information_schema',
      'tpch.information_schema',
      'none.such',
    ];
    const { tables } = await database.engine.catalog([...schemas, `MEMORY.${place.schema}`]);
    expect(new Set(tables.map(({ schema }) => schema))).toEqual(new Set([place.schema, 'tpch.tiny']));
  });

  it.each([
    'SELECT * FROM TABLE(sequence(start => 1, stop => 2))',
    'SELECT * FROM table /* */ (sequence(start => 1, stop => 2))',
    "SELECT '--', * FROM TABLE\n(sequence(start => 1, stop => 2))",
    'SELECT 1 --\r, * FROM TABLE(sequence(start => 1, stop => 2))',
    '--\rDROP TABLE t --\nSELECT 1',
    "CALL system.runtime.kill_query('x')",
  ])('refuses %j with no guard in front', async (sql) => {
    expect(await faultOf(read(sql))).toBe('read-only');
  });

  it('estimates the rows of every scan before its filter', async () => {
    const sql =
      'SELECT count(*) FROM tpch.sf1.orders a JOIN tpch.sf1.orders b USING (o_orderkey) WHERE a.o_totalprice < 9';
    expect((await database.engine.plan(sql, LIMITS)).rowsScanned).toBe(3_000_000);
  });

  it('leaves no query running once a call is cancelled, timed out or cut', async () => {
    const mark = `${place.schema}_mark`;
    const running = async () => {
      const sql = `SELECT 1 FROM system.runtime.queries WHERE query LIKE '%AS ' || '${mark}%' AND state NOT IN ('FINISHED', 'FAILED')`;
      return (await onTrino(place.url, sql)).length;
    };
    const endless = `SELECT sum(l_quantity) AS ${mark} FROM tpch.sf100000.lineitem`;
    const controller = new AbortController();
    const fault = faultOf(read(endless, { signal: controller.signal }));
    await expect.poll(running, { timeout: 30_000 }).toBe(1);
    controller.abort();
    expect(await fault).toBe('cancelled');
    for (const timeoutMs of [1, 5, 300]) expect(await faultOf(read(endless, { timeoutMs }))).toBe('timeout');
    expect((await read(`SELECT l_orderkey AS ${mark} FROM tpch.sf100000.lineitem`)).cutBy).toBe('rows');
    await expect.poll(running, { timeout: 30_000 }).toBe(0);
  });
});
