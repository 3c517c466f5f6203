import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, it, vi } from 'vitest';
import { openStorage } from '../../src/stores/open-storage.js';
import { FRAMEWORKS } from '../adapters/frameworks.js';
import { openShop, rule } from '../gateway/shop.js';
import { scratchFolder } from '../support/scratch.js';
import { overMcp } from './over-mcp.js';

const write = (name: string, rest: object) => ({
  name,
  table: 'main.orders',
  operation: 'update',
  key: ['id'],
  ...rest,
});
const WRITES = [
  write('set_note', { fields: { note: {} } }),
  write('copy_note', { fields: { note: { source: { column: 'main.orders.card', match: { id: 'id' } } } } }),
  write('set_card', { fields: { card: {} }, allowed_principals: ['boss'] }),
];
const RULES = [
  rule('stars', { enforcement: 'warn', table: 'main.plans', query_check: { no_select_star: true } }),
  rule('dear', { enforcement: 'log', table: 'main.plans', result_check: { column: 'price', max_value: 20 } }),
  rule('few', { table: 'main.orders', result_check: { max_rows: 2 } }),
];
const MISMATCH = {
  key: { id: 1 },
  values: { note: 'guess' },
  evidence: ['SELECT card AS note FROM orders WHERE id = 2'],
};

async function audited() {
  const file = join(scratchFolder(), 'docket.sqlite');
  const docket = `sqlite:${file}`;
  const contract = { writes: WRITES, callers: { attributes: { region: { type: 'text' } } } };
  const { gateway } = await openShop({ docket, rules: RULES, contract, onError() {} });
  const session = gateway.session({ principal: 'alice', roles: ['clerk'], attributes: { region: 'north' } });
  async function records() {
    await gateway.close();
    const storage = await openStorage(docket);
    const { items } = await storage.audit.list({ tenant: 'default', kinds: ['read', 'refusal'], limit: 100 });
    await storage.close();
    for (const { principal, detail } of items)
      expect({ principal, ...detail }).toMatchObject({
        principal: 'alice',
        roles: ['clerk'],
        attributes: { region: ['north'] },
      });
    return items.map(({ kind, detail }) => ({ ...detail, record: kind })).reverse();
  }
  return { session, records, file };
}

it('records a citation that ends in a mismatch, and neither value', async () => {
  const { session, records } = await audited();
  expect((await session.call('set_note', MISMATCH)).text).toContain('4222');
  const found = await records();
  expect(found).toMatchObject([
    { record: 'read', tool: 'set_note', sql: MISMATCH.evidence[0], rowCount: 1, tables: ['main.orders'] },
    { record: 'refusal', tool: 'set_note', code: 'evidence-mismatch' },
  ]);
  expect(JSON.stringify(found)).not.toMatch(/4222|guess/);
});

it("records a source, a preview and the host's own tool once each, with their SQL", async () => {
  const { session, records } = await audited();
  await session.call('copy_note', { key: { id: 1 } });
  await session.call('preview_table', { schema: 'main', table: 'orders', limit: 2 });
  await session
    .guard({ name: 'chart', description: '', run: () => [1, 2] })
    .call({ sql: 'SELECT name FROM plans' });
  const sql = expect.stringMatching(/^SELECT .*orders/);
  expect(await records()).toMatchObject([
    { record: 'read', tool: 'copy_note', sql, rowCount: 1 },
    { record: 'read', tool: 'preview_table', schema: 'main', table: 'orders', sql, rowCount: 2 },
    { record: 'read', tool: 'chart', rowCount: 2, tables: ['main.plans'] },
  ]);
});

it('records each rule that a query breaks, whatever its enforcement', async () => {
  const { session, records } = await audited();
  await session.call('run_query', { sql: 'SELECT * FROM plans' });
  await session.guard({ name: 'chart', description: '', run: () => '' }).call({ sql: 'SELECT * FROM plans' });
  await session.call('run_query', { sql: 'SELECT id FROM orders' });
  const stars = { enforcement: 'warn', rule: 'stars' };
  expect(await records()).toMatchObject([
    { record: 'read', findings: [stars, { enforcement: 'log', rule: 'dear' }] },
    { record: 'read', tool: 'chart', findings: [stars] },
    {
      record: 'refusal',
      kind: 'blocked',
      code: 'result-check',
      rule: 'few',
      message: expect.stringContaining('maximum of 2'),
      tables: ['main.orders'],
    },
  ]);
});

it("keeps a database's message out of the log where it can quote a value", async () => {
  const { session, records } = await audited();
  const sql = "SELECT json_extract('{}', note) FROM orders WHERE id = 3";
  expect((await session.call('run_query', { sql })).text).toContain('GLOBEX_SECRET');
  await session.call('set_note', { ...MISMATCH, evidence: [sql] });
  const found = await records();
  expect(found.map(({ code }) => code)).toEqual(['query-failed', 'query-failed', 'evidence-failed']);
  expect(JSON.stringify(found)).not.toContain('GLOBEX_SECRET');
});

it('withholds rows and mismatches while the log cannot be written', async () => {
  const { session, records, file } = await audited();
  const docket = new DatabaseSync(file, { timeout: 10_000 });
  docket.exec("CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(FAIL, 'disk full'); END");
  const read = () => session.call('run_query', { sql: 'SELECT name FROM plans' });
  await vi.waitFor(async () => expect((await read()).refusal?.code).toBe('docket-unavailable'), 20_000);
  expect(JSON.stringify(await session.call('set_note', MISMATCH))).not.toContain('4222');
  docket.exec('DROP TRIGGER full');
  docket.close();
  expect((await read()).data?.row_count).toBe(2);
  expect((await records()).length).toBeGreaterThan(1);
});

describe("a call of a write that is not the caller's own is recorded", () => {
  const call = { name: 'set_card', args: { key: { id: 1 }, values: { card: '1' } } };
  const RECORD = [{ record: 'refusal', tool: 'set_card', code: 'write-not-allowed', rule: 'set_card' }];

  it('by name, and answered as a tool that does not exist', async () => {
    const { session, records } = await audited();
    for (const name of ['set_card', 'no_such_tool'])
      expect((await session.call(name, call.args)).refusal?.code).toBe('unknown-tool');
    expect(await records()).toMatchObject(RECORD);
  });

  it('over MCP', async () => {
    const { session, records } = await audited();
    await expect((await overMcp(session)).call(call.name, call.args)).rejects.toThrow(
      'no tool named set_card',
    );
    expect(await records()).toMatchObject(RECORD);
  });

  it.each(FRAMEWORKS)('on %s', async (_, runAgent) => {
    const { session, records } = await audited();
    await runAgent({ session, calls: [call] });
    expect(await records()).toMatchObject(RECORD);
  });
});
