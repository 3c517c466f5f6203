import { expect, it } from 'vitest';
import { reviewer } from './shop.js';
import { describeStores, manager } from './stores.js';

const RENAME = { key: { id: 4 }, values: { name: 'Eve' } };
const DAY_MS = 86_400_000;

describeStores(
  'the proposer',
  (open) => {
    it('gets a write by its roles', async () => {
      const stores = await open();
      const names = (roles: string[]) => stores.tools({ roles }).map(({ name }) => name);
      expect(names(['manager'])).toContain('delete_client');
      expect(names(['head_office'])).not.toContain('delete_client');
    });

    it.each(['ann', null])(
      '%s finds no entry of a namesake with other roles or attributes',
      async (principal) => {
        const stores = await open();
        const own = { ...manager(1), principal };
        const others = [
          { ...manager(1, 2), principal },
          { ...own, roles: ['manager', 'head_office'] },
          { principal },
        ];
        const entryId = await stores.propose('edit_client', RENAME, own);
        const expectPrivate = async () => {
          expect((await stores.call('edit_client', RENAME, own)).data).toMatchObject({
            entryId,
            replayed: true,
          });
          expect(await stores.refusal('get_write_status', { entryId }, own)).toBeUndefined();
          for (const other of others) {
            expect((await stores.call('edit_client', RENAME, other)).data?.entryId).not.toBe(entryId);
            expect(await stores.refusal('get_write_status', { entryId }, other)).toBe('entry-not-found');
            expect(await stores.refusal('withdraw_write', { entryId, reason: 'No.' }, other)).toBe(
              'entry-not-found',
            );
          }
        };
        await expectPrivate();
        await stores.approve(entryId);
        stores.clock.advance(2 * DAY_MS);
        await stores.reviews.sweeper({ retentionMs: DAY_MS }).sweep();
        await expect(stores.view(entryId)).rejects.toMatchObject({ code: 'entry-retired' });
        await expectPrivate();
      },
    );

    it('keeps its roles and attributes through a resubmission', async () => {
      const stores = await open();
      const first = await stores.propose('edit_client', RENAME);
      stores.clock.advance(DAY_MS);
      const { entryId } = await stores.reviews.resubmit(reviewer('lead'), first);
      expect(await stores.refusal('get_write_status', { entryId }, manager(2))).toBe('entry-not-found');
      expect(await stores.outcome(entryId)).toBe('applied');
      expect((await stores.call('get_write_status', { entryId })).data?.execution).toBe('executed');
    });

    it('is held to its own tenant', async () => {
      const stores = await open({
        edit: (text) =>
          text.replace('[head_office], where: "TRUE"', '[clerk], where: "code = :tenant AND store_id > 0"'),
      });
      const entryId = await stores.propose('edit_client', RENAME, { roles: ['clerk'], tenant: 'D4' });
      await stores.reviews.decide(reviewer('lead', 'D4'), entryId, { decision: 'approve' });
      await stores.writes.executeApproved();
      expect(await stores.value('SELECT name FROM client WHERE id = 4')).toBe('Eve');
    });

    it.each([
      [
        'outside-row-rules',
        (text: string) => text.replace('client, roles: [manager]', 'client, roles: [owner]'),
      ],
      [
        'row-missing',
        (text: string) => text.replace('[manager], where: "', '[manager], where: "id < 4 AND '),
      ],
      ['proposer-unfit', (text: string) => text.replaceAll('store_ids', 'shop_ids')],
    ])('is held to the contract in force, and fails as %s', async (code, edit) => {
      const before = await open();
      const entryId = await before.propose('edit_client', RENAME);
      await before.writes.close();
      await before.approve(entryId);
      const after = await open({ storage: before.storage, clock: before.clock, edit });
      expect((await after.settled(entryId)).outcome?.code).toBe(code);
      expect(await after.value('SELECT name FROM client WHERE id = 4')).toBe('Di');
    });
  },
  ['sqlite', 'postgres'],
);
