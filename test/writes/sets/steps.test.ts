import { expect, it } from 'vitest';
import { adding, describeMarket, order } from './market.js';

const STOCK = 'SELECT stock FROM product ORDER BY id';
const ITEMS = [
  { product_id: 1, quantity: 2 },
  { product_id: 2, quantity: 1, note: 'gift' },
  { product_id: 1, quantity: 3 },
];

describeMarket('steps', (open, engine) => {
  it('place an order, hand on its key, and are undone in reverse order', async () => {
    const market = await open();
    const call = order(ITEMS, { stock: adding({ 1: -5, 2: -1 }) });
    const entryId = await market.propose('place_order', call);
    const card = await market.view(entryId);
    expect(card).toMatchObject({ isSet: true, irreversible: null });
    expect(card.fields.map(({ name, filled, amendable }) => [name, filled, amendable])).toEqual([
      ['sale.client_id', null, true],
      ['sale.state', null, false],
      ['sale.placed', 'The time at which it runs', false],
    ]);
    expect(card.steps[2]?.many?.columns[0]).toMatchObject({
      name: 'stock',
      sums: { before: '15', after: '9' },
    });
    expect(card.steps[1]?.many?.columns.find(({ name }) => name === 'price')).toMatchObject({
      unvouched: 0,
      sums: { after: '5.10' },
    });
    await expect(market.approve(entryId, { leaveOut: [1] })).rejects.toThrow('one step');
    await expect(
      market.approve(entryId, { corrections: [{ step: 'items', row: 1, values: { quantity: 100 } }] }),
    ).rejects.toThrow('items.quantity in row 1 must be at most 99.');

    await market.sql("UPDATE product SET stock = 20, touched = '2001-01-01 00:00:00' WHERE id = 1");
    const done = await market.approve(entryId, { amendments: { 'sale.client_id': 2 } });
    expect(done.outcome).toMatchObject({ code: 'applied', message: 'The write was applied.' });
    const sale = done.steps[0]?.key?.id;
    const placed = market.clock.now().toISOString().slice(0, 19);
    const [[id, client, state, at] = []] = await market.sql('SELECT id, client_id, state, placed FROM sale');
    expect([id, client, state, String(at).replace(' ', 'T')]).toEqual([sale, 2, 'new', placed]);
    const items = await market.sql('SELECT id, sale_id, quantity, note FROM item ORDER BY id');
    expect(items.map((row) => row.slice(1))).toEqual([
      [sale, 2, null],
      [sale, 1, 'gift'],
      [sale, 3, null],
    ]);
    expect((await market.sql(STOCK)).flat()).toEqual([15, 4, 7, 0]);
    expect((await market.call('get_write_status', { entryId })).data).toMatchObject({
      corrections: { 'sale.client_id': 2 },
      created: {
        rows: [{ step: 'sale', key: { id: sale } }, ...items.map(([id]) => ({ step: 'items', key: { id } }))],
      },
    });
    expect((await market.call('place_order', call)).refusal?.code).toBe('sent-before');

    await market.sql("UPDATE product SET stock = 100, touched = '2002-02-02 00:00:00' WHERE id = 1");
    const undone = await market.undo(entryId);
    expect(undone.outcome?.message).toBe('The write was applied.');
    expect(undone.steps.map(({ name, operation }) => `${operation} ${name}`)).toEqual([
      'update stock',
      'delete items',
      'delete sale',
    ]);
    expect((await market.sql(STOCK)).flat()).toEqual([105, 5, 7, 0]);
    expect(await market.sql('SELECT id FROM product WHERE touched IS NOT NULL')).toEqual([[1]]);
    expect(await market.value('SELECT count(*) FROM sale')).toBe(0);
  });

  it('are all refused, or all rolled back, for a fault in any', async () => {
    const market = await open();
    const bad = order(
      [
        { product_id: 1, quantity: 0 },
        { product_id: 9, quantity: 1 },
        { product_id: 1, quantity: 1, sale_id: 7, note: 'x' },
      ],
      {
        sale: { values: { client_id: 4 } },
        stock: adding({ 2: -6, 3: -1 }),
      },
    );
    const { data } = await market.call('place_order', bad);
    expect(
      ((data?.badRows ?? []) as { step: string; rows: number[]; field: string; code: string }[])
        .map(({ step, rows, field, code }) => `${step} ${rows} ${field} ${code}`)
        .sort(),
    ).toEqual([
      'items 1 quantity invalid-value',
      'items 2 price evidence-not-one-row',
      'items 3 note invalid-value',
      'items 3 sale_id invalid-value',
      'sale 1 client_id reference-not-found',
      'stock 1 stock invalid-value',
      'stock 2 null condition-failed',
    ]);
    expect(
      (await market.call('place_order', { steps: { sale: { values: { client_id: 1 } } } })).text,
    ).toContain('"steps" needs items.');

    for (const [change, back, code] of [
      ['stock = 0', 'stock = 5', 'out-of-bounds'],
      ["ended = '2021-01-01'", 'ended = NULL', 'condition-failed'],
      ['price = 7', 'price = 0.10', 'source-changed'],
    ]) {
      const entryId = await market.propose('place_order', {
        ...order(ITEMS, { stock: adding({ 1: -1, 2: -1 }) }),
        request_id: code,
      });
      await market.sql(`UPDATE product SET ${change} WHERE id = 2`);
      expect((await market.approve(entryId)).outcome).toMatchObject({
        code,
        message: expect.stringContaining(', row 2: '),
      });
      await market.sql(`UPDATE product SET ${back} WHERE id = 2`);
    }
    expect(await market.value('SELECT count(*) FROM sale')).toBe(0);
    expect((await market.sql(STOCK)).flat()).toEqual([10, 5, 7, 0]);
  });

  it('merge two clients, since the first frees the row that the second deletes, and delete many rows', async () => {
    const market = await open({
      edit: (text) => text.replace('blocked_columns: [secret]', 'blocked_columns: []'),
    });
    await market.approve(await market.propose('place_order', order(ITEMS)));
    const twin = { key: { id: 1 } };
    if (engine !== 'duckdb')
      expect((await market.call('merge_clients', { steps: { twin } })).refusal?.code).toBe('would-cascade');
    const sales = { from_query: 'SELECT id, 2 AS client_id FROM sale WHERE client_id = 1' };
    const merged = await market.approve(await market.propose('merge_clients', { steps: { sales, twin } }));
    expect(await market.sql('SELECT client_id FROM sale')).toEqual([[2]]);
    expect((await market.undo(merged.entryId)).execution).toBe('executed');
    expect(await market.sql('SELECT name FROM sale JOIN client ON client.id = client_id')).toEqual([['Ana']]);

    const before = await market.sql('SELECT * FROM item ORDER BY id');
    const dropped = await market.approve(
      await market.propose('drop_items', { from_query: 'SELECT id FROM item' }),
    );
    expect(dropped.steps[0]?.many?.columns).toMatchObject([
      { name: 'quantity', sums: { before: '6', after: null } },
      { name: 'price' },
    ]);
    expect(await market.value('SELECT count(*) FROM item')).toBe(0);
    await market.undo(dropped.entryId);
    expect(await market.sql('SELECT * FROM item ORDER BY id')).toEqual(before);
  });

  it('add exactly, under a Standing Order only if it covers and has room for every row', async () => {
    const market = await open();
    const warningsOf = async (amounts: Record<number, number>) =>
      (await market.view(await market.propose('restock', adding(amounts)))).warnings.join();
    expect(await warningsOf({ 1: 1, 2: 2 })).toContain('which it does not list (Row 2)');
    expect(await warningsOf({ 1: 1, 2: 1, 4: 1 })).toContain('these 3 rows would pass its limit of 2');
    expect((await market.settled(await market.propose('restock', adding({ 1: 1, 2: 1 })))).execution).toBe(
      'executed',
    );
    expect(await warningsOf({ 2: 1, 4: 1 })).toContain('already approved');
    expect(await warningsOf({ 4: 1 })).toContain('has reached its limit');
    expect((await market.sql(STOCK)).flat()).toEqual([11, 6, 7, 0]);

    const cents = {
      rows: [1, 2].map((id) => ({ key: { id }, values: { price: { add: '0.20' } } })),
      request_id: 'a',
    };
    await market.approve(await market.propose('restock', cents));
    expect(await market.sql('SELECT id FROM product WHERE price IN (2.70, 0.30) ORDER BY id')).toEqual([
      [1],
      [2],
    ]);
    expect((await market.call('restock', cents)).data).toMatchObject({
      replayed: true,
      execution: 'executed',
    });
  });

  it('hold one row to its condition and to what the agent expects', async () => {
    const market = await open();
    expect((await market.call('end_product', { key: { id: 1 } })).refusal?.code).toBe('condition-failed');
    expect((await market.call('end_product', { key: { id: 2 }, expect: { stock: 6 } })).refusal?.code).toBe(
      'not-as-expected',
    );
    const ended = await market.approve(
      await market.propose('end_product', { key: { id: 2 }, expect: { stock: 5 } }),
    );
    const today = market.clock.now().toISOString().slice(0, 10);
    expect(ended).toMatchObject({ isSet: false, fields: [{ name: 'ended', after: today, filled: null }] });
    expect(await market.value('SELECT ended FROM product WHERE id = 2')).toBe(today);
    await market.undo(ended.entryId);
    expect(await market.value('SELECT ended FROM product WHERE id = 2')).toBeNull();
  });
});
