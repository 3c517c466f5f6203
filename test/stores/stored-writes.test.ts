// Release 06abd0d stored the writes of format 1. No release wrote format 2.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { MIGRATIONS } from '../../src/stores/sql/migrations.js';
import { scratchFolder } from '../support/scratch.js';
import { describeOnEachStore, manualClock, openForTest } from '../support/storage.js';
import { openShop, reviewer } from '../writes/shop.js';
import { restore } from './restore.js';

const WITH_SETS = MIGRATIONS.map((_, index) => index + 1).slice(2);

async function openStored(format: number, docket: string) {
  const { stored, shop: fixture } = await restore(`format-${format}/writes`, docket);
  const path = join(scratchFolder(), 'shop.sqlite');
  copyFileSync(fixture, path);
  const url = `sqlite:${path}`;
  const database = await openDatabase({ url, writable: true });
  onTestFinished(() => database.close());
  const clock = manualClock(stored.at);
  const storage = await openForTest(docket, { create: false, clock });
  const shop = await openShop({ url, database }, { edit: () => stored.contract, storage, clock });
  async function undo(...entryIds: string[]) {
    for (const entryId of entryIds) {
      const inverse = await shop.reviews.undo(reviewer('audit'), entryId);
      expect((await shop.approve(inverse.entryId)).outcome?.code).toBe('applied');
    }
  }
  const column = async (sql: string) => (await shop.sql(sql)).flat();
  return { shop, stored, undo, column };
}

describeOnEachStore('stored writes', (freshUrl) => {
  it.each([1, ...WITH_SETS])('of one row, in format %i, run and are undone', async (format) => {
    const { shop, stored, undo, column } = await openStored(format, await freshUrl());
    const { updated, created, deleted, waiting, approved } = stored.rows;
    const cities = () => column('SELECT city FROM customer ORDER BY id');
    await shop.approve(waiting);
    expect(await cities()).toEqual(['Faro', 'Tromsø', 'Pisa', 'Graz', 'Bern']);
    expect((await shop.call('move', { key: { id: 2 }, values: { city: 'Tromsø' } })).data).toMatchObject({
      entryId: waiting,
      replayed: true,
    });
    expect(await column('SELECT id FROM sale WHERE customer_id = 1')).toEqual([1]);

    await undo(updated, created, deleted, waiting, approved);
    expect(await cities()).toEqual(['Braga', 'Oslo', 'Rome', 'Graz', 'Bern', null]);
    expect(await column('SELECT id FROM sale WHERE customer_id = 1')).toEqual([]);
    expect((await shop.storage.audit.verify()).ok).toBe(true);
  });

  it.each(WITH_SETS)('of many rows, in format %i, run and are undone', async (format) => {
    const { shop, stored, undo, column } = await openStored(format, await freshUrl());
    const { cleaned, ordered, waitingRows, waitingOrder } = stored.sets;
    const phones = () => column('SELECT phone FROM customer ORDER BY id');
    const items = () =>
      shop.sql('SELECT customer_id, quantity FROM item JOIN sale ON sale.id = sale_id ORDER BY 2');
    const found = await shop.reviews.list(reviewer('lead'), { search: { text: '955' } });
    expect(found.items.map(({ entryId }) => entryId)).toContain(waitingRows);
    await shop.approve(waitingRows);
    await shop.approve(waitingOrder);
    expect(await phones()).toEqual(['111', '92 2', '933', '944', '955']);
    expect((await items()).map(String)).toEqual(['2,1', '2,2', '3,3', '3,4']);

    await undo(cleaned, ordered, waitingRows, waitingOrder);
    expect(await phones()).toEqual(['91 1', '92 2', '93 3', '94 4', '95 5']);
    expect(await items()).toEqual([]);
    expect(await column('SELECT customer_id FROM sale')).toEqual([1]);
  });
});
