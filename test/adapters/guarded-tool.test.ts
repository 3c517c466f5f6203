import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Gateway } from '../../src/index.js';
import { countersign } from '../support/cli.js';
import { openShop } from './shop.js';

describe("the guard in front of a host's SQL tool", () => {
  let gateway: Gateway;
  let docket: string;
  beforeAll(async () => {
    ({ gateway, docket } = await openShop());
  });
  afterAll(() => gateway.close());

  function guarded(tenant: string, answer: () => unknown = () => 'rows', principal = 'support') {
    const session = gateway.session({ principal, tenant });
    const given: string[] = [];
    const run = (sql: string) => given.push(sql) && answer();
    const tool = session.guard({ name: 'own', description: 'Runs SQL.', run });
    return { session, given, ask: (sql: string, signal?: AbortSignal) => tool.call({ sql }, { signal }) };
  }

  it("hands over the printed query, not the model's text, and keeps big integers exact", async () => {
    const { ask, given } = guarded('printed', () => [{ id: 9007199254740993n }]);
    const result = await ask('select /* a note */ id from customer; -- another');
    expect(given).toEqual([
      expect.stringMatching(
        /^SELECT \S*id\S* FROM \(SELECT .* FROM \S*main\S*\.\S*customer.*\) AS \S*customer\S*$/,
      ),
    ]);
    const text = '[{"id":"9007199254740993"}]';
    expect(result).toEqual({ text, data: { output: text, row_count: 1 } });
  });

  it.each([
    ['SELECT card FROM customer', 'blocked-column'],
    ['SELECT id + name FROM customer', 'query-failed'],
    ['SELECT amount FROM wage', 'result-check'],
  ])('does not run %s, and charges a retry', async (sql, code) => {
    const { ask, given, session } = guarded(code);
    expect((await ask(sql)).refusal?.code).toBe(code);
    expect([given, (await session.remaining()).retries_remaining]).toEqual([[], 2]);
  });

  it("shares the session's budget", async () => {
    const { ask, given, session } = guarded('spent');
    for (const _ of [1, 2, 3]) await session.call('run_query', { sql: 'DELETE FROM customer' });
    expect([(await ask('SELECT 1')).refusal?.code, given]).toEqual(['budget-exceeded', []]);
  });

  it("withholds the tool's error from a caller with rules, and only from one", async () => {
    const fail = () => Promise.reject(new Error('cannot cast 4111'));
    expect((await guarded('ruled', fail).ask('SELECT 1')).text).toMatch(/^BLOCKED.*withheld/);
    expect((await guarded('free', fail, 'admin').ask('SELECT 1')).text).toContain('cannot cast 4111');
  });

  it('charges nothing for a cancelled call', async () => {
    const stop = new AbortController();
    const { ask, session } = guarded('cancelled', () => {
      stop.abort();
      stop.signal.throwIfAborted();
    });
    expect((await ask('SELECT 1', stop.signal)).refusal?.code).toBe('cancelled');
    expect(await session.remaining()).toMatchObject({ retries_remaining: 3 });
  });

  it('audits reads and refusals', async () => {
    const { ask } = guarded('audited');
    await ask('SELECT name FROM customer');
    await ask('SELECT card FROM customer');
    const { stdout } = await countersign(['audit', 'export', '--docket', docket, '--tenant', 'audited']);
    const records = stdout.trim().split('\n');
    expect(
      records.map((line) => JSON.parse(line)).filter(({ tenant }) => tenant === 'audited'),
    ).toMatchObject([
      { kind: 'read', principal: 'support', detail: { tool: 'own', sql: 'SELECT name FROM customer' } },
      { kind: 'refusal', detail: { tool: 'own', code: 'blocked-column' } },
    ]);
  });
});
