// A call that is sent again, an entry that is filed twice, and an undo that is asked for again.
import { expect, it } from 'vitest';
import { renderCard } from '../../src/cli/docket/card.js';
import { describeShop, reviewer, type Shop } from './shop.js';

const move = (city: string, more = {}) => ({ key: { id: 1 }, values: { city }, ...more });
const refund = (more = {}) => ({ values: { invoice_id: 99 }, ...more });
const city = (shop: Shop) => shop.value('SELECT city FROM customer WHERE id = 1');
const run = async (shop: Shop, name: string, input: object) =>
  (await shop.approve(await shop.propose(name, input))).entryId;
const undo = async (shop: Shop, entryId: string) =>
  (await shop.reviews.undo(reviewer('audit'), entryId)).entryId;
const retire = (shop: Shop) => {
  shop.clock.advance(86_400_000);
  return shop.storage.docket.retire({ allTenants: true }, 100, shop.clock.now());
};
const expire = (shop: Shop) => shop.clock.advance(31 * 60_000);
const OPENING = /^Nothing new was filed[^\n]*?a new request_id/;

describeShop('a call that is sent again', (open) => {
  it('is refused once the row is no longer as its entry left it', async () => {
    const shop = await open();
    const first = await run(shop, 'update_customer', move('A'));
    const ranAt = shop.clock.now().toISOString();
    const replay = await shop.call('update_customer', move('A'));
    expect(replay.data).toMatchObject({ entryId: first, replayed: true, execution: 'executed' });
    expect(replay.text).toMatch(OPENING);

    shop.clock.advance(60_000);
    await run(shop, 'update_customer', move('B'));
    const third = await shop.call('update_customer', move('A'));
    expect(third.refusal?.code).toBe('sent-before');
    expect(third.data).toMatchObject({ entryId: first, ranAt });
    expect(third.text).toMatch(new RegExp(`Nothing new was filed.*${first}.*${ranAt}.*request_id`));
    await run(shop, 'update_customer', move('A', { request_id: 'again' }));
    expect(await city(shop)).toBe('A');
  });

  it.each([
    [
      'add_line',
      { key: { invoice_id: 7, place: 1 }, values: { note: 'x' } },
      "UPDATE line SET note = 'y' WHERE invoice_id = 7",
    ],
    ['refund_invoice', refund(), 'DELETE FROM refund'],
    ['delete_line', { key: { invoice_id: 98, place: 2 } }, 'INSERT INTO line VALUES (98, 2, NULL)'],
    ['update_customer', move('A'), "UPDATE customer SET org = 'zeta' WHERE id = 1"],
  ])('is a resend of %s until the row changes, before and after retention', async (name, input, edit) => {
    const shop = await open();
    const entryId = await run(shop, name, input);
    const kept = await open({ clock: shop.clock });
    expect((await shop.call(name, input)).data).toMatchObject({ entryId, replayed: true });
    await retire(shop);
    expect((await shop.call(name, input)).text).toMatch(OPENING);
    const again = { ...input, request_id: 'kept' };
    await shop.sql(edit);
    expect((await shop.call(name, input)).data).toMatchObject({ code: 'sent-before', entryId });
    if (name === 'add_line' || name === 'update_customer') return;
    await run(kept, name, again);
    await shop.sql(edit);
    expect((await kept.call(name, again)).refusal?.code).toBe('sent-before');
  });

  it('follows a correction, and a resubmission', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', move('A'));
    expire(shop);
    const successor = (await shop.reviews.resubmit(reviewer('lead'), entryId)).entryId;
    await shop.approve(successor, { amendments: { city: 'Aa' } });
    expect((await shop.call('update_customer', move('A'))).data?.resubmittedAs).toBe(successor);
    await shop.sql("UPDATE customer SET city = 'B' WHERE id = 1");
    expect((await shop.call('update_customer', move('A'))).data).toMatchObject({
      code: 'sent-before',
      entryId: successor,
    });
    await retire(shop);
    expect((await shop.call('get_write_status', { entryId })).data?.resubmittedAs).toBe(successor);
  });
});

