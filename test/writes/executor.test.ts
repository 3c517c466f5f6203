import { expect, it, onTestFinished, vi } from 'vitest';
import type { WriteEngine } from '../../src/engines/engine.js';
import { EngineError } from '../../src/engines/engine-error.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { createdWith } from '../engines/subjects.js';
import { onPostgres } from '../support/databases.js';
import { describeShop, openShop, reviewer, type Shop } from './shop.js';
import { schemaFor } from './shop-definition.js';

const move = { key: { id: 1 }, values: { city: 'Lyon' } };
const city = (shop: Shop) => shop.value('SELECT city FROM customer WHERE id = 1');
const PATIENTLY = { timeout: 100_000, interval: 20 };

/** An entry that was approved while no gateway ran. */
async function approvedWhileDown(shop: Shop, input: object = move) {
  const entryId = await shop.propose('update_customer', input);
  await shop.writes.close();
  expect((await shop.approve(entryId)).execution).toBe('unexecuted');
  return entryId;
}

describeShop(
  'the executor',
  (open) => {
    it('is woken by an approval, and an agent can wait for the outcome', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', move);
      const waiting = shop.call('get_write_status', { entryId, wait_seconds: 50 });
      await shop.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
      expect((await waiting).data?.execution).toBe('executed');
    });

    it('picks up what was approved while it was down', async () => {
      const shop = await open();
      const entryId = await approvedWhileDown(shop);
      const restarted = await open(shop);
      expect((await restarted.call('get_write_status', { entryId, wait_seconds: 50 })).data?.execution).toBe(
        'executed',
      );
    });

    it.each([
      ['declaration-changed', (text: string) => text.replace('[intern]', '[support]'), 0],
      ['declaration-gone', (text: string) => text.replace('name: update_customer', 'name: other'), 0],
      ['declaration-gone', (text: string) => text.slice(0, text.indexOf('writes:')), 0],
      ['outside-row-rules', (text: string) => text.replace('support: [acme], ', ''), 0],
      ['approval-too-old', (text: string) => text, 3_600_001],
    ])('fails a write as %s', async (code, edit, laterMs) => {
      const shop = await open();
      const entryId = await approvedWhileDown(shop);
      shop.clock.advance(laterMs);
      const restarted = await open({ ...shop, edit });
      expect((await restarted.settled(entryId)).outcome?.code).toBe(code);
      expect((await restarted.call('get_write_status', { entryId })).data?.failure).toMatchObject({ code });
      expect(await city(shop)).toBe('Paris');
    });

    it("never runs another database's or another contract's entries", async () => {
      const shop = await open();
      const entryId = await approvedWhileDown(shop);
      const url = await createdWith('sqlite', schemaFor('sqlite'));
      const database = await openDatabase({ url, writable: true });
      onTestFinished(() => database.close());
      const twin = await openShop({ url, database }, shop);
      const renamed = await open({ ...shop, edit: (text) => text.replace('name: shop', 'name: other') });
      for (const other of [twin, renamed]) {
        expect((await other.settled(entryId)).execution).toBe('unexecuted');
        expect(await city(other)).toBe('Paris');
        expect(await other.propose('update_customer', move)).not.toBe(entryId);
      }
    });

    it("leaves another contract's entry alone when it hears of the approval", async () => {
      const shop = await open();
      const renamed = await open({ ...shop, edit: (text) => text.replace('name: shop', 'name: other') });
      const entryId = await approvedWhileDown(shop);
      expect((await renamed.settled(entryId)).execution).toBe('unexecuted');
    });

    it('stops if the database under it is no longer the same one', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', move);
      await shop.sql("UPDATE countersign_applied SET detail = 'another'");
      expect((await shop.approve(entryId)).execution).toBe('unexecuted');
      expect(String(shop.errors[0])).toContain('replaced');
    });

    it('does not report an old outcome for a call that a new Docket approved again', async () => {
      const shop = await open();
      await shop.approve(await shop.propose('update_customer', move));
      await shop.sql("UPDATE customer SET city = 'Paris' WHERE id = 1");
      shop.clock.advance(1);
      const fresh = await open({ clock: shop.clock });
      expect((await fresh.approve(await fresh.propose('update_customer', move))).outcome?.code).toBe(
        'already-settled',
      );
    });

    it('retries a passing fault by itself, even one that hid a commit', async () => {
      const faults: EngineError[] = [];
      const wrapWriter = (real: WriteEngine): WriteEngine => ({
        ...real,
        async transaction(work) {
          const fault = faults.shift();
          if (fault?.fault === 'conflict') throw fault;
          const result = await real.transaction(work);
          if (fault) throw fault;
          return result;
        },
      });
      const shop = await open({ wrapWriter });
      const entryId = await shop.propose('refund_invoice', { values: { invoice_id: 99 } });
      faults.push(new EngineError('conflict', 'deadlock'), new EngineError('connection', 'lost'));
      await shop.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
      await vi.waitFor(async () => expect((await shop.view(entryId)).execution).toBe('executed'), PATIENTLY);
      expect(await shop.value('SELECT count(*) FROM refund')).toBe(1);
      expect(shop.errors).toContainEqual(expect.objectContaining({ fault: 'connection' }));
    });
  },
  ['sqlite'],
);

describeShop(
  'the executor on a server',
  (open, _engine, target) => {
    it('outlives a connection that is cut in the middle of a write', async () => {
      let cuts = 0;
      const wrapWriter = (real: WriteEngine): WriteEngine => ({
        ...real,
        transaction: (work) =>
          real.transaction(async (transaction) => {
            const result = await work(transaction);
            if (cuts-- > 0) await transaction.execute('SELECT pg_terminate_backend(pg_backend_pid())');
            return result;
          }),
      });
      const shop = await open({ wrapWriter });
      const entryId = await shop.propose('refund_invoice', { values: { invoice_id: 99 } });
      cuts = 1;
      await shop.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
      await vi.waitFor(async () => expect((await shop.view(entryId)).execution).toBe('executed'), PATIENTLY);
      expect(await shop.value('SELECT count(*) FROM refund')).toBe(1);
      expect(shop.errors).toMatchObject([{ fault: 'connection' }]);
    });

    it('sees a cascade that was added since, and tells the database whose write it is', async () => {
      const shop = await open();
      await onPostgres(
        target.url,
        "ALTER TABLE customer ADD CHECK (current_setting('countersign.principal', true) <> 'group')",
      );
      const refused = await shop.approve(await shop.propose('update_customer', move, 'group'));
      expect(refused.outcome?.code).toBe('check-failed');
      const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { email: 'new' } });
      await onPostgres(
        target.url,
        "CREATE TABLE mailing (email text REFERENCES customer (email) ON UPDATE CASCADE); INSERT INTO mailing VALUES ('ada@example.com')",
      );
      onTestFinished(async () => void (await onPostgres(target.url, 'DROP TABLE mailing')));
      expect((await shop.approve(entryId)).outcome?.code).toBe('would-cascade');
    });

    it('fails a value that a column, narrowed since, would round', async () => {
      const shop = await open();
      await shop.approve(await shop.propose('update_customer', move));
      const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { credit: '1.25' } });
      await onPostgres(target.url, 'ALTER TABLE customer ALTER credit TYPE numeric(12,1)');
      expect((await shop.approve(entryId)).outcome?.code).toBe('schema-changed');
      expect(await shop.value('SELECT credit FROM customer WHERE id = 1')).toBe('10.5');
    });
  },
  ['postgres'],
);
