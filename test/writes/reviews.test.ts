import { expect, it } from 'vitest';
import { chainOf, createGate } from '../../src/gate/index.js';
import { callerNamed } from '../support/caller.js';
import { describeShop, reviewer } from './shop.js';

const move = (invoice = 98, city = 'Lyon') => ({
  key: { id: 1 },
  values: { city },
  evidence: [`SELECT billing_city AS city FROM invoice WHERE id = ${invoice} AND org = 'acme'`],
});
const raise = { key: { id: 1 }, values: { credit: 500 } };
const approval = { decision: 'approve' } as const;

describeShop(
  'review',
  (open) => {
    it('is for the listed reviewers of the tenant, and never for the proposer', async () => {
      const { reviews, propose, view } = await open();
      const entryId = await propose('move_customer', move(), 'staff');
      for (const [who, status] of [
        [{ ...reviewer('lead'), role: 'agent' }, 403],
        [reviewer('lead', 'elsewhere'), 404],
        [reviewer('finance'), 403],
        [reviewer('staff'), 403],
      ] as const)
        await expect(reviews.decide(who, entryId, approval)).rejects.toMatchObject({ status });
      await expect(reviews.get({ ...reviewer('support'), role: 'agent' }, entryId)).rejects.toMatchObject({
        status: 403,
      });
      await expect(reviews.withdraw(reviewer('finance'), entryId, 'No.')).rejects.toMatchObject({
        status: 403,
      });
      const { actions } = await reviews.get(reviewer('staff'), entryId);
      expect(actions[0]).toEqual({ act: 'approve', denied: 'Whoever proposed a write cannot approve it.' });
      expect(await view(entryId)).toMatchObject({ status: 'pending', reviewers: ['lead'] });
    });

    it('refuses a malformed decision, and one on another record than the reviewer saw', async () => {
      const shop = await open();
      const entryId = await shop.propose('move_customer', move());
      for (const amendments of [
        { city: 'x'.repeat(21) },
        { city: null },
        { city: { $null: true } },
        { name: 'x' },
        { city: 'x', CITY: 'y' },
      ])
        await expect(shop.approve(entryId, { amendments })).rejects.toMatchObject({ status: 400 });
      await expect(shop.approve(entryId, { hash: '0'.repeat(64) })).rejects.toMatchObject({ status: 409 });
      expect((await shop.approve(entryId, { hash: (await shop.view(entryId)).hash })).execution).toBe(
        'executed',
      );
    });

    it('knows the proposer in any letter case, and takes a rejection with no reason', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { city: 'Lyon' } });
      await expect(shop.approve(entryId, {}, 'Support')).rejects.toMatchObject({ status: 403 });
      expect((await shop.approve(entryId, { decision: 'reject' })).status).toBe('rejected');
    });

    it('needs every one of several approvals, and takes no corrections', async () => {
      const shop = await open();
      const entryId = await shop.propose('raise_credit', raise);
      await expect(shop.approve(entryId, { amendments: { credit: 1 } })).rejects.toMatchObject({
        status: 400,
      });
      expect(await shop.approve(entryId)).toMatchObject({ status: 'pending', approvals: [{ by: 'lead' }] });
      await expect(shop.approve(entryId)).rejects.toMatchObject({ code: 'approver-already-decided' });
      expect((await shop.call('get_write_status', { entryId })).data?.approvals).toEqual({
        given: 1,
        required: 2,
      });
      expect(await shop.approve(entryId, {}, 'audit')).toMatchObject({
        execution: 'executed',
        outcome: { code: 'applied' },
      });

      const undo = await shop.reviews.undo(reviewer('lead'), entryId);
      expect(undo).toMatchObject({ approvalsRequired: 2, reviewers: ['finance', 'audit'] });
    });

    it("passes a rejection's reason to the proposer, and to no one else", async () => {
      const shop = await open();
      const entryId = await shop.propose('raise_credit', raise);
      await shop.reviews.decide(reviewer('audit'), entryId, { decision: 'reject', reason: 'Too much.' });
      expect((await shop.call('get_write_status', { entryId })).data).toMatchObject({
        status: 'rejected',
        reason: 'Too much.',
      });
      const absent = await shop.call('get_write_status', { entryId: 'no such id' });
      expect(absent.refusal?.code).toBe('entry-not-found');
      for (const [principal, tenant] of [
        ['rival', 'default'],
        [null, 'default'],
        ['support', 'elsewhere'],
      ] as const) {
        const status = shop.tools(principal, tenant).find(({ name }) => name === 'get_write_status');
        expect(await status?.call({ entryId })).toEqual(absent);
      }
    });

    it('resubmits an expired entry with its late corrections', async () => {
      const shop = await open();
      const entryId = await shop.propose('update_customer', {
        key: { id: 1 },
        values: { city: 'X', name: 'Y', credit: 1 },
      });
      shop.clock.advance(30 * 60_000);
      const amendments = { city: null, credit: 2 };
      await expect(shop.approve(entryId, { amendments })).rejects.toMatchObject({
        code: 'decision-expired',
        status: 409,
      });
      const again = await shop.reviews.resubmit(reviewer('lead'), entryId);
      expect((await shop.reviews.resubmit(reviewer('finance'), entryId)).entryId).toBe(again.entryId);
      expect((await shop.call('get_write_status', { entryId })).data?.resubmittedAs).toBe(again.entryId);
      expect(again.fields.at(-1)?.explanation).toBe('lead typed this value.');
      await shop.approve(again.entryId);
      expect(await shop.sql('SELECT city, name, credit FROM customer WHERE id = 1')).toEqual([
        ['Paris', 'Y', 2],
      ]);
    });

    it("caps an agent's waiting entries, and frees a place when it withdraws one", async () => {
      const shop = await open();
      const entryId = await shop.propose('move_customer', move());
      await shop.propose('move_customer', move(99, 'Oslo'));
      expect((await shop.call('move_customer', move(101, 'Nice'))).refusal?.code).toBe('too-many-pending');
      expect(await shop.propose('move_customer', move())).toBe(entryId);
      const withdrawal = { entryId, reason: 'Wrong city.' };
      expect((await shop.call('withdraw_write', withdrawal, 'rival')).refusal?.code).toBe('entry-not-found');
      expect((await shop.call('withdraw_write', withdrawal)).data?.status).toBe('withdrawn');
      await expect(shop.approve(entryId)).rejects.toMatchObject({ status: 409 });
      await shop.propose('move_customer', move(101, 'Nice'));
    });

    it('takes, caps and answers an anonymous agent, apart from named ones', async () => {
      const shop = await open({
        edit: (text) => text.replace('name: edit_line,', 'name: edit_line, max_pending: 1,'),
      });
      const edit = (note: string, principal: string | null) =>
        shop.call('edit_line', { key: { invoice_id: 98, place: 1 }, values: { note } }, principal);
      const entryId = String((await edit('a', null)).data?.entryId);
      expect((await edit('b', null)).refusal?.code).toBe('too-many-pending');
      expect((await edit('b', 'support')).data?.status).toBe('pending');
      await shop.approve(entryId);
      expect((await shop.call('get_write_status', { entryId }, null)).data?.execution).toBe('executed');
      expect((await shop.call('get_write_status', { entryId })).refusal?.code).toBe('entry-not-found');
    });

    it('ends a wait at its bound, or when it is cancelled', async () => {
      const shop = await open();
      const entryId = await shop.propose('raise_credit', raise);
      expect((await shop.call('get_write_status', { entryId, wait_seconds: 0.01 })).data?.status).toBe(
        'pending',
      );
      const caller = { caller: callerNamed('support') };
      const cancelled = await shop.writes.status(entryId, caller, {
        waitMs: 1e9,
        signal: AbortSignal.timeout(10),
      });
      expect(cancelled.status).toBe('pending');
    });

    it('pages and filters', async () => {
      const shop = await open();
      const ids = [await shop.propose('raise_credit', raise), await shop.propose('move_customer', move())];
      const first = await shop.reviews.list(reviewer('lead'), { limit: 1, newestFirst: true });
      const second = await shop.reviews.list(reviewer('lead'), {
        limit: 1,
        newestFirst: true,
        cursor: first.cursor,
      });
      expect([...second.items, ...first.items].map(({ entryId }) => entryId)).toEqual(ids);
      expect(await shop.reviews.count(reviewer('lead'), { write: 'raise_credit' })).toBe(1);
      await expect(shop.reviews.list(reviewer('lead'), { cursor: 'x' })).rejects.toMatchObject({
        status: 400,
      });
    });

    it('serves an entry that a host filed through the gate, and leaves it to that host to run', async () => {
      const shop = await open();
      const at = shop.clock.now().toISOString();
      const { entry } = await createGate({ docket: shop.storage.docket, clock: shop.clock }).file(
        {
          toolName: 'send_mail',
          operation: { kind: 'create', entityType: 'Mail', entityId: null, fields: ['to'] },
          fields: [
            { name: 'to', value: 'a', provenance: chainOf({ source: 'Inferred', confidence: 0.4, at }) },
          ],
        },
        {
          tenantId: 'default',
          conversationId: 'c',
          channel: 'chat',
          principal: null,
          turn: { utterance: '', messageId: 'm', at },
        },
      );
      expect(await shop.approve(entry.entryId, { amendments: { to: 'b' } })).toMatchObject({
        execution: 'unexecuted',
        decision: { by: 'lead' },
        fields: [{ proposed: 'a', after: 'b', type: null, explanation: 'lead typed this value.' }],
      });
    });
  },
  ['sqlite'],
);
