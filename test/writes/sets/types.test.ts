// Many rows reach an engine by another way than one does, which must lose nothing either.
import { expect, it } from 'vitest';
import { describeShop, reviewer } from '../shop.js';

const FIELDS = 'flag, born, seen, sent, doc, state, ratio, price, big, bytes';
const [FIRST, SECOND] = ['9007199254740992', '9007199254740993'];

const VALUES = [
  {
    flag: true,
    born: '1985-04-03',
    seen: '2026-03-01T14:30:00.25',
    sent: '2026-03-01T14:30:00Z',
    doc: '{"a": "\\"é😀\\\\"}',
    state: 'new',
    ratio: 0.1,
    price: '9999999999999.99',
    big: '-9223372036854775808',
    bytes: '\\x00ff5c22',
  },
  {
    flag: false,
    born: null,
    seen: null,
    sent: null,
    doc: 'null',
    state: 'done',
    ratio: 1e-7,
    price: '-0.07',
    big: '9007199254740993',
    bytes: '\\x',
  },
];

const many = (text: string) =>
  text
    .replace(/name: (edit_sample|update_customer|edit_line)\n/g, '$&    max_rows: 5\n')
    .replace(/name: (delete_sample|edit_line|purge_line|delete_line),/g, '$& max_rows: 5,');

describeShop('many rows', (open, engine) => {
  it('store each type just as one row does, and put back what they replace or delete', async () => {
    const shop = await open({ edit: many });
    const all = () => shop.sql(`SELECT ${FIELDS} FROM sample ORDER BY id`);
    const undo = async (entryId: string) =>
      shop.approve((await shop.reviews.undo(reviewer('audit'), entryId)).entryId);
    const empty = await all();
    const rows = [FIRST, SECOND].map((id, index) => ({ key: { id }, values: VALUES[index] }));
    const singly = [];
    for (const row of rows) singly.push(await shop.approve(await shop.propose('edit_sample', row)));
    const expected = await all();
    for (const { entryId } of singly) await undo(entryId);

    const together = await shop.approve(await shop.propose('edit_sample', { rows }));
    expect(together.outcome?.message).toBe('The write was applied.');
    expect(await all()).toEqual(expected);
    const deleted = await shop.approve(
      await shop.propose('delete_sample', { rows: rows.map(({ key }) => ({ key })) }),
    );
    expect(await all()).toEqual([]);
    expect((await undo(deleted.entryId)).outcome?.message).toBe('The write was applied.');
    expect(await all()).toEqual(expected);
    await undo(together.entryId);
    expect(await all()).toEqual(empty);
  });

  it('keep text as it is, find rows by two columns, and set different fields in each', async () => {
    const shop = await open({ edit: many });
    const names = ['NULL', '{"a",b}\\ \'😀\n'];
    const rows = [
      { key: { id: 2 }, values: { name: names[1], city: 'Rome' } },
      { key: { id: 1 }, values: { name: names[0], city: '' } },
    ];
    await shop.approve(await shop.propose('update_customer', { rows }));
    expect(await shop.sql('SELECT name, city FROM customer WHERE id < 3 ORDER BY id')).toEqual([
      [names[0], ''],
      [names[1], 'Rome'],
    ]);

    const keys = [
      [99, 1],
      [98, 2],
      [98, 1],
    ].map(([invoice_id, place]) => ({ invoice_id, place }));
    await shop.approve(
      await shop.propose('edit_line', {
        rows: keys.map((key, index) => ({ key, values: { note: index ? names[index - 1] : null } })),
      }),
    );
    expect((await shop.sql('SELECT note FROM line ORDER BY invoice_id, place')).flat()).toEqual([
      names[1],
      names[0],
      null,
    ]);
    const doomed = { rows: keys.map((key) => ({ key })) };
    if (engine !== 'duckdb')
      expect((await shop.call('delete_line', doomed)).data?.badRows).toMatchObject([
        { rows: [3], code: 'would-cascade' },
      ]);
    expect((await shop.approve(await shop.propose('purge_line', doomed))).execution).toBe('executed');
    expect(await shop.value('SELECT count(*) FROM line')).toBe(0);
  });
});
