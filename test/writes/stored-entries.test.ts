// Each fixture is a Docket and its database, with version 1 of the attachment. Release 06abd0d wrote `outcome-1`.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { manualClock, openForTest } from '../support/storage.js';
import { openShop, reviewer } from './shop.js';

async function openStored(fixture = 'attachment-1', edit = (contract: string) => contract) {
  const folder = scratchFolder();
  cpSync(join(projectRoot, 'test', 'writes', 'fixtures', fixture), folder, { recursive: true });
  const text = (name: string) => readFileSync(join(folder, name), 'utf8');
  const { at, ...ids } = JSON.parse(text('entries.json'));
  const clock = manualClock(at);
  const url = `sqlite:${join(folder, 'shop.sqlite')}`;
  const database = await openDatabase({ url, writable: true });
  onTestFinished(() => database.close());
  const storage = await openForTest(`sqlite:${join(folder, 'docket.sqlite')}`, { create: false, clock });
  const shop = await openShop({ url, database }, { edit: () => edit(text('contract.yml')), storage, clock });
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

it.each(['attachment-1', 'outcome-1'])('finds what %s stored by its keys and values', async (fixture) => {
  const { reviews } = await openStored(fixture);
  const { items } = await reviews.list(reviewer('lead'));
  expect(items.length).toBeGreaterThan(2);
  for (const { entryId, key, fields, deletedRow } of items) {
    const values = [
      ...fields.flatMap(({ before, after }) => [before, after]),
      ...deletedRow.map(({ value }) => value),
    ];
    const shown = [...Object.entries(key ?? {}).flat(), ...values];
    const text = shown.filter((each) => typeof each !== 'object').join(' ');
    const found = await reviews.list(reviewer('lead'), { search: { text } });
    expect(
      found.items.map((item) => item.entryId),
      text,
    ).toContain(entryId);
  }
});

it('undoes an update, a create and a delete', async () => {
  const { ids, ...shop } = await openStored();
  for (const entryId of [ids.updated, ids.created, ids.deleted])
    await shop.approve((await shop.reviews.undo(reviewer('audit'), entryId)).entryId);
  expect(await shop.value('SELECT city FROM customer WHERE id = 2')).toBe('Rome');
  expect(await shop.value('SELECT count(*) FROM refund')).toBe(0);
  expect(await shop.sql('SELECT org, customer_id FROM invoice WHERE id = 97')).toEqual([['acme', 1]]);
});

it('reads the outcomes that were stored as text, and one that only the ledger has', async () => {
  const { ids, ...shop } = await openStored('outcome-1');
  expect((await shop.view(ids.stale)).outcome).toMatchObject({
    code: 'row-changed',
    changes: [{ field: 'city', expected: 'Paris', found: 'Metz' }],
  });
  for (const [entryId, id] of [
    [ids.twin, 1],
    [ids.byTwo, 2],
    [ids.unreported, 3],
  ])
    expect(await shop.view(entryId)).toMatchObject({
      key: { id },
      outcome: { code: 'applied', message: 'The write was applied.' },
    });
  expect(await shop.value('SELECT count(*) FROM credit')).toBe(3);
  await shop.approve((await shop.reviews.undo(reviewer('audit'), ids.unreported)).entryId);
  expect(await shop.sql('SELECT amount FROM credit')).toEqual([[77], [900]]);
  expect((await shop.call('add_credit', { values: { amount: 5 } })).refusal?.code).toBe('sent-before');
  expect((await shop.storage.audit.verify()).ok).toBe(true);
});

it('finds the twin of a stored entry', async () => {
  const { ids, ...shop } = await openStored('outcome-1');
  expect((await shop.view(ids.expired)).twins).toMatchObject([{ entryId: ids.twin }]);
  await expect(shop.reviews.resubmit(reviewer('lead'), ids.expired)).rejects.toMatchObject({
    code: 'has-twin',
  });
});

it('runs a stored entry after a harmless edit, and stops it before the decision after another', async () => {
  const harmless = await openStored('outcome-1', (text) =>
    text.replace('a city', 'a city.').replace('[support]', '[support, sales]'),
  );
  expect((await harmless.approve(harmless.ids.pending)).outcome?.code).toBe('applied');
  const fatal = await openStored('outcome-1', (text) => text.replace('[support]', '[sales]'));
  expect((await fatal.view(fatal.ids.pending)).obstacle).toContain('may no longer propose');
});
