// Each engine's own errors, raised inside the executor's transaction, and then no more.
import { expect, it, onTestFinished, vi } from 'vitest';
import { duckdbError } from '../../src/engines/duckdb/errors.js';
import type { WriteEngine } from '../../src/engines/engine.js';
import { EngineError } from '../../src/engines/engine-error.js';
import { describeShop, reviewer } from './shop.js';

const move = { key: { id: 1 }, values: { city: 'Lyon' } };
const PATIENTLY = { timeout: 100_000, interval: 20 };

const raise = (code: string) => [`DO $$ BEGIN RAISE 'for now' USING ERRCODE = '${code}'; END $$`];
const signal = (errno: number) => [`SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = ${errno}`];

const FAULTS: Record<string, Record<string, string[]>> = {
  postgres: {
    'a full disk': raise('53100'),
    'no memory': raise('53200'),
    'a failed disk': raise('58030'),
    'a lock': raise('55P03'),
    'an object in use': raise('55006'),
  },
  mysql: {
    'a full disk': signal(1021),
    'a full table': signal(1114),
    "a storage engine's failure": signal(1030),
    'a lock': signal(1205),
    'a cluster that is not ready': signal(1047),
    'a read-only server': signal(1290),
  },
  sqlite: {
    'a full disk': ['PRAGMA max_page_count = 1', 'UPDATE sample SET bytes = zeroblob(1000000)'],
  },
};

describeShop('an approved write', (open, engine) => {
  async function interruptedBy(statements: string[]) {
    let faults = 0;
    const wrapWriter = (real: WriteEngine): WriteEngine => ({
      ...real,
      transaction: (work) =>
        real.transaction(async (transaction) => {
          const result = await work(transaction);
          if (faults-- > 0) for (const sql of statements) await transaction.execute(sql);
          return result;
        }),
    });
    const shop = await open({ wrapWriter });
    const entryId = await shop.propose('update_customer', move);
    faults = 1;
    await shop.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
    await vi.waitFor(async () => expect((await shop.view(entryId)).outcome).not.toBeNull(), PATIENTLY);
    return { shop, outcome: (await shop.view(entryId)).outcome };
  }

  if (engine !== 'duckdb')
    it.each(Object.entries(FAULTS[engine] ?? {}))('is tried again after %s', async (fault, statements) => {
      const { shop, outcome } = await interruptedBy(statements);
      if (engine === 'sqlite') await shop.sql('PRAGMA max_page_count = 1000000');
      expect(outcome?.code).toBe('applied');
      // A lock that passes at once is not worth a line.
      if (!/lock|in use/.test(fault)) expect(shop.errors.join()).toContain('EngineError');
    });

  if (engine === 'duckdb')
    it.each([
      'IO Error: Could not write file "shop.db.wal": No space left on device',
      'Out of Memory Error: failed to pin block',
    ])('would be tried again after %s', async (message) => {
      expect(duckdbError(new Error(message), 'run').fault).toBe('resources');
    });

  if (engine === 'postgres' || engine === 'mysql')
    it('leaves a connection whose server has become read-only', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', move);
      const demote =
        engine === 'mysql'
          ? 'SET SESSION TRANSACTION READ ONLY'
          : 'SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY';
      const connection = engine === 'mysql' ? 'SELECT connection_id()' : 'SELECT pg_backend_pid()';
      const ask = (...sql: string[]) =>
        shop.writer.transaction(
          async (each) => (await Promise.all(sql.map((text) => each.execute(text))))[0]?.rows,
        );
      const before = await ask(connection, demote);
      await expect(ask(...(engine === 'mysql' ? signal(1290) : raise('25006')))).rejects.toMatchObject({
        fault: 'read-only',
      });
      expect(await ask(connection)).not.toEqual(before);
      expect((await shop.approve(entryId)).outcome?.code).toBe('applied');
    });

  if (engine === 'sqlite')
    it('waits for a catalog that cannot be read, until execute_within', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', move);
      const broken = vi
        .spyOn(shop.reader, 'catalog')
        .mockRejectedValue(new EngineError('runtime', 'for now'));
      onTestFinished(() => broken.mockRestore());
      expect((await shop.approve(entryId)).execution).toBe('unexecuted');
      shop.clock.advance(3_600_001);
      expect((await shop.settled(entryId)).outcome?.code).toBe('approval-too-old');
    });

  if (engine === 'postgres')
    it('fails for good on an error that the schema raises', async () => {
      const { outcome } = await interruptedBy(raise('P0001'));
      expect(outcome?.code).toBe('database-refused');
    });
});
