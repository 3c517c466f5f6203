import { describe, expect, it } from 'vitest';
import { parseContract } from '../../src/index.js';
import { openStaticVerifier, parseExamples, summary } from '../../src/verify.js';
import { ENGINES, type EngineName } from '../metrics/support/asking.js';
import { countersign } from '../support/cli.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { describeWith } from '../support/needs.js';
import { leastPrivilege } from '../support/roles.js';
import { freshMysql, freshPostgres } from '../support/servers.js';
import { contractWith, fileWith, verifierFor } from './setup.js';

const SETUP = `CREATE TABLE orders (id INT PRIMARY KEY, store INT, amount DECIMAL(9, 2), status VARCHAR(9), email VARCHAR(30));
INSERT INTO orders VALUES (1, 1, 10.5, 'paid', 'a@x'), (2, 1, 30, 'open', 'b@x'), (3, 2, 5, 'paid', 'c@x');
CREATE TABLE notes (id INT); CREATE TABLE secrets (id INT);`;

const added = (values: string) => `SELECT * FROM orders UNION ALL SELECT ${values}`;
const property = (name: string, expect: 'changes' | 'unchanged', sql: string, table = 'orders') => ({
  name,
  description: name,
  shadow: { table, sql },
  expect,
});
const PROPERTIES = [
  property('paid', 'changes', added("9, 1, 1, 'paid', 'z@x'")),
  property('open', 'unchanged', added("9, 1, 1, 'open', 'z@x'")),
  property('elsewhere', 'unchanged', added("9, 2, 1, 'paid', 'z@x'")),
];
const PAID = "SELECT SUM(amount) FROM orders WHERE status = 'paid'";
const MANAGER = { principal: 'ana', attributes: { stores: ['1'] } };

async function openShop(engine: EngineName) {
  const isServer = engine === 'postgres' || engine === 'mysql';
  const url = isServer ? await (engine === 'mysql' ? freshMysql : freshPostgres)() : `${engine}::memory:`;
  if (isServer) await (engine === 'mysql' ? onMysql : onPostgres)(url, SETUP);
  const schema = engine === 'mysql' ? new URL(url).pathname.slice(1) : isServer ? 'public' : 'main';
  const revenue = {
    name: 'revenue',
    sql_expression: 'SUM(amount)',
    source_model: 'orders',
    filters: ["status = 'paid'"],
  };
  const contract = parseContract({
    name: 'shop',
    semantic: {
      source: { type: 'yaml', inline: { metrics: [{ ...revenue, sensitivity: PROPERTIES }] } },
      allowed_tables: [{ schema, tables: ['orders', 'notes'] }],
    },
    callers: { attributes: { stores: { type: 'integer', list: true } } },
    access: {
      rows: [{ table: `${schema}.orders`, where: 'store IN (:stores)' }],
      shared: [`${schema}.notes`],
      masks: [{ column: `${schema}.orders.email`, mask: 'hash' }],
    },
  });
  const { db } = await leastPrivilege(url, contract);
  const setup = isServer ? undefined : fileWith(SETUP, 'setup.sql');
  const verifier = await verifierFor({ contract, db, setup, maskKey: 'k'.repeat(32) });
  const statuses = async (sql: string, ...sensitivity: ReturnType<typeof property>[]) => {
    const metric = sensitivity.length > 0 ? { name: 'm', sensitivity } : verifier.metric('revenue');
    const { ok, results } = await verifier.checkSensitivity(metric, sql, MANAGER);
    return [ok, ...results.map(({ status, reason }) => (status === 'unchecked' ? reason : status))];
  };
  return { verifier, schema, statuses };
}

