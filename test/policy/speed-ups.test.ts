// The ways in which a confined query is made faster give the same rows.
import { expect, it } from 'vitest';
import { isSafeConstant } from '../../src/policy/failure/comparable.js';
import { parseExpression } from '../../src/sql/syntax/parse.js';
import { ask, MANAGER, openFirm, STORES } from './firm.js';

it.for([
  ['SELECT id FROM order_lines WHERE id = 100', 'row by row', [[100]]],
  ['SELECT id FROM order_lines WHERE id = 101', 'row by row', []],
  ['SELECT id FROM order_lines WHERE order_id IN (10, 12)', 'row by row', [[100]]],
  ['SELECT id FROM order_lines WHERE 101 = id AND abs(id) > 0', 'row by row', []],
  [
    'SELECT total FROM order_lines l JOIN orders o ON o.id = l.order_id WHERE l.id = 100',
    'row by row',
    [[5]],
  ],
  ['SELECT total FROM order_lines l JOIN orders o ON o.id = l.order_id WHERE l.id = 101', 'row by row', []],
  ['SELECT l.id FROM products p LEFT JOIN order_lines l ON l.id = 101', 'row by row', [[null]]],
  ['SELECT id FROM order_lines WHERE id > 0', 'from a list', [[100]]],
  ['SELECT id FROM order_lines WHERE product_id = 1', 'from a list', [[100]]],
  ['SELECT id FROM order_lines WHERE id = 101 OR product_id = 1', 'from a list', [[100]]],
] as const)('on SQLite, %s finds its rows %s', async ([sql, way, rows]) => {
  const { manager } = await openFirm('sqlite', { access: STORES });
  expect(await ask(manager, sql)).toEqual(rows);
  let printed = '';
  const spy = manager.guard({
    name: 'spy',
    description: 'Notes the SQL.',
    run: async (text) => (printed = text),
  });
  await spy.call({ sql });
  expect([printed.includes('EXISTS'), printed.includes(' IN (SELECT')]).toEqual([
    way === 'row by row',
    way === 'from a list',
  ]);
});

it('never gives one caller the condition that was printed for another', async () => {
  const { gateway, manager } = await openFirm('sqlite', { access: STORES });
  const other = gateway.session({ ...MANAGER, attributes: { store_ids: [2] } });
  const long = gateway.session({
    ...MANAGER,
    attributes: { store_ids: Array.from({ length: 1000 }, (_, n) => n + 2) },
  });
  for (const sql of ['SELECT id FROM order_lines', 'SELECT id FROM order_lines WHERE id IN (100, 101)'])
    for (const [session, id] of [
      [manager, 100],
      [other, 101],
      [long, 101],
      [manager, 100],
    ] as const)
      expect(await ask(session, sql)).toEqual([[id]]);
});

it('takes for a safe date exactly the days of the calendar', () => {
  const two = (n: number) => String(n).padStart(2, '0');
  for (const year of [1900, 2000, 2023, 2024])
    for (let month = 0; month <= 13; month++)
      for (let day = 0; day <= 32; day++) {
        const text = `${year}-${two(month)}-${two(day)}`;
        const exists = new Date(Date.UTC(year, month - 1, day)).toJSON().startsWith(text);
        expect(isSafeConstant(parseExpression(`DATE '${text}'`, 'postgres')), text).toBe(exists);
      }
});
