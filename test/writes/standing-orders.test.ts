import { expect, it } from 'vitest';
import { describeShop, reviewer } from './shop.js';

const refund = (invoice: number | string, more: object = {}) => ({
  values: { invoice_id: invoice },
  ...more,
});

describeShop('a source', (open) => {
  it('fills its field, and refuses another value', async () => {
    const shop = await open();
    const { fields, citations } = await shop.view(await shop.propose('refund_invoice', refund(99)));
    expect(fields[1]).toMatchObject({
      name: 'amount',
      after: '25.00',
      grade: 'External',
      gradeLabel: 'Looked up',
    });
    expect(citations).toMatchObject([
      { declared: true, sql: expect.stringMatching(/WHERE .id. = 99 LIMIT 2$/) },
    ]);
    const wrong = await shop.call('refund_invoice', { values: { invoice_id: 99, amount: 4 } });
    expect(wrong.data).toMatchObject({ code: 'evidence-mismatch', proposed: '4.00', stored: '25.00' });
  });

  it("finds none of another's rows", async () => {
    const shop = await open();
    const absent = await shop.call('refund_invoice', { values: { invoice_id: 7, amount: 9 } });
    expect(absent.refusal?.code).toBe('evidence-not-one-row');
    expect(await shop.call('refund_invoice', { values: { invoice_id: 100, amount: 9 } })).toEqual(absent);
  });

  it('is read again at execution, and fixes the field that it matches', async () => {
    const shop = await open();
    const entryId = await shop.propose('refund_invoice', refund(99));
    await expect(shop.approve(entryId, { amendments: { invoice_id: 98 } })).rejects.toMatchObject({
      status: 400,
    });
    await shop.sql('UPDATE invoice SET total = 24.99 WHERE id = 99');
    const { outcome } = await shop.approve(entryId);
    expect(outcome).toMatchObject({
      code: 'source-changed',
      changes: [{ expected: '25.00', found: '24.99' }],
    });
    expect(await shop.value('SELECT count(*) FROM refund')).toBe(0);
  });

  it('lets a Standing Order approve the write', async () => {
    const shop = await open();
    const view = await shop.settled(await shop.propose('refund_invoice', refund(98)));
    expect(view).toMatchObject({
      execution: 'executed',
      standingOrder: { id: 'small-refund', version: '1' },
      decision: null,
    });
    expect((await shop.sql('SELECT invoice_id, amount FROM refund')).flat().map(Number)).toEqual([98, 3.98]);
  });
});

