// A plain update of many rows is compared by the UPDATE itself, which must be as exact as reading the rows is.
import { expect, it } from 'vitest';
import type { WriteEngine } from '../../../src/engines/engine.js';
import { describeMarket } from './market.js';

const RENAME = {
  rows: [3, 1, 2].map((id) => ({
    key: { id },
    values: { name: `"No." ${id}\\`, secret: id === 1 ? null : 'z' },
  })),
};
const STATE = 'SELECT name, secret FROM client ORDER BY id';

const withoutPolicy = (text: string) => text.replace(/^ {2}rules:[\s\S]*?^writes:/m, 'writes:');

describeMarket('a plain update of many rows', (open) => {
  it('reads none of them, and is undone', async () => {
    const statements: string[] = [];
    const wrapWriter = (writer: WriteEngine): WriteEngine => ({
      ...writer,
      transaction: (work) =>
        writer.transaction((real) =>
          work({
            execute(...statement) {
              statements.push(statement[0]);
              return real.execute(...statement);
            },
          }),
        ),
    });
    const market = await open({ edit: withoutPolicy, wrapWriter });
    const before = await market.sql(STATE);
    const entryId = await market.propose('fix_clients', RENAME);
    statements.length = 0;
    expect((await market.approve(entryId)).outcome?.code).toBe('applied');
    expect(statements.filter((sql) => sql.includes('secret'))).toEqual([expect.stringMatching(/^UPDATE/)]);
    expect(await market.sql(STATE)).toEqual([
      ['"No." 1\\', null],
      ['"No." 2\\', 'z'],
      ['"No." 3\\', 'z'],
      ...before.slice(3),
    ]);
    await market.undo(entryId);
    expect(await market.sql(STATE)).toEqual(before);
  });

  it.each([
    ["UPDATE client SET name = 'ANA' WHERE id = 1", 'row-changed', 2],
    ["UPDATE client SET name = 'Aná' WHERE id = 1", 'row-changed', 2],
    ["UPDATE client SET name = 'Bo ' WHERE id = 2", 'row-changed', 3],
    ['UPDATE client SET secret = NULL WHERE id = 2', 'row-changed', 3],
    ["UPDATE client SET secret = '' WHERE id = 3", 'row-changed', 1],
    ['DELETE FROM client WHERE id = 3', 'row-missing', 1],
  ])('changes nothing after %s', async (change, code, row) => {
    const market = await open({ edit: withoutPolicy });
    const entryId = await market.propose('fix_clients', RENAME);
    await market.sql(change);
    const before = await market.sql(STATE);
    expect((await market.approve(entryId)).outcome).toMatchObject({ code, stale: [{ row }] });
    expect(await market.sql(STATE)).toEqual(before);
  });
});
