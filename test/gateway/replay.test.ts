import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { parseContract } from '../../src/contract/load.js';
import { loadFor, readingOf } from '../../src/gateway/open-reading.js';
import { openSession } from '../../src/gateway/open-session.js';
import { replay } from '../../src/gateway/replay/replay.js';
import { openRuntime } from '../../src/gateway/runtime.js';
import type { SessionOptions } from '../../src/gateway/session.js';
import { scratchFolder } from '../support/scratch.js';
import { collect } from '../support/storage.js';

const db = 'sqlite::memory:';
const TABLES = `CREATE TABLE orders (id integer PRIMARY KEY, region text, amount integer, cost integer, day date);
  CREATE TABLE staff (id integer PRIMARY KEY);
  INSERT INTO orders VALUES (1, 'north', 10, 4, '2026-01-05'), (2, 'south', 20, 9, '2026-02-05');`;

const blocking = (name: string, check: object, more = {}) => ({
  name,
  description: 'A rule.',
  enforcement: 'block',
  table: 'main.orders',
  ...check,
  ...more,
});
const without = (column: string, more = {}) =>
  blocking(`no_${column}`, { query_check: { blocked_columns: [column] } }, more);

function contractOf({ rules = [] as object[], tables = ['orders'], measure = 'amount', ...rest } = {}) {
  const revenue = {
    name: 'revenue',
    source_model: 'main.orders',
    sql_expression: `SUM(${measure})`,
    time_column: 'day',
  };
  const source = { type: 'yaml', inline: { metrics: [revenue] } };
  return parseContract({
    name: 'shop',
    semantic: { allowed_tables: [{ schema: 'main', tables }], rules, source },
    callers: { attributes: { region: { type: 'text' } } },
    ...rest,
  });
}

async function recording(contract: ReturnType<typeof contractOf>) {
  const setup = join(scratchFolder(), 'setup.sql');
  writeFileSync(setup, TABLES);
  const runtime = await openRuntime({ contract, db, setup, docket: 'memory:' });
  onTestFinished(() => runtime.close());
  const { storage, target } = runtime;
  return {
    storage,
    call: (tool: string, input: object, caller: SessionOptions = {}) =>
      openSession(runtime, { principal: 'bot', ...caller }).call(tool, input),
    async replayUnder(candidate: typeof contract) {
      const options = { contract: candidate, db };
      const reading = await readingOf(await loadFor(options), target, options);
      const read = vi.spyOn(target.engine, 'read');
      const replayed = await replay(reading, storage, {});
      expect(read).not.toHaveBeenCalled();
      read.mockRestore();
      return replayed;
    },
  };
}

const CHANGE = {
  metric: 'revenue',
  before: { start: '2026-01-01', end: '2026-01-31' },
  after: { start: '2026-02-01', end: '2026-02-28' },
  by: ['region'],
};

it('judges each query as the caller that sent it', async () => {
  const { call, replayUnder, storage } = await recording(contractOf());
  const sql = 'SELECT cost FROM orders';
  for (const _twice of [1, 2]) await call('run_query', { sql }, { roles: ['clerk'], tenant: 'acme' });
  await call('run_query', { sql }, { roles: ['boss'], attributes: { region: 'north' } });
  await call('run_query', { sql: 'SELECT id FROM staff' });
  await call('preview_table', { table: 'staff' });

  const candidate = contractOf({
    tables: ['orders', 'staff'],
    rules: [without('cost', { allowed_roles: ['clerk'] })],
  });
  expect(await replayUnder(candidate)).toMatchObject({
    checked: 5,
    newly_refused: [
      { sql, tenant: 'acme', roles: ['clerk'], count: 2, code: 'blocked-column', rule: 'no_cost' },
    ],
    newly_allowed: [{ sql: 'SELECT id FROM staff', code: 'table-not-allowed' }, { tool: 'preview_table' }],
  });
  const byRegion = (type: string) =>
    contractOf({
      callers: { attributes: { region: { type } } },
    } as object);
  expect((await replayUnder(byRegion('integer'))).newly_refused).toMatchObject([
    { roles: ['boss'], code: 'caller-invalid' },
  ]);
  expect((await replayUnder(contractOf({ callers: {} } as object))).newly_refused).toEqual([]);

  const records = await collect(storage.audit.export());
  expect(records).toHaveLength(5);
  expect(records[0]).toMatchObject({ detail: { database: 'sqlite::memory:', tables: ['main.orders'] } });
  expect(records[3]).toMatchObject({ kind: 'refusal', detail: { tables: ['staff'] } });
});

