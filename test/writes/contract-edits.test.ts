// What an edit of the contract does to the entries that were filed before it.
import { expect, it } from 'vitest';
import { describeShop, reviewer } from './shop.js';

const move = { key: { id: 1 }, values: { city: 'Lyon' } };
const swap = (from: string, to: string) => (text: string) => {
  expect(text).toContain(from);
  return text.replace(from, to);
};
const add = (line: string) => swap('    blocked_principals: [intern]\n', `    ${line}\n`);
const CITY = /city: \{ evidence_from: \[\w+.invoice.billing_city\] \}/;
const cityAs = (field: string) => (text: string, schema: string) =>
  text.replace(CITY, field.replace('S.', `${schema}.`));

const HARMLESS = {
  'a full stop': swap('Correct a customer.', 'Correct a customer'),
  'another principal': add('allowed_principals: [support, sales]'),
  'another field gone': swap('      email: {}\n', ''),
  "a field's description": cityAs('city: { description: Where they live. }'),
  'a limit': add('max_pending: 7'),
  'a longer wait': add('review: { expires_in: 2h }'),
  'a name in capitals': cityAs('CITY: {}'),
};

const FATAL = {
  'its field gone': cityAs(''),
  'its proposer blocked': swap('[intern]', '[support]'),
  'fewer reviewers': add('review: { reviewers: [lead] }'),
  'more approvals': add('review: { reviewers: [lead, audit], approvals: 2 }'),
  'another required field': swap('name: {}', 'name: { required: true }'),
  'evidence required': cityAs('city: { require_evidence: true }'),
  'a source': cityAs('city: { source: { column: S.invoice.billing_city, match: { id: id } } }'),
  'another key': (text: string) =>
    swap('key: [id]\n    blocked', 'key: [email]\n    blocked')(text.replace('      email: {}\n', '')),
  'the write gone': swap('name: update_customer', 'name: other'),
};

describeShop('an entry that waits', (open, engine) => {
  const some = (edits: object) => Object.entries(edits).slice(0, engine === 'sqlite' ? undefined : 2);

  it.each(some(HARMLESS))('survives %s', async (_, edit) => {
    const before = await open();
    const entryId = await before.propose('update_customer', move);
    await before.writes.close();
    const shop = await open({ ...before, edit });
    expect((await shop.view(entryId)).obstacle).toBeNull();
    expect((await shop.approve(entryId)).outcome?.code).toBe('applied');
    const undo = await shop.reviews.undo(reviewer('audit'), entryId);
    expect((await shop.approve(undo.entryId)).outcome?.code).toBe('applied');
  });

  it.each(some(FATAL))('says before the decision that it cannot survive %s', async (_, edit) => {
    const before = await open();
    const entryId = await before.propose('update_customer', move);
    await before.writes.close();
    const shop = await open({ ...before, edit });
    const { obstacle, warnings, actions } = await shop.view(entryId);
    expect(obstacle).toMatch(/contract/);
    expect(warnings).toContain(obstacle);
    expect(actions).toContainEqual({ act: 'approve', denied: obstacle });
    await expect(shop.approve(entryId)).rejects.toMatchObject({ code: 'entry-outdated', status: 409 });
    expect((await shop.call('get_write_status', { entryId })).text).toContain('can no longer be approved');

    await shop.writes.close();
    const restored = await open(before);
    expect((await restored.approve(entryId)).outcome?.code).toBe('applied');
  });
});

describeShop(
  'after an edit',
  (open) => {
    it('an expired entry that cannot survive is not resubmitted', async () => {
      const before = await open();
      const entryId = await before.propose('update_customer', move);
      before.clock.advance(31 * 60_000);
      await (await open({ ...before, edit: FATAL['its field gone'] })).writes.close();
      await expect(before.reviews.resubmit(reviewer('lead'), entryId)).rejects.toMatchObject({
        code: 'entry-outdated',
      });
    });

    it("a blocked proposer's write is undone, by the reviewers now named", async () => {
      const before = await open();
      const { entryId } = await before.approve(await before.propose('update_customer', move));
      await before.writes.close();
      const edit = add('blocked_principals: [support]\n    review: { reviewers: [ana, bo] }');
      const shop = await open({ ...before, edit });
      const undo = await shop.reviews.undo(reviewer('ana'), entryId);
      expect(undo.reviewers).toEqual(['bo']);
      expect((await shop.approve(undo.entryId, {}, 'bo')).outcome?.code).toBe('applied');
    });

    it.each([
      ['lead', 'applied'],
      ['audit', 'declaration-changed'],
    ])('an approval by %s, where only lead may now approve, ends as %s', async (by, code) => {
      const before = await open();
      const entryId = await before.propose('update_customer', move);
      await before.writes.close();
      await before.approve(entryId, {}, by);
      const shop = await open({ ...before, edit: FATAL['fewer reviewers'] });
      expect((await shop.settled(entryId)).outcome?.code).toBe(code);
    });

    it.each([
      ['max: 9', 'applied'],
      ['max: 1', 'declaration-changed'],
    ])("a Standing Order's approval, under %s, ends as %s", async (max, code) => {
      const before = await open();
      await before.writes.close();
      const entryId = await before.propose('refund_invoice', { values: { invoice_id: 98 } });
      const shop = await open({ ...before, edit: swap('max: 5', max) });
      expect((await shop.settled(entryId)).outcome?.code).toBe(code);
    });
  },
  ['sqlite'],
);