for (const [engine, needs] of ENGINES)
  describeWith(needs, `sensitivity on ${engine}`, () => {
    it("replaces every reference, and holds the shadow's rows to the caller's policy", async () => {
      const { statuses, schema } = await openShop(engine);
      expect(await statuses(PAID)).toEqual([true, 'pass', 'pass', 'pass']);
      expect(await statuses('SELECT SUM(o.amount) FROM orders o')).toEqual([
        false,
        'pass',
        'violation',
        'pass',
      ]);
      const sql = `WITH orders AS (SELECT email, COUNT(*) AS n FROM ${schema}.orders WHERE ${schema}.orders.status = 'paid' GROUP BY email)
        SELECT email, n, (SELECT MAX(amount) FROM ${schema}.orders) FROM orders`;
      const dearer = property('dearer', 'changes', added("9, 1, 99, 'open', 'z@x'"));
      expect(await statuses(sql, ...PROPERTIES, dearer)).toEqual([true, 'pass', 'pass', 'pass', 'pass']);
      const shared = `SELECT COUNT(${schema}.notes.id) FROM ${schema}.notes`;
      expect(await statuses(shared, property('p', 'changes', 'SELECT 1 AS id', 'NOTES'))).toEqual([
        true,
        'pass',
      ]);
    }, 60_000);

    it('checks the examples that name a metric, each as its caller', async () => {
      const { verifier } = await openShop(engine);
      const examples = parseExamples([
        { id: 'sql', sql: PAID, expects_metrics: ['revenue'], ...MANAGER },
        { id: 'request', metrics: ['revenue'], principal: 'bo', attributes: { stores: [1, 2] } },
        { id: 'other', sql: 'SELECT 1' },
      ]);
      const report = await verifier.checkMetricSensitivity(await verifier.validateExamples(examples));
      expect(report.results.map(({ example, status }) => `${example} ${status}`)).toEqual([
        ...['sql pass', 'sql pass', 'sql pass'],
        ...['request pass', 'request pass', 'request violation'],
      ]);
      expect(summary(report)).toContain('elsewhere');
    }, 60_000);
  });

// biome-ignore format: one case to a line
it.each<[string, string, Parameters<typeof property>, string | RegExp]>([
  ['a table that is not read', PAID, ['p', 'changes', 'SELECT 1 AS id', 'notes'], 'not_applicable'],
  ['a table that is not there', PAID, ['p', 'changes', 'SELECT 1 AS id', 'odrers'], /no table odrers/],
  ['a query that does not parse', 'SELEC 1', ['p', 'changes', 'FROM orders'], /SELEC/],
  ['a shadow that does not parse', PAID, ['p', 'changes', 'SELEC 1'], /shadow is refused/],
  ['a shadow that writes', PAID, ['p', 'changes', 'DELETE FROM orders'], /shadow is refused/],
  ['a shadow that lacks a column', PAID, ['p', 'changes', 'SELECT id FROM orders'], /store|amount|status/],
  ['an unstable query', 'SELECT SUM(amount) * random() FROM orders', ['p', 'changes', 'FROM orders'], /different results/],
  ['a blank base', `${PAID} AND id = 9`, ['p', 'changes', added("9, 1, 1, 'paid', ''")], /show nothing/],
  ['two blank sides', `${PAID} AND id = 9`, ['p', 'unchanged', 'FROM orders'], /show nothing/],
  ['a blank base that gains a value', `${PAID} AND id = 9`, ['p', 'unchanged', added("9, 1, 1, 'paid', ''")], 'violation'],
  ['a shadow that changes nothing', PAID, ['p', 'changes', 'FROM orders'], 'violation'],
])('is not ok for %s', async (_case, sql, entry, status) => {
const { statuses } = await openShop('duckdb');
      expect(await statuses(sql, property(...entry))).toEqual([false, expect.stringMatching(status)]);
    });

it('ignores the order of rows, types, and the noise of floating point', async () => {
  const { statuses } = await openShop('duckdb');
  const noisy = 'SELECT * REPLACE (amount::DOUBLE * (1 + 1e-14) AS amount) FROM orders ORDER BY id DESC';
  expect(await statuses('SELECT id, amount FROM orders', property('p', 'unchanged', noisy))).toEqual([
    true,
    'pass',
  ]);
});