it('does not blame a new rule for a misspelling that never ran', async () => {
  const { call, replayUnder } = await recording(contractOf());
  const failing = "SELECT json_extract('{', '$') FROM orders WHERE cost > 0";
  for (const sql of ['SELECT amuont FROM orders', failing])
    expect((await call('run_query', { sql })).refusal?.code).toBe('query-failed');
  expect(await replayUnder(contractOf({ rules: [without('cost')] }))).toMatchObject({
    checked: 2,
    newly_refused: [{ sql: failing, code: 'blocked-column' }],
  });
});

it('compiles metric requests and previews anew', async () => {
  const { call, replayUnder } = await recording(contractOf());
  const request = {
    metrics: ['revenue'],
    group_by: ['region'],
    order_by: [{ name: 'revenue', descending: true }],
  };
  for (const [tool, input] of [
    ['query_metrics', request],
    ['query_metrics', { metrics: ['revenue'] }],
    ['explain_change', CHANGE],
    ['preview_table', { table: 'orders' }],
  ] as const)
    expect((await call(tool, input)).refusal).toBeUndefined();

  const toolsRefused = async (candidate: ReturnType<typeof contractOf>) =>
    (await replayUnder(candidate)).newly_refused.map(({ tool }) => tool);
  expect(await toolsRefused(contractOf())).toEqual([]);
  expect(await toolsRefused(contractOf({ rules: [without('region')] }))).toEqual([
    'query_metrics',
    'explain_change',
  ]);
  // The recorded SQL reads the blocked column, and the SQL that would be written now does not.
  expect(await toolsRefused(contractOf({ rules: [without('amount')], measure: 'cost' }))).toEqual([]);
  expect(await toolsRefused(contractOf({ tables: ['staff'] }))).toHaveLength(4);
});

it('finds no difference under the same contract, whatever became of each call', async () => {
  const rules = [without('cost'), blocking('few', { result_check: { max_rows: 1 } })];
  const contract = contractOf({ rules, resources: { max_retries: 5 } } as object);
  const { call, replayUnder } = await recording(contract);
  await call('explain_change', CHANGE);
  for (const sql of [
    'SELECT id FROM orders',
    'SELECT cost FROM orders',
    'SELECT abs(-9223372036854775807 - 1)',
    `SELECT count(*) FROM orders /* ${'long '.repeat(5000)} */`,
    'DROP TABLE orders',
    'SELECT 1',
  ])
    await call('run_query', { sql });
  const none = { newly_refused: [], newly_allowed: [] };
  expect(await replayUnder(contract)).toEqual({ checked: 7, skipped: 2, ...none });
  expect((await replayUnder(contractOf({ rules: [without('cost')] }))).newly_allowed).toMatchObject([
    { tool: 'explain_change', rule: 'few' },
    { sql: 'SELECT id FROM orders', code: 'result-check' },
  ]);
});

it("leaves out another contract's queries", async () => {
  const { storage, call, replayUnder } = await recording(contractOf());
  await call('run_query', { sql: 'SELECT id FROM orders' });
  await storage.contracts.keep({ digest: 'sha256:crm', name: 'crm', version: '1', canonical: '{}' });
  const read = { kind: 'read', tenant: 'default', principal: 'bot' } as const;
  await storage.audit.record({
    ...read,
    contractDigest: 'sha256:crm',
    detail: { sql: 'SELECT 1 FROM leads' },
  });
  // As the first release wrote it.
  await storage.audit.record({
    ...read,
    contractDigest: 'sha256:old',
    detail: { tool: 'run_query', sql: 'SELECT id FROM staff' },
  });
  expect(await replayUnder(contractOf())).toMatchObject({
    checked: 2,
    newly_refused: [{ sql: 'SELECT id FROM staff' }],
  });
});
