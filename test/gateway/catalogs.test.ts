// Names in several catalogs, up to the SQL that is sent. test/trino runs such SQL.
import { expect, it, onTestFinished } from 'vitest';
import { adaptedEngine } from '../../src/engines/adapter.js';
import { loadFor, readingOf } from '../../src/gateway/open-reading.js';
import { type EngineAdapter, openGateway, parseContract } from '../../src/index.js';
import { callerOf } from '../../src/policy/caller.js';
import type { CatalogTable } from '../../src/sql/catalog.js';
import { findDrift } from '../../src/verify/drift.js';

const table = (schema: string, name: string, ...columns: string[]): CatalogTable => ({
  schema,
  name,
  kind: 'table',
  columns: columns.map((name) => ({
    name,
    type: { family: 'text', name: 'varchar' },
    nullable: true,
    hasDefault: false,
    generated: false,
  })),
  primaryKey: [],
  uniqueKeys: [],
  foreignKeys: [],
  parents: [],
  transactional: false,
});

const TABLES = [
  table('public', 'accounts', 'id', 'in_lake'),
  table('public', 'orders', 'id', 'account_id'),
  table('crm.public', 'accounts', 'id', 'in_crm', 'tenant'),
  table('crm.help', 'tickets', 'id'),
];

function lake() {
  const [sent, looks]: [string[], unknown[]] = [[], []];
  const engine: EngineAdapter = {
    dialect: 'trino',
    async catalog(schemas) {
      looks.push(schemas);
      return { dialect: 'trino', database: 'lake', searchPath: [], userFunctions: [], tables: TABLES };
    },
    async read(sql) {
      sent.push(sql);
      return { columns: [], rows: [], cutBy: null };
    },
  };
  return { engine, sent, looks };
}

const count = (name: string, source_model: string) => ({ name, sql_expression: 'COUNT(*)', source_model });

const inline = {
  metrics: [count('crm_accounts', 'crm.public.accounts'), count('open_tickets', 'help.tickets')],
  relationships: [{ from: 'public.orders.account_id', to: 'crm.public.accounts.id', type: 'many_to_one' }],
};

const contractOf = (schemas: string[], more: object = {}) =>
  parseContract({
    name: 'lake',
    semantic: {
      source: { type: 'yaml', inline },
      allowed_tables: schemas.map((schema) => ({ schema, tables: ['*'] })),
    },
    ...more,
  });

async function open(schemas: string[], more?: object) {
  const { engine, ...seen } = lake();
  const gateway = await openGateway({ contract: contractOf(schemas, more), engine, docket: 'memory:' });
  onTestFinished(() => gateway.close());
  return { ...seen, session: gateway.session({ tenant: 'acme' }) };
}

it("shows the metrics and joins of another catalog's tables, and runs them there", async () => {
  const { session, sent } = await open(['public', 'crm.public', 'crm.help']);
  for (const shown of ['crm_accounts', 'open_tickets', 'crm.public.accounts.id'])
    expect(session.prompt).toContain(shown);
  await session.call('query_metrics', { metrics: ['crm_accounts'] });
  expect(sent.join()).toContain('"crm"."public"."accounts"');
});

it("does not show them to a caller who reads only a namesake in the URL's catalog", async () => {
  const { session } = await open(['public']);
  expect(session.prompt).not.toMatch(/crm|tickets/);
  expect((await session.call('describe_table', { table: 'crm.public.accounts' })).refusal).toBeTruthy();
});

it('describes the table that a name of three parts means', async () => {
  const { session } = await open(['public', 'crm.public']);
  for (const [asked, column] of [
    [{ table: 'crm.public.accounts' }, 'in_crm'],
    [{ schema: 'crm.public', table: 'crm.public.accounts' }, 'in_crm'],
    [{ table: 'lake.public.accounts' }, 'in_lake'],
    [{ table: 'public.accounts' }, 'in_lake'],
  ] as const)
    expect((await session.call('describe_table', asked)).text).toContain(column);
});

it('warns of a join to another catalog that is not on its declared key', async () => {
  const { session } = await open(['public', 'crm.public']);
  const sql = 'SELECT 1 FROM public.orders o JOIN crm.public.accounts a ON a.id = o.id';
  expect((await session.call('run_query', { sql })).text).toContain('account_id');
});

it('reads a column that is named without its catalog, under a policy', async () => {
  const access = { rows: [{ table: 'crm.public.accounts', where: 'tenant = :tenant' }] };
  const { session, sent } = await open(['crm.public'], { access });
  await session.call('run_query', { sql: 'SELECT public.accounts.in_crm FROM crm.public.accounts' });
  expect(sent.join()).toMatch(/^SELECT "accounts"."in_crm" FROM \(SELECT "\w+"."in_crm" FROM "crm"/);
});

it('looks at a costly catalog again for an unknown name, and for no other refusal', async () => {
  const { session, looks } = await open(['public']);
  looks.length = 0;
  for (const sql of ['SELECT 1 +', 'DROP TABLE public.orders']) await session.call('run_query', { sql });
  expect(looks).toEqual([]);
  await session.call('run_query', { sql: 'SELECT 1 FROM public.refunds' });
  expect(looks).toEqual([['public']]);
});

it('reads only its own schemas for each of two contracts on one engine, as after a reload', async () => {
  const { engine: adapter, looks } = lake();
  const database = { engine: adaptedEngine(adapter), writer: null, close: async () => {} };
  const reading = async (schema: string) => {
    const options = { contract: contractOf([schema]), engine: adapter };
    return readingOf(await loadFor(options), database, options);
  };
  const { reader, contract } = await reading('public');
  await reading('crm.help');
  expect(looks.at(-1)).toEqual(['crm.help']);
  await reader.run({ sql: 'SELECT 1 FROM public.refunds', caller: callerOf(contract, {}) });
  expect(looks.at(-1)).toEqual(['public']);
});

it("finds drift in another catalog's join, and none for spelling out the URL's", async () => {
  const { engine } = lake();
  const { contract, model } = await loadFor({ contract: contractOf(['lake.public', 'crm.public']), engine });
  const catalog = await engine.catalog();
  expect(findDrift(contract, model, catalog).drifts).toEqual([]);
  const tables = TABLES.with(2, table('crm.public', 'accounts', 'key'));
  expect(findDrift(contract, model, { ...catalog, tables }).drifts).toMatchObject([
    { kind: 'missing_column', schema: 'crm.public', table: 'accounts', column: 'id' },
  ]);
});
