import { expect, it } from 'vitest';
import { reviewer } from '../shop.js';
import { CLEAN_PHONES, describeMarket } from './market.js';

const lead = reviewer('lead');
const PHONES = 'SELECT phone FROM client ORDER BY id';

describeMarket('many rows', (open) => {
  it('come from a query, are corrected and thinned by a reviewer, and are undone', async () => {
    const market = await open();
    const filed = await market.call('fix_clients', CLEAN_PHONES);
    expect(filed.data, filed.text).toMatchObject({ status: 'pending', rowCount: 3, unchanged: 1 });
    const entryId = String(filed.data?.entryId);
    const card = await market.view(entryId);
    expect(card.steps[0]?.many).toMatchObject({ count: 3, unchanged: 1, query: CLEAN_PHONES.from_query });
    expect((await market.reviews.rows(lead, entryId, { search: '92 3' })).rows).toMatchObject([
      { row: 2, key: { id: 2 }, cells: { phone: { before: '92 345', after: '92345', grade: 'query' } } },
    ]);

    await expect(
      market.approve(entryId, { corrections: [{ row: 1, values: { phone: 'none' } }], leaveOut: [9] }),
    ).rejects.toMatchObject({
      details: { faults: [expect.stringContaining('no row 9'), 'phone in row 1 must match [0-9 ]+.'] },
    });
    await expect(market.approve(entryId, { leaveOut: [1, 2, 3] })).rejects.toThrow('nothing to write');
    await expect(market.approve(entryId, { amendments: { phone: '1' } })).rejects.toThrow(
      'cannot be corrected',
    );
    const done = await market.approve(entryId, {
      corrections: [{ row: 1, values: { PHONE: '111' } }],
      leaveOut: [2],
      hash: card.hash,
    });
    expect(done.hash).not.toBe(card.hash);
    expect((await market.sql(PHONES)).flat()).toEqual(['111', '92 345', '93456', '94 567', '95678']);
    expect((await market.call('fix_clients', CLEAN_PHONES)).data).toMatchObject({
      replayed: true,
      leftOut: { count: 1, rows: [{ row: 2, key: { id: 2 } }] },
      correctedRows: { rows: [{ row: 1, key: { id: 1 }, values: { phone: '111' } }] },
    });

    expect((await market.undo(entryId)).execution).toBe('executed');
    expect((await market.sql(PHONES)).flat()).toEqual(['91 234', '92 345', '93456', '94 567', '95 678']);
    expect((await market.call('fix_clients', CLEAN_PHONES)).refusal?.code).toBe('sent-before');
  });

  it('take Money from a query as a bare amount', async () => {
    const market = await open({
      edit: (text) => text.replace('price: { relative: true }', 'price: { relative: true, currency: EUR }'),
    });
    const query = { from_query: 'SELECT id, 2 AS price FROM product WHERE id < 3' };
    await market.approve(await market.propose('restock', query));
    expect((await market.sql('SELECT price FROM product ORDER BY id')).flat().map(Number)).toEqual([
      4.5, 2.1, 9.99, 1,
    ]);
  });

  it('are refused with every bad one named, and nothing is filed', async () => {
    const market = await open();
    const rows = [
      { key: { id: 1 }, values: { phone: '1' } },
      { key: { id: 2 }, values: { phone: 'x', name: null } },
      { key: { id: 4 }, values: { phone: '1' } },
      { key: { id: 99 }, values: { phone: '1' } },
      { key: { id: '1' }, values: { name: 'Again' } },
      { key: { id: 3 }, values: { phone: '1' }, expect: { phone: '0' } },
      { key: { id: 5 }, values: { org: 'zeta' } },
      { key: { id: 5 }, values: { phone: '1' }, expect: { email: 'a@example.com' } },
      'a row',
    ];
    const { data, text } = await market.call('fix_clients', { rows });
    expect(text).toContain('because of 8 rows');
    expect(text).toContain('Rows 3-4: No row of');
    expect(data?.badRows).toMatchObject([
      { rows: [2], field: 'phone', code: 'invalid-value' },
      { rows: [2], field: 'name', cause: 'name cannot be NULL.' },
      { rows: [3, 4], code: 'row-not-found' },
      { rows: [5], field: 'id', code: 'duplicate-key' },
      { rows: [6], field: 'phone', code: 'not-as-expected' },
      { rows: [7], code: 'outside-row-rules' },
      { rows: [8], field: 'email', code: 'invalid-value' },
      { rows: [9], code: 'invalid-arguments' },
    ]);

    for (const [query, code] of [
      ["SELECT id, '1' AS phone FROM client WHERE email LIKE 'a%'", 'masked-value'],
      ['SELECT id, secret AS name FROM client', 'query-blocked'],
      ['SELECT id, phone AS mobile FROM client', 'invalid-arguments'],
      ["SELECT 1 AS id, '1' AS phone FROM client", 'duplicate-key'],
      ['SELECT id, phone FROM client', 'nothing-to-change'],
    ])
      expect((await market.call('fix_clients', { from_query: query })).refusal?.code, query).toBe(code);
    expect(
      (await market.call('restock', { from_query: 'SELECT id, 1 AS stock FROM product' })).refusal?.code,
    ).toBe('too-many-rows');
    const unfit = "SELECT id, 'x' AS phone FROM client WHERE id > 2 ORDER BY id";
    expect((await market.call('fix_clients', { from_query: unfit })).text).toContain(
      'Rows 1-2: phone must match [0-9 ]+. The first has id 3.',
    );
    expect(await market.reviews.count(lead)).toBe(0);
    // Dropping the row would tell that the guess is right.
    expect(
      (await market.call('fix_clients', { from_query: "SELECT 1 AS id, 'x' AS secret" })).data,
    ).toMatchObject({ rowCount: 1 });
  });

  it('fail together when some are stale, name those, and are filed again as they are now', async () => {
    const market = await open();
    const entryId = await market.propose('fix_clients', CLEAN_PHONES);
    await market.sql("UPDATE client SET phone = '1 1' WHERE id = 1");
    await market.sql('DELETE FROM client WHERE id = 2');
    const stale = [
      {
        row: 1,
        key: { id: 1 },
        missing: false,
        changes: [{ field: 'phone', expected: '91 234', found: '1 1' }],
      },
      { row: 2, key: { id: 2 }, missing: true },
    ];
    expect(await market.writes.staleRows('default', entryId)).toMatchObject(stale);
    const failed = await market.approve(entryId, { corrections: [{ row: 3, values: { phone: '555' } }] });
    expect(failed.outcome).toMatchObject({ code: 'row-changed', stale, staleCount: 2 });
    expect(await market.value('SELECT phone FROM client WHERE id = 5')).toBe('95 678');

    const second = await market.writes.refile(lead, entryId);
    expect(await market.writes.refile(lead, entryId)).toBe(second);
    const third = await market.writes.refile(lead, second);
    expect((await market.call('get_write_status', { entryId: second })).data).toMatchObject({
      status: 'withdrawn',
      resubmittedAs: third,
    });
    await market.approve(third);
    expect((await market.sql(PHONES)).flat()).toEqual(['11', '93456', '94 567', '555']);
  });
});
