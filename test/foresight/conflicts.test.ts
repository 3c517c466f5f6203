import { expect, it } from 'vitest';
import { ENGINES, type EngineName, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { added, changed, dropped, many, openFirm, readable } from './open-firm.js';

const GENERATED: Record<EngineName, string> = {
  postgres: 'SERIAL',
  mysql: 'INTEGER AUTO_INCREMENT',
  sqlite: 'INTEGER',
  duckdb: "INTEGER DEFAULT nextval('ids')",
};

const tables = (engine: EngineName) => `
  ${engine === 'duckdb' ? 'CREATE SEQUENCE ids START 100;' : ''}
  CREATE TABLE person (id INTEGER PRIMARY KEY, org VARCHAR(9), email VARCHAR(40) UNIQUE, pay INTEGER, bonus INTEGER,
    CHECK (bonus <= pay));
  CREATE TABLE product (id INTEGER PRIMARY KEY, code VARCHAR(9) UNIQUE, stock INTEGER CHECK (stock >= 0));
  CREATE TABLE sale (id ${GENERATED[engine]} PRIMARY KEY, person_id INTEGER, FOREIGN KEY (person_id) REFERENCES person (id));
  CREATE TABLE line (id ${GENERATED[engine]} PRIMARY KEY, sale_id INTEGER, product_id INTEGER, UNIQUE (sale_id, product_id),
    FOREIGN KEY (sale_id) REFERENCES sale (id), FOREIGN KEY (product_id) REFERENCES product (id));
  CREATE TABLE payroll (id INTEGER PRIMARY KEY, person_id INTEGER, FOREIGN KEY (person_id) REFERENCES person (id));
  INSERT INTO person VALUES (1, 'a', 'ana@x', 10, 0), (2, 'b', 'bo@x', 10, 0), (3, 'a', 'cy@x', 10, 0), (4, 'a', NULL, 10, 0);
  INSERT INTO product VALUES (1, 'pen', 5), (2, 'ink', 5), (3, 'pad', 5), (4, 'cap', 5);
  INSERT INTO sale VALUES (50, 1);
  INSERT INTO line VALUES (50, 50, 1);
  INSERT INTO payroll VALUES (1, 3);`;

const PERSON = ['org', 'email', 'pay', 'bonus'];
const step = (name: string, declared: object) => ({ name, ...declared });

const WRITES = [
  step('add_people', many('create', 'person', ['id', ...PERSON])),
  step('set_people', many('update', 'person', PERSON)),
  step('drop_people', many('delete', 'person')),
  step('add_sales', many('create', 'sale', ['person_id'])),
  step('set_products', many('update', 'product', ['code'])),
  step('drop_products', many('delete', 'product')),
  {
    name: 'sell',
    steps: [
      step('new', many('create', 'product', ['id', 'code', 'stock'], { optional: true })),
      step('gone', many('delete', 'product', [], { optional: true })),
      step('sale', many('create', 'sale', ['person_id'], { max_rows: 1 })),
      step('lines', many('create', 'line', { sale_id: { from: 'sale.id' }, product_id: {} })),
      step('stock', many('update', 'product', { stock: { relative: true } }, { optional: true })),
      step('last', many('delete', 'product', [], { optional: true })),
    ],
  },
  {
    name: 'replace',
    steps: [
      step('lines', many('delete', 'line', [], { optional: true })),
      step('old', many('delete', 'product')),
      step('new', many('create', 'product', ['id', 'code'], { optional: true })),
    ],
  },
];

const OPEN = { semantic: readable('person', 'product', 'sale', 'line'), writes: WRITES };

const RULED = {
  ...OPEN,
  semantic: {
    ...OPEN.semantic,
    rules: [
      {
        name: 'no_pay',
        description: 'Private.',
        enforcement: 'block',
        table: 'S.person',
        query_check: { blocked_columns: ['pay'] },
      },
    ],
  },
  access: { rows: [{ table: 'S.person', where: "org = 'a'" }], shared: ['S.product', 'S.sale', 'S.line'] },
};

const sale = { values: { person_id: 1 } };

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `what cannot run on ${engine}`, () => {
    it('is refused for every bad row at once, and what can run is not', async () => {
      const { faultsOf, runs, call } = await openFirm(engine, tables(engine), OPEN);
      const people = added(
        { id: 1 },
        { id: 11, email: 'bo@x' },
        { id: 12, email: 'new@x' },
        { id: 13, email: 'new@x' },
        { id: 14, pay: 1, bonus: 2 },
        { id: 15, bonus: 2 },
        { id: 16 },
      );
      expect(await faultsOf('add_people', people)).toEqual([
        '1 id duplicate-key',
        '2 email duplicate-key',
        '4 email duplicate-key',
        '5 bonus check-failed',
      ]);
      expect((await call('add_people', people)).text).toContain('Row 3 also has this email');
      expect(
        await faultsOf(
          'set_people',
          changed(
            { id: 1, bonus: 11 },
            { id: 2, bonus: 11, pay: 20 },
            { id: 3, pay: -1 },
            { id: 4, email: 'ana@x' },
          ),
        ),
      ).toEqual(['1 bonus check-failed', '3 pay check-failed', '4 email duplicate-key']);
      expect(
        await faultsOf('add_sales', added({ person_id: 1 }, { person_id: 9 }, { person_id: null })),
      ).toEqual(['2 person_id reference-not-found']);
      expect(await faultsOf('drop_products', dropped(2, 1))).toEqual(['2 still-referenced']);
      const swap = changed({ id: 2, code: 'pad' }, { id: 3, code: 'ink' });
      if (engine !== 'duckdb')
        expect(await faultsOf('set_products', swap)).toEqual([
          '1 code duplicate-key',
          '2 code duplicate-key',
        ]);

      await runs('add_people', added({ id: 15, bonus: 2 }, { id: 16 }));
      await runs('set_people', changed({ id: 2, email: 'bo@x', pay: 20, bonus: 11 }, { id: 15, pay: 2 }));
    });

    it('minds what earlier steps create, change and delete', async () => {
      const { faultsOf, runs } = await openFirm(engine, tables(engine), OPEN);
      const steps = {
        new: added({ id: 7, code: 'nib', stock: 1 }),
        gone: dropped(4),
        sale,
        lines: added(
          { product_id: 7 },
          { product_id: 4 },
          { product_id: 2 },
          { product_id: 2 },
          { product_id: 3 },
        ),
        stock: changed({ id: 1, stock: { add: -5 } }, { id: 2, stock: { add: -6 } }),
        last: dropped(3),
      };
      expect(await faultsOf('sell', { steps })).toEqual([
        'last 1 still-referenced',
        'lines 2 product_id reference-not-found',
        'lines 4 product_id duplicate-key',
        'stock 2 stock check-failed',
      ]);
      await runs('sell', {
        steps: { new: steps.new, sale, lines: added({ product_id: 7 }, { product_id: 1 }) },
      });
      await runs('replace', { steps: { old: dropped(4), new: added({ id: 8, code: 'cap' }) } });
      // DuckDB itself refuses to delete a row and its parent in one transaction.
      if (engine !== 'duckdb') await runs('replace', { steps: { lines: dropped(50), old: dropped(3) } });
    });

    it('goes on the card alone where it rests on what the agent may not see', async () => {
      const { file, faultsOf } = await openFirm(engine, tables(engine), RULED);
      expect(await faultsOf('set_people', changed({ id: 1, email: 'cy@x' }))).toEqual([
        '1 email duplicate-key',
      ]);
      const wording = ({ text, data }: { text: string; data: { entryId: string } }) =>
        text.replaceAll(data.entryId, '').replace(/\d|\w+_people/g, '');
      const harmless = await file('set_people', changed({ id: 4, email: 'free@x' }));
      for (const [write, input, cause] of [
        ['set_people', changed({ id: 4, email: 'bo@x' }), 'Another row already has this email'],
        ['set_people', changed({ id: 4, bonus: 11 }), 'refuses this bonus'],
        ['drop_people', dropped(3), 'Rows of payroll still refer to it'],
      ] as const) {
        const { answer, view, run } = await file(write, input);
        expect(view.alerts).toEqual([expect.stringContaining(cause)]);
        expect(wording(answer)).toBe(wording(harmless.answer));
        expect((await run()).execution).toBe('failed');
      }
    });

    it('is refused alike whether or not a given value is the hidden one that the row holds', async () => {
      const { file, faultsOf } = await openFirm(engine, tables(engine), RULED);
      for (const pay of [9, 10])
        expect(await faultsOf('set_people', changed({ id: 1, pay, bonus: 11 })), `pay ${pay}`).toEqual([
          '1 bonus check-failed',
        ]);
      const { view } = await file('set_people', changed({ id: 1, pay: 10, bonus: 1 }));
      expect(view.alerts).toEqual([]);
    });

    it('is found among 10,000 rows', async () => {
      const { faultsOf } = await openFirm(engine, tables(engine), { ...OPEN, writes: WRITES.slice(0, 1) });
      const people = Array.from({ length: 10_000 }, (_, index) => ({
        id: index + 10,
        email: `${index % 9999}@x`,
        pay: 9998,
        bonus: index,
      }));
      expect(await faultsOf('add_people', added(...people))).toEqual([
        '10000 bonus check-failed',
        '10000 email duplicate-key',
      ]);
    });
  });
