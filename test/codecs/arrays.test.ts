import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { openTable } from './open-table.js';
import { ARRAYS, PREAMBLE } from './stored-values.js';

const ROWS = 6;

for (const engine of ['postgres', 'duckdb'] as const)
  describeWith(NEEDS[engine], `an array on ${engine}`, () => {
    it('is taken back as a read gave it by a create, a correction and an undo', async () => {
      const columns = (ARRAYS[engine] as [string, string[], fc.Arbitrary<string>][]).map(
        ([type, awkward, random], index) => ({
          name: `c${index}`,
          type,
          literals: [...awkward, ...fc.sample(random, { seed: index + 1, numRuns: ROWS })],
        }),
      );
      const names = columns.map(({ name }) => name);
      const ids = Array.from({ length: ROWS }, (_, id) => id);
      const { rows, write, undo } = await openTable(
        engine,
        `${PREAMBLE[engine]}
         CREATE TABLE every (id INTEGER PRIMARY KEY, ${columns.map(({ name, type }) => `${name} ${type}`)});
         INSERT INTO every VALUES ${ids.map((id) => `(${id}, ${columns.map(({ literals }) => literals[id])})`)};`,
        names,
      );
      async function held(id: number) {
        const [row] = await rows(
          `SELECT ${names.map((name) => `CAST(${name} AS text) AS ${name}`)} FROM every WHERE id = ${id}`,
        );
        return columns.map(({ type }, index) => `${type}: ${row[index]}`);
      }
      const each = (value: (index: number) => unknown) =>
        Object.fromEntries(names.map((name, index) => [name, value(index)]));
      const nulls = each(() => null);

      for (const id of ids) {
        const original = await held(id);
        const [read] = await rows(`SELECT ${names} FROM every WHERE id = ${id}`);
        await write('add', { values: { ...each((index) => read[index]), id: id + 100 } });
        expect(await held(id + 100)).toEqual(original);
        const typed = each((index) => JSON.stringify(read[index])) as Record<string, string>;
        await write('add', { values: { ...nulls, id: id + 200 } }, typed);
        expect(await held(id + 200)).toEqual(original);
        await undo(await write('change', { key: { id }, values: nulls }));
        expect(await held(id)).toEqual(original);
      }
    });

    it('is refused with the item that does not fit', async () => {
      const { call } = await openTable(
        engine,
        'CREATE TABLE every (id INTEGER PRIMARY KEY, sizes SMALLINT[])',
        ['sizes'],
      );
      const refusalOf = async (sizes: unknown) => (await call('add', { values: { id: 1, sizes } })).text;
      expect(await refusalOf([1, 70000])).toContain(
        'has an item (number 2) that must be from -32768 to 32767',
      );
      expect(await refusalOf([[1], [2, 3]])).toMatch(/inner lists of one length|must be a number/);
    });
  });

describeWith(NEEDS.postgres, 'an array that is not counted from 1', () => {
  it('is restored with its bounds', async () => {
    const { rows, write, undo } = await openTable(
      'postgres',
      `CREATE TABLE every (id INTEGER PRIMARY KEY, tags TEXT[]); INSERT INTO every VALUES (1, '[0:1]={a,b}')`,
      ['tags'],
    );
    await undo(await write('change', { key: { id: 1 }, values: { tags: ['c'] } }));
    expect(await rows('SELECT CAST(tags AS text) FROM every')).toEqual([['[0:1]={a,b}']]);
  });
});
