import { expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { PostgresLink } from '../../src/engines/postgres/link.js';
import { relayTo } from '../support/relay.js';
import { arrange, describeEngine, faultOf, LIMITS } from './subjects.js';

for (const name of ['postgres', 'mysql'] as const) {
  describeEngine(name, 'CREATE TABLE t (n INTEGER)', (subject) => {
    it('recovers when the server goes away and comes back, and repeats no write', async () => {
      const relay = await relayTo(subject.url);
      const { engine, writer, close } = await openDatabase({ url: relay.url, writable: true });
      onTestFinished(close);
      const count = async () => (await engine.read('SELECT count(*) FROM t', LIMITS)).rows;
      relay.drop();
      expect(await count()).toEqual([[0]]);
      const interrupted = writer?.transaction(async ({ execute }) => {
        await execute('INSERT INTO t VALUES (1)');
        relay.drop();
      });
      await expect(interrupted).rejects.toMatchObject({ fault: 'connection' });
      relay.newOnes = 'drop';
      expect(await faultOf(count())).toBe('connection');
      relay.newOnes = 'work';
      await writer?.transaction(({ execute }) => execute('INSERT INTO t VALUES (2)'));
      expect(await count()).toEqual([[1]]);
    });
  });
}

const SALES = `
  CREATE TABLE sales (id int PRIMARY KEY, tenant text) PARTITION BY RANGE (id);
  CREATE TABLE sales_all PARTITION OF sales DEFAULT;
  INSERT INTO sales SELECT n, CASE WHEN n = 1 THEN 'ann' END FROM generate_series(1, 20000) n; ANALYZE sales;
  CREATE TABLE salaries (n int); CREATE SEQUENCE counter;
  ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
  CREATE POLICY own ON sales USING (tenant = current_setting('countersign.principal'));`;

describeEngine('postgres', SALES, (shop) => {
  it('shows a role its own tables, and row-level security the principal', async () => {
    const url = new URL(shop.url);
    Object.assign(url, { username: url.pathname.slice(1), password: 'test' });
    await arrange(
      shop.url,
      `CREATE ROLE ${url.username} LOGIN PASSWORD 'test'; GRANT SELECT ON sales TO ${url.username}`,
    );
    const { engine, close } = await openDatabase({ url: url.href });
    onTestFinished(close);
    expect((await engine.catalog()).tables.map(({ name }) => name)).toEqual(['sales']);
    expect((await engine.read('SELECT id FROM sales', { ...LIMITS, principal: 'ann' })).rows).toEqual([[1]]);
    expect((await engine.read('SELECT id FROM sales', LIMITS)).rows).toEqual([]);
    expect(await faultOf(engine.read('SELECT n FROM salaries', LIMITS))).toBe('permission');
  });

  it('lets no query change a sequence or leave a setting behind', async () => {
    expect(await faultOf(shop.read(`SELECT nextval('counter')`))).toBe('read-only');
    await shop.read(`SELECT set_config('application_name', 'changed', false)`);
    expect(await shop.value(`SELECT current_setting('application_name')`)).toBe('countersign');
  });

  it('pins its settings for each read where a pooler owns the session', async () => {
    const isDirect = vi.spyOn(PostgresLink.prototype, 'isDirect').mockResolvedValue(false);
    onTestFinished(() => isDirect.mockRestore());
    const url = new URL(shop.url);
    url.searchParams.set('options', '-c DateStyle=German');
    const { engine, close } = await openDatabase({ url: url.href });
    onTestFinished(close);
    expect((await engine.read(`SELECT DATE '2025-03-01'`, LIMITS)).rows).toEqual([['2025-03-01']]);
  });

  it('names the parent of a partition', async () => {
    expect((await shop.table('sales_all'))?.parents).toEqual([{ schema: 'public', name: 'sales' }]);
  });

  it('estimates the rows read, not the rows returned', async () => {
    const scanned = async (rest: string) =>
      (await shop.engine.plan(`SELECT * FROM sales ${rest}`, LIMITS)).rowsScanned;
    expect(await scanned(`WHERE tenant = 'ann'`)).toBe(20000);
    expect(await scanned('WHERE id = 7')).toBe(1);
    expect(await scanned('LIMIT 10')).toBeLessThan(20);
    expect(await scanned('ORDER BY tenant LIMIT 10')).toBe(20000);
  });
});

describeEngine('mysql', 'SELECT 1', (subject) => {
  it('leaves no prepared statement on the server', async () => {
    const counter = (name: string) =>
      `(SELECT variable_value FROM information_schema.session_status WHERE variable_name = '${name}')`;
    const count = /mariadb/i.test(String(await subject.value('SELECT version()')))
      ? `SELECT ${counter('Com_stmt_prepare')} - ${counter('Com_stmt_close')}`
      : 'SELECT count(*) FROM performance_schema.prepared_statements_instances WHERE owner_thread_id = ps_current_thread_id()';
    const open = () => subject.value(count);
    const before = await open();
    await subject.read('SELECT 1');
    await subject.engine.plan('SELECT 2', LIMITS);
    expect(await open()).toBe(before);
  });
});