describeShop(
  'a Standing Order',
  (open) => {
    const asked = (why: string) => ({ status: 'pending', warnings: [expect.stringContaining(why)] });

    it('says on the card why it did not fire', async () => {
      const shop = await open();
      const card = async (input: object) => shop.view(await shop.propose('refund_invoice', input));
      expect(await card(refund(99))).toMatchObject(asked('above its maximum of 5'));
      expect(await card({ values: { invoice_id: 98, kind: 'late' } })).toMatchObject(
        asked('the agent chose kind'),
      );
    });

    it('covers an update whose source is matched on the key', async () => {
      const edit = (text: string) => `${text}
  - name: credit_invoice
    table: main.customer
    operation: update
    key: [id]
    fields:
      credit: { source: { column: main.invoice.total, match: { customer_id: id } } }
      city: { source: { column: main.customer.city, match: { name: name } } }
      name: {}
    standing_orders: [{ id: any, version: "1" }]`;
      const shop = await open({ edit });
      const view = await shop.settled(await shop.propose('credit_invoice', { key: { id: 2 } }));
      expect(view).toMatchObject({ execution: 'executed', fields: [{ before: '0.00', after: '25.00' }] });
      expect((await shop.call('credit_invoice', { key: { id: 1 } })).text).toContain('several rows');
    });

    it('never rests on a citation', async () => {
      const shop = await open({
        edit: (text) => text.replace('kind: {}', 'kind: { evidence_from: [main.invoice.billing_city] }'),
      });
      const evidence = ["SELECT billing_city AS kind FROM invoice WHERE id = 98 AND org = 'acme'"];
      const view = await shop.view(
        await shop.propose('refund_invoice', { values: { invoice_id: 98, kind: 'Lyon' }, evidence }),
      );
      expect(view.fields[2]?.grade).toBe('External');
      expect(view).toMatchObject(asked('the agent chose kind'));
    });

    it('fires once for an invoice, however it is spelt, past retention and a new version', async () => {
      const shop = await open();
      const first = await shop.propose('refund_invoice', refund(98));
      await shop.writes.executeApproved();
      await shop.writes.close();
      shop.clock.advance(3 * 86_400_000);
      await shop.reviews.sweeper({ retentionMs: 1000 }).sweep();
      await expect(shop.view(first)).rejects.toMatchObject({ code: 'entry-retired' });

      const later = await open({
        ...shop,
        edit: (text) => text.replaceAll('version: "1"\n', 'version: "2"\n'),
      });
      const replay = await later.call('refund_invoice', refund('098'));
      expect(replay.data).toMatchObject({ entryId: first, replayed: true, execution: 'executed' });
      const again = await later.propose('refund_invoice', refund('098', { request_id: 'again' }));
      expect(await later.view(again)).toMatchObject(asked('already approved'));
    });

    it('counts what a person approved, but not what they rejected', async () => {
      const shop = await open();
      const byHand = (invoice: number) =>
        shop.propose('refund_invoice', { values: { invoice_id: invoice, kind: 'late' } });
      await shop.approve(await byHand(98), { amendments: { amount: '1' } });
      await shop.reviews.decide(reviewer('lead'), await byHand(101), { decision: 'reject', reason: 'No.' });
      expect(await shop.view(await shop.propose('refund_invoice', refund(98)))).toMatchObject(
        asked('already approved'),
      );
      expect((await shop.view(await shop.propose('refund_invoice', refund(101)))).status).toBe('approved');
    });

    it("keeps its day's cap across gateways, and a replay does not count", async () => {
      const one = await open();
      const other = await open(one);
      for (const shop of [one, other, one]) await shop.propose('refund_invoice', refund(98));
      await Promise.all([
        one.propose('refund_invoice', refund(101)),
        other.propose('refund_invoice', refund(102)),
      ]);
      const waiting = await one.reviews.list(reviewer('lead'), { status: 'pending' });
      expect(waiting.items).toMatchObject([asked('limit of 2')]);

      one.clock.advance(86_400_000);
      const expired = waiting.items[0];
      expect((await one.reviews.resubmit(reviewer('lead'), String(expired?.entryId))).status).toBe('pending');
      const tomorrow = await one.propose(
        'refund_invoice',
        refund(Number(expired?.fields[0]?.after), { request_id: '2' }),
      );
      expect((await one.view(tomorrow)).status).toBe('approved');
    });

    it('falls back to every approver that the write needs', async () => {
      const shop = await open();
      const raise = async (id: number, credit: number) =>
        shop.settled(await shop.propose('raise_credit', { key: { id }, values: { credit } }));
      expect(await raise(1, 1)).toMatchObject(asked('id is 1, which it does not list'));
      expect((await raise(2, 1)).execution).toBe('executed');
      expect(await raise(2, 2)).toMatchObject({ ...asked('limit of 1'), approvalsRequired: 2 });
    });
  },
  ['sqlite'],
);

describeShop(
  'once_per under a collation that ignores case',
  (open) => {
    it('counts the stored value, not what the agent typed', async () => {
      const edit = (text: string) =>
        text
          .replace('match: { id: invoice_id }', 'match: { id: invoice_id, billing_city: kind }')
          .replace('once_per: [invoice_id]', 'once_per: [kind]');
      const shop = await open({ edit });
      const statuses = [];
      for (const kind of ['lyon', 'LYON'])
        statuses.push((await shop.call('refund_invoice', { values: { invoice_id: 98, kind } })).data?.status);
      expect(statuses).toEqual(['approved', 'pending']);
    });
  },
  ['mysql'],
);
