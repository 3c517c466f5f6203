import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { describeShop, reviewer } from './shop.js';

const PATIENTLY = { timeout: 30_000, interval: 20 };

/** Another session locks the rows until the function that this gives is called. */
async function lock(url: string, ids: number[]) {
  const { writer, close } = await openDatabase({ url, writable: true });
  let release = () => {};
  await new Promise<void>((resolve, reject) => {
    writer
      ?.transaction(async ({ execute }) => {
        for (const id of ids) await execute(`SELECT id FROM customer WHERE id = ${id} FOR UPDATE`);
        resolve();
        await new Promise<void>((done) => {
          release = done;
        });
      })
      .catch(reject);
  });
  onTestFinished(close);
  return release;
}

describeShop(
  'entries whose rows another session has locked',
  (open, _engine, target) => {
    it('delay only themselves, are named in the log, and run when their own lock is gone', async () => {
      const shop = await open();
      const ids = [101, 102, 103, 104, 105, 106];
      await shop.sql(
        `INSERT INTO customer (id, org, name) VALUES ${[100, ...ids].map((id) => `(${id}, 'acme', 'n${id}')`)}`,
      );
      const approved = async (id: number) => {
        const entryId = await shop.propose('update_customer', { key: { id }, values: { city: 'Lyon' } });
        await shop.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
        return entryId;
      };
      const applied = (entryId = '') =>
        expect.poll(async () => (await shop.view(entryId)).outcome?.code, PATIENTLY).toBe('applied');
      const locked = (which: number[]) => lock(target.url, which);
      const [releaseMost, releaseLast] = [await locked(ids.slice(0, -1)), await locked(ids.slice(-1))];
      const blocked: string[] = [];
      for (const id of ids) blocked.push(await approved(id));

      // Waiting out their locks in turn would take a minute.
      await applied(await approved(100));
      for (const entryId of blocked)
        await expect.poll(() => shop.errors.join(), PATIENTLY).toContain(entryId);
      releaseLast();
      await applied(blocked.at(-1));
      expect(await shop.value(`SELECT count(*) FROM customer WHERE id >= 100 AND city = 'Lyon'`)).toBe(2);
      releaseMost();
      for (const entryId of blocked) await applied(entryId);
    });
  },
  ['postgres', 'mysql'],
);