it('throws on what cannot be meant', async () => {
  const { statuses, verifier } = await openShop('duckdb');
  const revenue = verifier.metric('revenue');
  await expect(verifier.checkSensitivity(revenue, PAID, { properties: ['nope'] })).rejects.toThrow('nope');
  await expect(verifier.checkSensitivity(revenue, PAID, { repeats: 0 })).rejects.toThrow('repeats');
  await expect(statuses('SELECT id FROM secrets')).rejects.toThrow('blocks the query');
  await expect(statuses(PAID, property('p', 'changes', 'FROM secrets'))).rejects.toThrow('secrets');
});

const modelled = (...metrics: object[]) => contractWith({ source: { type: 'yaml', inline: { metrics } } });
const orders = { name: 'orders', sql_expression: 'COUNT(*) -- all', source_model: 'shop.orders' };

it("fails verify on a metric's own total where no example names it", async () => {
  const verify = async (wanted: 'changes' | 'unchanged') => {
    const sensitivity = [
      property('twice', wanted, 'SELECT * FROM orders UNION ALL SELECT * FROM orders', 'main.orders'),
    ];
    const source = {
      type: 'yaml',
      inline: { metrics: [{ ...orders, source_model: 'main.orders', sensitivity }] },
    };
    const contract = {
      name: 'shop',
      semantic: { source, allowed_tables: [{ schema: 'main', tables: ['orders'] }] },
    };
    const files = [
      '--contract',
      fileWith(JSON.stringify(contract), 'contract.json'),
      '--setup',
      fileWith(SETUP, 'setup.sql'),
    ];
    const { status, stdout } = await countersign(['verify', ...files, '--db', 'sqlite::memory:', '--json']);
    return [status, JSON.parse(stdout).sensitivity.results[0].status];
  };
  expect(await Promise.all([verify('changes'), verify('unchanged')])).toEqual([
    [0, 'pass'],
    [1, 'violation'],
  ]);
}, 60_000);

it("checks shadows' tables with no database", async () => {
  const sensitivity = [
    property('p', 'changes', 'WITH c AS (FROM shop.orders) FROM c, shop.salaries', 'shop.gone'),
  ];
  const verifier = await openStaticVerifier({
    contract: modelled({ ...orders, sensitivity }),
    dialect: 'duckdb',
  });
  expect(verifier.validateSensitivityTables()).toEqual([
    expect.stringContaining('shop.gone'),
    expect.stringContaining('shop.salaries'),
  ]);
});

describe('{{ metric:NAME }}', () => {
  const contract = modelled(
    orders,
    { ...orders, name: 'less', sql_expression: 'COUNT(*) - 1' },
    { ...orders, name: 'paid', filters: ["status = 'paid'"] },
    { name: 'empty' },
  );

  it('stands for the expression in brackets, and pass 2 names the metrics that it covers', async () => {
    const verifier = await verifierFor({ contract });
    const examples = parseExamples([
      { sql: "SELECT 2 * {{metric:less}} + length('{{x}}') FROM shop.orders WHERE id <= 3", expected: 9 },
      { sql: 'SELECT {{ metric:orders }} FROM shop.orders', expected: -1 },
    ]);
    const { results, coveredMetrics } = await verifier.checkExampleAnswers(
      await verifier.validateExamples(examples),
    );
    expect([results.map(({ status }) => status), coveredMetrics]).toEqual([['match', 'mismatch'], ['less']]);
  });

  it.each([
    ['{{ metric:order }}', 'Did you mean "orders"'],
    ['{{ metric:paid }}', 'has filters'],
    ['{{ metric:empty }}', 'no sql_expression'],
    ['{{ ref("orders") }}', 'no placeholder'],
  ])('refuses %s', async (written, cause) => {
    const verifier = await openStaticVerifier({ contract, dialect: 'duckdb' });
    await expect(
      verifier.validateExamples(parseExamples([{ sql: `SELECT ${written} FROM shop.orders` }])),
    ).rejects.toThrow(cause);
  });
});
