import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { type EngineAdapter, openGateway, parseContract } from '../../src/index.js';
import { engineSuite, engineSuiteTables } from '../../src/testing/index.js';
import { CARD_RULE, SHOP, type ShopOptions, shopContract, TENANT_RULE } from './shop.js';

/** The least that an adapter can be, over a real database. */
async function adapterOver(url: string, setupSql: string): Promise<EngineAdapter> {
  const { engine, close } = await openDatabase({ url, setupSql });
  onTestFinished(close);
  return {
    dialect: engine.dialect,
    catalog: () => engine.catalog(),
    read: (sql, options) => engine.read(sql, options),
  };
}

async function open(
  changes: (own: EngineAdapter) => Partial<EngineAdapter>,
  options: ShopOptions = {},
  url = 'sqlite::memory:',
) {
  const own = await adapterOver(url, SHOP);
  const contract = parseContract(shopContract(url, options));
  const gateway = await openGateway({
    contract,
    engine: { ...own, ...changes(own) },
    docket: 'memory:',
    maxRows: 2,
  });
  onTestFinished(() => gateway.close());
  const session = gateway.session({ principal: 'alice' });
  return Object.assign((sql: string) => session.call('run_query', { sql }), { session });
}

const asItIs = () => ({});

it('holds an adapter to the contract and the policy', async () => {
  const run = await open(asItIs, { rules: [TENANT_RULE, CARD_RULE] });
  expect((await run("SELECT count(*) FROM orders WHERE tenant = 'acme'")).data?.rows).toEqual([[2]]);
  expect((await run("SELECT card FROM orders WHERE tenant = 'acme'")).refusal?.code).toBe('blocked-column');
  expect((await run('SELECT 1 FROM payments')).refusal?.code).toBe('table-not-allowed');
});

it('makes cost_limit_usd fire, for one query and for their sum', async () => {
  const plan = async (sql: string) => ({ rowsScanned: null, costUsd: sql.includes('orders') ? 12 : 3 });
  const run = await open(() => ({ plan }), { contract: { resources: { cost_limit_usd: 5 } } });
  expect(await run('SELECT id FROM orders')).toMatchObject({
    refusal: { code: 'cost-limit' },
    text: expect.stringContaining('$12.00 exceeds limit $5.00'),
  });
  for (const _ of [1, 2]) expect((await run('SELECT price FROM plans')).data?.row_count).toBe(2);
  expect((await run('SELECT price FROM plans')).text).toContain('queries cost $6.00');
});

it('names cost_limit_usd in the prompt only if the adapter can estimate a cost', async () => {
  const options = { contract: { resources: { cost_limit_usd: 5 } } };
  const plan = async () => ({ rowsScanned: null, costUsd: 1 });
  expect((await open(() => ({ plan }), options)).session.prompt).toContain('<cost_limit_usd>5<');
  expect((await open(asItIs, options)).session.prompt).not.toContain('cost_limit_usd');
});

it('waits under a time limit that is longer than a timer holds', async () => {
  const run = await open(
    (own) => ({ read: (sql, options) => sleep(20).then(() => own.read(sql, options)) }),
    { contract: { resources: { max_query_time_seconds: 3_000_000 } } },
  );
  expect((await run('SELECT price FROM plans')).data?.row_count).toBe(2);
});

it('keeps the caps and the time limit for an adapter that does not', async () => {
  const uncapped = await open((own) => ({
    read: (sql, options) => own.read(sql, { ...options, maxRows: 99 }),
  }));
  expect((await uncapped('SELECT id FROM orders')).data).toMatchObject({ row_count: 2, truncated: true });
  const stuck = await open(() => ({ read: () => new Promise(() => {}) }), {
    contract: { resources: { max_query_time_seconds: 0.05 } },
  });
  expect((await stuck('SELECT id FROM orders')).refusal?.code).toBe('timeout');
});

it("withholds a driver's own error from a caller with rules", async () => {
  const run = await open(() => ({ read: () => Promise.reject(new Error('Bad value 4111')) }), {
    rules: [CARD_RULE],
  });
  const result = await run('SELECT id FROM orders');
  expect(result.refusal?.code).toBe('query-failed');
  expect(JSON.stringify(result)).not.toContain('4111');
});

it.each([
  ['duckdb', 'needs settings'],
  ['bigquery', 'is not known'],
] as const)('refuses a query that could fail on a hidden row in %s, whose fence %s', async (dialect, _) => {
  const run = await open(
    () => ({ dialect }),
    { rules: [TENANT_RULE] },
    dialect === 'duckdb' ? 'duckdb::memory:' : undefined,
  );
  expect((await run("SELECT id FROM main.orders WHERE tenant = 'acme'")).data?.row_count).toBe(2);
  const { text } = await run("SELECT id FROM main.orders WHERE tenant = 'acme' AND 1 / (id - 3) < 5");
  expect(text).toContain("cannot keep this query from other callers' rows");
});

it('refuses writes, a hash and an unknown dialect at start', async () => {
  const writes = [{ name: 'drop', table: 'main.plans', operation: 'delete', key: ['name'] }];
  await expect(open(asItIs, { contract: { writes } })).rejects.toThrow('only reads');
  const access = { masks: [{ column: 'main.orders.card', mask: 'hash' }] };
  await expect(open(asItIs, { contract: { access } })).rejects.toThrow('an engine of your own is not given');
  await expect(open(() => ({ dialect: 'oracle' as never }))).rejects.toThrow('engine.dialect must be one of');
});

it('passes a sound adapter, and fails one that rounds or hides a cut', async () => {
  const own = await adapterOver('sqlite::memory:', engineSuiteTables.join(';'));
  for (const { run } of engineSuite) await run(own);
  const read: EngineAdapter['read'] = async (sql, options) => {
    const { columns, rows } = await own.read(sql, options);
    return {
      columns,
      cutBy: null,
      rows: rows.map((row) => row.map((value, at) => (columns[at]?.numeric ? Number(value) : value))),
    };
  };
  for (const words of ['past 2^53', 'at the row cap'])
    await expect(
      engineSuite.find(({ name }) => name.includes(words))?.run({ ...own, read }),
    ).rejects.toThrow();
});