describeShop('an entry with a twin', (open) => {
  it('is not resubmitted while the twin waits, or once it has run', async () => {
    const shop = await open();
    const expired = await shop.propose('refund_invoice', refund());
    expire(shop);
    const twin = await shop.propose('refund_invoice', refund({ request_id: 'again' }));
    const refusal = { code: 'has-twin', status: 409, details: { twin } };
    await expect(shop.reviews.resubmit(reviewer('lead'), expired)).rejects.toMatchObject(refusal);
    await shop.approve(twin, { amendments: { amount: '20' } });
    await expect(shop.reviews.resubmit(reviewer('lead'), expired)).rejects.toMatchObject(refusal);
    const view = await shop.view(expired);
    expect(view.actions).toEqual([{ act: 'resubmit', denied: expect.stringContaining(twin) }]);
    expect(view.twins).toMatchObject([{ entryId: twin, execution: 'executed' }]);
    expect(await shop.value('SELECT count(*) FROM refund')).toBe(1);
  });

  it('is resubmitted if the twin came to nothing, or had run before it was filed', async () => {
    const shop = await open();
    await run(shop, 'refund_invoice', refund());
    shop.clock.advance(1000);
    const expired = await shop.propose('refund_invoice', refund({ request_id: 'second' }));
    await shop.propose('refund_invoice', refund({ request_id: 'third' }));
    expire(shop);
    expect((await shop.reviews.resubmit(reviewer('lead'), expired)).status).toBe('pending');
  });

  it('names it on the card, whoever proposed it and however it came by its values', async () => {
    const shop = await open();
    const first = await shop.propose('update_customer', move('A'));
    const second = await shop.propose('update_customer', move('A'), 'group');
    const corrected = await shop.propose('update_customer', move('a'));
    expect((await shop.view(corrected)).twins).toEqual([]);
    const listed = (await shop.reviews.list(reviewer('lead'))).items;
    expect(listed.map(({ twins }) => twins.map(({ entryId }) => entryId))).toEqual([[second], [first], []]);
    await shop.approve(corrected, { amendments: { city: 'A' } });
    const card = renderCard(await shop.view(second));
    expect(card).toContain(first);
    expect(card).toContain(corrected);
  });
});

describeShop('an undo that is asked for again', (open) => {
  it('is a new one once the first has been undone', async () => {
    const shop = await open();
    const write = await run(shop, 'update_customer', move('A'));
    const first = await undo(shop, write);
    expect(await undo(shop, write)).toBe(first);
    await shop.approve(first);
    await expect(undo(shop, write)).rejects.toMatchObject({
      code: 'undo-impossible',
      details: { undo: first },
    });
    await shop.approve(await undo(shop, first));
    expect(await city(shop)).toBe('A');

    const second = await undo(shop, write);
    expect((await shop.view(second)).status).toBe('pending');
    await shop.approve(second);
    expect(await city(shop)).toBe('Paris');
    await shop.approve(await undo(shop, first));
    expect(await city(shop)).toBe('A');
  });

  it('knows a created row that is too large for a line of text', async () => {
    const edit = (text: string, schema: string) =>
      `${text}  - { name: add_sample, table: ${schema}.sample, operation: create, key: [id], fields: { doc: {} } }\n`;
    const shop = await open({ edit });
    const doc = ['a'.repeat(65_480)];
    const input = { key: { id: 5 }, values: { doc } };
    const created = await shop.approve(await shop.propose('add_sample', input));
    const row = await shop.storage.docket.get('default', created.entryId);
    expect(row).toMatchObject({ entry: { executionDetail: 'The write was applied.' } });
    expect((await shop.approve(await undo(shop, created.entryId))).execution).toBe('executed');
  });
});
