import { expect, it } from 'vitest';
import { reviewer } from '../shop.js';
import { adding, CLEAN_PHONES, describeMarket, order } from './market.js';

const lead = reviewer('lead');

const withWrite = (declared: (schema: string) => string) => ({
  edit: (text: string, schema: string) => `${text}  - ${declared(schema)}\n`,
});

describeMarket(
  'a set that is filed again',
  (open) => {
    it('is refused whole where one of several steps has lost a row', async () => {
      const market = await open();
      const items = [1, 2].map((product_id) => ({ product_id, quantity: 1 }));
      const entryId = await market.propose('place_order', order(items, { stock: adding({ 1: -1, 2: -1 }) }));
      await market.sql("UPDATE product SET ended = '2021-01-01' WHERE id = 2");
      await expect(market.writes.refile(lead, entryId)).rejects.toThrow('Step stock, row 2: This row of');
      expect((await market.view(entryId)).status).toBe('pending');
    });

    it('says how its rows differ from the first', async () => {
      const market = await open();
      const entryId = await market.propose('fix_clients', CLEAN_PHONES);
      await market.sql('DELETE FROM client WHERE id IN (2, 5)');
      await market.sql("UPDATE client SET phone = '9 3' WHERE id = 3");
      const second = await market.writes.refile(lead, entryId);
      expect((await market.view(second)).warnings).toEqual([
        'Compared with the entry that it replaces, this one lacks 2 of its rows and adds 1.',
      ]);
    });

    it("keeps what a reviewer made of a query's new rows", async () => {
      const market = await open(
        withWrite(
          (schema) => `{ name: add_items, table: ${schema}.item, operation: create, max_rows: 9, fields: {
            sale_id: {}, product_id: {}, quantity: {}, note: { fixed: gift },
            price: { source: { column: ${schema}.product.price, match: { id: product_id } } } } }`,
        ),
      );
      await market.approve(await market.propose('place_order', order([{ product_id: 4, quantity: 1 }])));
      const entryId = await market.propose('add_items', {
        from_query: `SELECT s.id AS sale_id, p.id AS product_id, 1 AS quantity FROM sale s CROSS JOIN product p
          WHERE p.id < 4 ORDER BY p.id`,
      });
      await market.sql('UPDATE product SET price = 3 WHERE id = 1');
      const failed = await market.approve(entryId, {
        leaveOut: [2],
        corrections: [{ row: 3, values: { quantity: 7 } }],
      });
      expect(failed.outcome?.code).toBe('source-changed');
      const done = await market.approve(await market.writes.refile(lead, entryId));
      expect(done.warnings).toEqual([]);
      expect(await market.sql('SELECT product_id, quantity FROM item ORDER BY product_id')).toEqual([
        [1, 1],
        [3, 7],
        [4, 1],
      ]);
    });

    it('holds a correction to the bounds as they are now', async () => {
      const market = await open();
      const entryId = await market.propose('fix_clients', CLEAN_PHONES);
      await market.sql("UPDATE client SET phone = '1 1' WHERE id = 1");
      await market.approve(entryId, { corrections: [{ row: 2, values: { phone: '5 5' } }] });
      const stricter = await open({
        storage: market.storage,
        edit: (text) => text.replace('[0-9 ]+', '[0-9]+'),
      });
      await expect(stricter.writes.refile(lead, entryId)).rejects.toThrow(
        'Row 2: phone, as it was corrected, must match [0-9]+.',
      );
    });
  },
  ['sqlite', 'postgres'],
);
