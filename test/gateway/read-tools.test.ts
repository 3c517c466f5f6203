import { expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { CARD_RULE, openShop, rule, TENANT_RULE } from './shop.js';

const DIGITS =
  'CREATE TABLE digits (d INTEGER); INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);';
const NUMBERS =
  'SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digits a, digits b, digits c, digits e';

for (const engine of ENGINES) {
  describeWith(NEEDS[engine], `the read tools on ${engine}`, () => {
    it('neither lists, describes, previews nor queries a table outside the contract', async () => {
      const { alice, schema } = await openShop({ engine });
      const { data } = await alice.call('list_tables');
      expect(data?.tables).toEqual([
        { schema, table: 'orders' },
        { schema, table: 'plans' },
      ]);
      const refusals = await Promise.all([
        alice.call('describe_table', { schema, table: 'payments' }),
        alice.call('preview_table', { schema, table: 'payments' }),
        alice.call('run_query', { sql: 'SELECT card_number FROM payments' }),
      ]);
      for (const { refusal } of refusals)
        expect(refusal).toEqual({ kind: 'blocked', code: 'table-not-allowed' });
      const missing = await alice.call('describe_table', { schema, table: 'nothing' });
      expect(missing.text.replace('nothing', 'payments')).toBe(refusals[0].text);
    });

    it("previews only the caller's rows, and no blocked column", async () => {
      const { gateway, alice, schema } = await openShop({ engine, rules: [TENANT_RULE, CARD_RULE] });
      const table = { schema, table: 'ORDERS' };
      expect((await alice.call('preview_table', table)).data).toMatchObject({
        table: 'orders',
        columns: ['id', 'tenant', 'note'],
        rows: [
          [1, 'acme', '7'],
          [2, 'acme', '8'],
        ],
      });
      const described = await alice.call('describe_table', table);
      expect(described.text).not.toContain('card');
      expect(described.data?.required_filters).toEqual([{ column: 'tenant', values: ['acme'] }]);
      for (const principal of ['mallory', null])
        expect((await gateway.session({ principal }).call('preview_table', table)).refusal?.kind).toBe(
          'blocked',
        );
    });

    it('refuses a preview where a required filter has no values', async () => {
      const rules = [rule('filter', { query_check: { required_filter: 'tenant' } })];
      const { alice, schema } = await openShop({ engine, rules });
      const { text } = await alice.call('preview_table', { schema, table: 'orders' });
      expect(text).toMatch(/^BLOCKED — preview_table[\s\S]*tenant/);
    });

    it('shows names that need quotes exactly as stored', async () => {
      const quoted =
        'CREATE TABLE "OrderItems" ("Unit Price" INTEGER, "select" INTEGER); INSERT INTO "OrderItems" VALUES (5, 6);';
      const sql = engine === 'mysql' ? quoted.replaceAll('"', '`') : quoted;
      const { alice, schema } = await openShop({ engine, sql, tables: ['*'] });
      const table = { schema, table: 'OrderItems' };
      expect((await alice.call('list_tables')).data?.tables).toEqual([table]);
      expect((await alice.call('describe_table', table)).data?.columns).toMatchObject([
        { name: 'Unit Price' },
        { name: 'select' },
      ]);
      expect((await alice.call('preview_table', table)).data).toMatchObject({
        columns: ['Unit Price', 'select'],
        rows: [[5, 6]],
      });
    });

    it('cuts every shape of query at the cap, and says so only when there was more', async () => {
      const { alice } = await openShop({ engine, sql: DIGITS, tables: ['digits'], maxRows: 100 });
      const union =
        engine === 'sqlite' ? `${NUMBERS} UNION ALL SELECT 1` : `(${NUMBERS}) UNION ALL (SELECT 1)`;
      for (const sql of [
        `/* first */ ${NUMBERS}`,
        `WITH t AS (${NUMBERS}) SELECT n FROM t`,
        union,
        `SELECT n FROM (${NUMBERS} LIMIT 5000) t`,
      ])
        expect((await alice.call('run_query', { sql })).data, sql).toMatchObject({
          row_count: 100,
          truncated: true,
        });
      const { data } = await alice.call('run_query', { sql: `${NUMBERS} LIMIT 100` });
      expect(data?.row_count).toBe(100);
      expect(data).not.toHaveProperty('truncated');
    });

    it('gives every digit to a client that uses JSON.parse', async () => {
      const { alice } = await openShop({ engine });
      const decimal =
        engine === 'sqlite' ? "'12345678901234567.89'" : "CAST('12345678901234567.89' AS DECIMAL(19,2))";
      const { text } = await alice.call('run_query', {
        sql: `SELECT 9007199254740993 AS id, ${decimal} AS total`,
      });
      expect(JSON.parse(text).rows).toEqual([['9007199254740993', '12345678901234567.89']]);
    });

    it("stops a query at the contract's time limit, and runs the next", async () => {
      const contract = { resources: { max_query_time_seconds: 2 } };
      const { alice } = await openShop({ engine, sql: DIGITS, tables: ['digits'], contract });
      const sql = `WITH t AS (${NUMBERS}) SELECT MAX(x.n + y.n * z.n) FROM t x, t y, t z`;
      expect((await alice.call('run_query', { sql })).refusal).toEqual({ kind: 'error', code: 'timeout' });
      expect((await alice.call('run_query', { sql: 'SELECT 1 AS one' })).data?.rows).toEqual([[1]]);
    });

    it('tells a query that the schema rejects from one that it accepts', async () => {
      const { alice } = await openShop({ engine });
      const inspect = async (sql: string) => (await alice.call('inspect_query', { sql })).data;
      expect(await inspect('SELECT price FROM plans')).toMatchObject({
        valid: true,
        violations: [],
        schema_valid: true,
      });
      expect(await inspect('SELECT cost FROM plans')).toMatchObject({
        valid: false,
        schema_valid: false,
        explain_errors: [expect.stringContaining('cost')],
      });
      expect(await inspect('DELETE FROM plans')).toMatchObject({ valid: false, schema_valid: true });
    });
  });
}

it('clamps the size of a preview, and takes the default for what is no number', async () => {
  const { alice, schema } = await openShop({
    sql: `${DIGITS} CREATE TABLE many AS ${NUMBERS};`,
    tables: ['many'],
  });
  const counts = [];
  for (const limit of [undefined, null, 0, '7', 2.9, 1e9, 'lots'])
    counts.push((await alice.call('preview_table', { schema, table: 'many', limit })).data?.row_count);
  expect(counts).toEqual([5, 5, 1, 7, 2, 100, 5]);
});

it('puts warnings before the rows, and withholds rows that fail a result check', async () => {
  const rules = [
    rule('limits', { enforcement: 'warn', query_check: { require_limit: true } }),
    rule('prices', { result_check: { column: 'price', max_value: 20 } }),
  ];
  const { alice } = await openShop({ rules });
  const cheap = await alice.call('run_query', { sql: 'SELECT price FROM plans WHERE price < 20' });
  expect(cheap.text).toMatch(/^WARNINGS:\n- Query must include a LIMIT.*\n\n\{"columns"/);
  expect(cheap.data?.warnings).toHaveLength(1);
  const all = await alice.call('run_query', { sql: 'SELECT name, price FROM plans' });
  expect(all.text).toMatch(/^BLOCKED — Result check violations:\n- Rule 'prices'/);
  expect(JSON.stringify(all)).not.toContain('basic');
});

it('keeps both of two columns with one name in a record', async () => {
  const { gateway } = await openShop();
  const { data } = await gateway
    .session({ rowFormat: 'records' })
    .call('run_query', { sql: 'SELECT 1 AS a, 2 AS a, 3 AS a_2, 4 AS "__proto__"' });
  expect(JSON.stringify(data?.rows)).toBe('[{"a":1,"a_3":2,"a_2":3,"__proto__":4}]');
});

it('answers bad arguments and unknown tools with a refusal', async () => {
  const { alice } = await openShop();
  expect((await alice.call('run_query', { query: 'SELECT 1' })).refusal?.code).toBe('invalid-arguments');
  expect((await alice.call('drop_table')).refusal?.code).toBe('unknown-tool');
});
