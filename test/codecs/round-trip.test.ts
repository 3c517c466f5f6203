import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { openTable } from './open-table.js';
import { COLUMNS, exactly, PREAMBLE } from './stored-values.js';

const ROWS = 20;

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `what a read gives on ${engine}`, () => {
    it('is taken back unchanged by a create, a correction, an update and an undo', {
      timeout: 300_000,
    }, async () => {
      const columns = COLUMNS[engine].map(([type, awkward, random], index) => ({
        name: `c${index}`,
        type,
        literals: [...awkward, 'NULL', ...fc.sample(random, { seed: index + 1, numRuns: ROWS })],
      }));
      const names = columns.map(({ name }) => name);
      const ids = Array.from({ length: ROWS }, (_, id) => id);
      const { rows, write, undo } = await openTable(
        engine,
        `${PREAMBLE[engine]}
         CREATE TABLE every (id INTEGER PRIMARY KEY, ${columns.map(({ name, type }) => `${name} ${type}`)});
         INSERT INTO every VALUES ${ids.map((id) => `(${id}, ${columns.map(({ literals }) => literals[id])})`)};`,
        names,
      );
      const shown = columns.map(({ name, type }) => `${exactly(engine, name, type)} AS ${name}`);
      async function held(id: number) {
        const [row] = await rows(`SELECT ${shown} FROM every WHERE id = ${id}`);
        return columns.map(({ type }, index) => `${type}: ${row[index]}`);
      }
      const nulls = Object.fromEntries(names.map((name) => [name, null]));

      for (const id of ids) {
        const original = await held(id);
        const [read] = await rows(`SELECT ${names} FROM every WHERE id = ${id}`);
        const values = Object.fromEntries(names.map((name, index) => [name, read[index]]));

        await write('add', { values: { ...values, id: id + 100 } });
        expect(await held(id + 100)).toEqual(original);
        // A reviewer's date before the year 1000 is taken for a slip, so the agent proposes those.
        const isEarly = ([, value]: [string, unknown]) => /^0\d{3}-\d\d-/.test(String(value));
        const early = Object.fromEntries(Object.entries(values).filter(isEarly));
        const corrections = Object.fromEntries(Object.entries(values).filter((pair) => !isEarly(pair)));
        await write('add', { values: { ...nulls, ...early, id: id + 200 } }, corrections);
        expect(await held(id + 200)).toEqual(original);
        await write('change', { key: { id }, values });
        expect(await held(id)).toEqual(original);
        await undo(await write('change', { key: { id }, values: nulls }));
        expect(await held(id)).toEqual(original);
      }
    });

    it('is JSON text for a document, which may be edited; other text is refused', async () => {
      const type = engine === 'postgres' ? 'JSONB' : 'JSON';
      const { rows, write, call } = await openTable(
        engine,
        `CREATE TABLE every (id INTEGER PRIMARY KEY, doc ${type}); INSERT INTO every VALUES (1, '{"size": 1}')`,
        ['doc'],
      );
      const read = async () => (await rows('SELECT doc FROM every'))[0][0];
      await write('change', { key: { id: 1 }, values: { doc: (await read()).replace('1', '2') } });
      expect(await read()).toBe('{"size": 2}');

      for (const doc of ['hello', '{"size": 3', '']) {
        const { refusal, text } = await call('change', { key: { id: 1 }, values: { doc } });
        expect(refusal?.code).toBe('invalid-value');
        expect(text).toContain('a JSON string with its quotes');
      }
    });
  });

for (const [engine, type, spelt] of [
  ['postgres', 'NUMERIC', '1.50'],
  ['sqlite', 'DATETIME', '2025-03-01T00:30:00.000'],
] as const)
  describeWith(NEEDS[engine], `a ${type} on ${engine}`, () => {
    it('keeps its spelling when it is written back beside a change', async () => {
      const { rows, write } = await openTable(
        engine,
        `CREATE TABLE every (id INTEGER PRIMARY KEY, kept ${type}, n INTEGER); INSERT INTO every VALUES (1, '${spelt}', 1)`,
        ['kept', 'n'],
      );
      await write('change', { key: { id: 1 }, values: { kept: spelt, n: 2 } });
      expect(await rows('SELECT kept, n FROM every')).toEqual([[spelt, 2]]);
    });
  });
