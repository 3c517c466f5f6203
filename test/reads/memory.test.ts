import { readdirSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { createdWith, describeEngine, faultOf, LIMITS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { governed, QUICK, SHOP } from './support.js';

const maxMemoryMb = 256;

describeWith([], 'under the memory cap', () => {
  it.each([
    ['duckdb', 'SELECT range(100000000)'],
    ['duckdb', `SELECT length(repeat('xxxxxxxxxx', 60000000 * id)) FROM plans`],
    ['sqlite', `SELECT json_extract('{}', printf('%.200000000c', 'x'))`],
    ['sqlite', 'SELECT length(hex(zeroblob(300000000)))'],
  ] as const)('%s refuses %s, and answers the next query', async (name, sql) => {
    const { engine, ending } = await governed(await createdWith(name, SHOP), { maxMemoryMb });
    const before = process.resourceUsage().maxRSS;
    expect(await faultOf(engine.read(sql, LIMITS))).toBe('resources');
    expect(process.resourceUsage().maxRSS - before).toBeLessThan(100_000);
    expect(await ending(QUICK)).toBe('rows');
  });

  it("keeps an in-memory DuckDB's writes, and another caller's query, when a query takes too much", async () => {
    const { engine, writer, close } = await openDatabase({
      url: 'duckdb::memory:',
      setupSql: SHOP,
      writable: true,
      maxMemoryMb,
    });
    onTestFinished(close);
    await writer?.transaction(({ execute }) => execute(`UPDATE plans SET name = 'kept'`));
    const other = engine.read('SELECT name, sleep_ms(1500) FROM plans', LIMITS);
    const greedy = engine.read(`SELECT length(repeat('xxxxxxxxxx', 60000000 * id)) FROM plans`, LIMITS);
    expect(await faultOf(greedy)).toBe('resources');
    expect((await other).rows).toEqual([['kept', null]]);
  });
});

describeWith([{ present: process.platform === 'linux', remedy: 'use Linux' }], 'a timeout', () => {
  const children = () =>
    readdirSync('/proc/self/task').flatMap(
      (task) => readFileSync(`/proc/self/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );

  it('ends DuckDB work that takes no notice of an interrupt', async () => {
    const others = children();
    const { engine, close } = await openDatabase({ url: 'duckdb::memory:', setupSql: SHOP });
    onTestFinished(close);
    const [worker] = children().filter((pid) => !others.includes(pid));
    expect(worker).toBeDefined();
    const deaf = `SELECT levenshtein(repeat('a', 500000 * id), repeat('b', 500000 * id)) FROM plans`;
    expect(await faultOf(engine.read(deaf, { ...LIMITS, timeoutMs: 300 }))).toBe('timeout');
    await expect.poll(children, { timeout: 30_000 }).not.toContain(worker);
    expect((await engine.read(QUICK, LIMITS)).rows).toEqual([[1]]);
  });
});

describeEngine('postgres', SHOP, (shop) => {
  it.each([`SELECT repeat('x', 60000000)::int`, `SELECT repeat('x', 60000000)`])(
    'takes in only the start of the plan or the error of %s',
    async (sql) => {
      const failure = await shop.engine.plan(sql, LIMITS).catch((error) => error);
      expect(failure).toMatchObject({ fault: 'runtime' });
      expect(failure.cause).toBeUndefined();
      expect(await shop.value('SELECT 1')).toBe(1);
    },
  );
});
