// The fixture is a Docket and its database, as the last release with version 1 of the attachment left them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { manualClock, openForTest } from '../support/storage.js';
import { openShop, reviewer } from './shop.js';

async function openStored() {
  const folder = scratchFolder();
  cpSync(join(projectRoot, 'test', 'writes', 'fixtures', 'attachment-1'), folder, { recursive: true });
  const text = (name: string) => readFileSync(join(folder, name), 'utf8');
  const { at, ...ids } = JSON.parse(text('entries.json'));
  const clock = manualClock(at);
  const url = `sqlite:${join(folder, 'shop.sqlite')}`;
  const database = await openDatabase({ url, writable: true });
  onTestFinished(() => database.close());
  const storage = await openForTest(`sqlite:${join(folder, 'docket.sqlite')}`, { create: false, clock });
  const shop = await openShop({ url, database }, { edit: () => text('contract.yml'), storage, clock });
  await shop.writes.executeApproved();
  return { ...shop, ids };
}

it('runs what was approved, and finds an entry when its call is sent again', async () => {
  const { ids, ...shop } = await openStored();
  expect((await shop.storage.docket.get('default', ids.approved)) ?? {}).toMatchObject({
    attachment: { version: 1 },
  });
  expect(await shop.value('SELECT city FROM customer WHERE id = 4')).toBe('Basel');
  const again = await shop.call('update_customer', { key: { id: 4 }, values: { city: 'Basel' } });
  expect(again.data).toMatchObject({ entryId: ids.approved, replayed: true, execution: 'executed' });
  expect((await shop.call('get_write_status', { entryId: ids.created })).data?.key).toEqual({ id: 1 });
});

it('decides what was waiting, and holds it to the policy', async () => {
  const { ids, ...shop } = await openStored();
  await expect(shop.approve(ids.pendingUpdate, { amendments: { org: 'zeta' } })).rejects.toMatchObject({
    code: 'amendment-invalid',
  });
  await shop.approve(ids.pendingUpdate, { amendments: { city: 'Nice' } });
  await shop.approve(ids.pendingCreate);
  await shop.approve((await shop.reviews.resubmit(reviewer('lead'), ids.expired)).entryId);
  expect((await shop.approve(ids.pendingCrossing)).outcome?.code).toBe('broken-reference');
  expect(await shop.sql('SELECT city FROM customer WHERE id IN (1, 5) ORDER BY id')).toEqual([
    ['Nice'],
    ['Linz'],
  ]);
  expect(await shop.sql('SELECT org, amount FROM refund WHERE invoice_id = 98')).toEqual([['acme', 3.98]]);
  expect(await shop.value('SELECT customer_id FROM invoice WHERE id = 98')).toBe(1);
});

it('undoes an update, a create and a delete', async () => {
  const { ids, ...shop } = await openStored();
  for (const entryId of [ids.updated, ids.created, ids.deleted])
    await shop.approve((await shop.reviews.undo(reviewer('audit'), entryId)).entryId);
  expect(await shop.value('SELECT city FROM customer WHERE id = 2')).toBe('Rome');
  expect(await shop.value('SELECT count(*) FROM refund')).toBe(0);
  expect(await shop.sql('SELECT org, customer_id FROM invoice WHERE id = 97')).toEqual([['acme', 1]]);
});
