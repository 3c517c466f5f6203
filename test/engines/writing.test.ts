import { expect, it } from 'vitest';
import type { Parameter, WriteTransaction } from '../../src/engines/engine.js';
import { describeEngine, ENGINES, faultOf } from './subjects.js';

for (const name of ENGINES) {
  const setup = `
    CREATE TABLE accounts (id BIGINT PRIMARY KEY, balance INTEGER NOT NULL CHECK (balance >= 0));
    INSERT INTO accounts VALUES (1, 0), (9007199254740992, 0), (9007199254740993, 0);
    CREATE TABLE entries (
      account BIGINT, amount ${name === 'sqlite' ? 'TEXT' : 'DECIMAL(19,2)'}, day DATE, note TEXT,
      scan ${name === 'postgres' ? 'BYTEA' : 'BLOB'}, FOREIGN KEY (account) REFERENCES accounts (id));`;
  const marked = (sql: string) => (name === 'sqlite' || name === 'mysql' ? sql.replace(/\$\d/g, '?') : sql);

  describeEngine(name, setup, (bank) => {
    const run = (sql: string, ...parameters: Parameter[]) =>
      bank.writer.transaction(({ execute }) => execute(marked(sql), parameters));
    const balance = () => bank.value('SELECT balance FROM accounts WHERE id = 1');

    it('binds text without losing a digit, and reads see it', async () => {
      const values = ['9007199254740993', '12345678901234567.89', '2025-03-01', `it's \\ ? $1`];
      await run('INSERT INTO entries VALUES ($1, $2, $3, $4, $5)', ...values, Uint8Array.of(0, 255));
      expect((await bank.read('SELECT * FROM entries')).rows).toEqual([[...values, '\\x00ff']]);
      for (const id of ['9007199254740993', 9007199254740993n])
        expect((await run('SELECT id FROM accounts WHERE id = $1', id)).rows).toEqual([['9007199254740993']]);
      expect((await run('SELECT 1 FROM entries WHERE amount = $1', '12345678901234567.88')).rows).toEqual([]);
    });

    it('counts the rows that a statement matched', async () => {
      expect((await run('UPDATE accounts SET balance = balance WHERE id = $1', 1)).changed).toBe(1);
      expect((await run('SELECT id FROM accounts')).changed).toBe(0);
      expect((await run('DELETE FROM accounts WHERE id = $1', 2)).changed).toBe(0);
    });

    it('shows nothing before the commit, and rolls back when the work rejects', async () => {
      const work = bank.writer.transaction(async ({ execute }) => {
        await execute('UPDATE accounts SET balance = 5 WHERE id = 1');
        throw new Error(`a read saw ${await balance()}`);
      });
      await expect(work).rejects.toThrow('a read saw 0');
      expect(await balance()).toBe(0);
    });

    it.each([
      ['unique', 'INSERT INTO accounts VALUES (1, 0)'],
      ['not-null', 'INSERT INTO accounts VALUES (2, NULL)'],
      ['check', 'INSERT INTO accounts VALUES (2, -1)'],
      ['foreign-key', 'INSERT INTO entries (account) VALUES (404)'],
      ['invalid', 'INSERT INTO nowhere VALUES (1)'],
    ])('reports the fault %s', async (fault, sql) => {
      expect(await faultOf(run(sql))).toBe(fault);
    });

    it('never reports a commit that the database turned into a rollback', async () => {
      const fault = await faultOf(
        bank.writer.transaction(async ({ execute }) => {
          await execute('INSERT INTO accounts VALUES (7, 0)');
          await execute('INSERT INTO accounts VALUES (1, 0)').catch(() => {});
        }),
      );
      expect(await bank.value('SELECT count(*) FROM accounts WHERE id = 7')).toBe(fault === 'none' ? 1 : 0);
    });

    it('runs nothing for a transaction that has ended', async () => {
      const ended = await bank.writer.transaction(async (transaction: WriteTransaction) => transaction);
      expect(await faultOf(ended.execute('DELETE FROM entries'))).toBe('invalid');
    });

    it('answers statements that were given together, each with its own result', async () => {
      const results = await bank.writer.transaction(({ execute }) =>
        Promise.all([
          execute('UPDATE accounts SET balance = 0 WHERE id = 1'),
          execute('SELECT id FROM accounts WHERE id = 1', [], { keepPlan: true }),
          execute('SELECT id FROM accounts WHERE id = 1', [], { keepPlan: true }),
        ]),
      );
      expect(results).toMatchObject([{ changed: 1 }, { rows: [[1]] }, { rows: [[1]] }]);
    });

    it('runs nothing that a failed transaction still had in hand', async () => {
      let straggler: Promise<unknown> = Promise.resolve();
      const work = bank.writer.transaction(async ({ execute }) => {
        const first = execute('SELECT 1');
        straggler = faultOf(
          first.then(() => execute('SELECT 2')).then(() => execute('INSERT INTO accounts VALUES (8, 0)')),
        );
        await first;
        throw new Error('given up');
      });
      await expect(work).rejects.toThrow('given up');
      expect(await straggler).toBe('invalid');
      expect(await bank.value('SELECT count(*) FROM accounts WHERE id = 8')).toBe(0);
    });

    it('loses none of 50 concurrent writes', async () => {
      await Promise.all(
        Array.from({ length: 50 }, () => run('UPDATE accounts SET balance = balance + 1 WHERE id = 1')),
      );
      expect(await balance()).toBe(50);
    });
  });
}
