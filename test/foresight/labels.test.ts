import { expect, it } from 'vitest';
import { digestContract } from '../../src/contract/digest.js';
import { parseContract } from '../../src/index.js';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { changed, many, openFirm, readable } from './open-firm.js';

const TABLES = `
  CREATE TABLE stores (id INTEGER PRIMARY KEY, token VARCHAR(9) UNIQUE, code VARCHAR(9) UNIQUE);
  CREATE TABLE customers (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, city TEXT, store_id INTEGER, last_order INTEGER,
    FOREIGN KEY (store_id) REFERENCES stores (id));
  CREATE TABLE orders (id INTEGER PRIMARY KEY, title TEXT, city TEXT, customer_id INTEGER, FOREIGN KEY (customer_id) REFERENCES customers (id));
  CREATE TABLE parcels (id INTEGER PRIMARY KEY, city TEXT, order_id INTEGER, FOREIGN KEY (order_id) REFERENCES orders (id));
  INSERT INTO stores VALUES (1, 'secret1', 'North'), (2, 'secret2', 'South');
  INSERT INTO customers VALUES (1, 'Ana', 'Silva', 'Porto', 1, NULL), (2, 'Bo', 'Chen', 'Faro', 1, NULL);
  INSERT INTO orders VALUES (7, 'Lamp', 'Braga', 1), (8, 'Desk', 'Braga', 2), (9, 'Rug', 'Evora', 2), (10, 'Mat', 'Tomar', NULL);
  INSERT INTO parcels VALUES (1, 'Viseu', 7), (2, 'Sines', 8);`;

const one = (name: string, fields: object, more: object = {}) => ({
  name,
  ...many('update', 'customers', fields, { max_rows: 1, ...more }),
});

const CONTRACT = {
  semantic: readable('stores', 'customers', 'orders', 'parcels'),
  writes: [
    one('move', { city: {}, store_id: {} }),
    one('prove', { city: { require_evidence: true } }),
    one(
      'copy',
      { last_order: {}, city: { source: { column: 'S.orders.city', match: { id: 'last_order' } } } },
      { standing_orders: [{ id: 'auto', version: 1, when: { id: [1, 2] }, max_per_day: 9 }] },
    ),
    { name: 'move_all', ...many('update', 'customers', ['store_id', 'city']) },
    {
      name: 'add',
      ...many('create', 'customers', ['id', 'first_name', 'store_id', 'city'], { max_rows: 1 }),
    },
  ],
};

const citing = (city: string, sql: string) => ({
  key: { id: 1 },
  values: { city },
  evidence: [sql],
  request_id: sql,
});

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `labels on ${engine}`, () => {
    it('name the row and the rows that it refers to, for the reviewer alone', async () => {
      const { file, call } = await openFirm(engine, TABLES, CONTRACT);
      const { view, answer } = await file('move', { key: { id: 1 }, values: { store_id: 2, city: 'Faro' } });
      expect(view.label).toBe('Ana Silva');
      expect(view.fields.map(({ name, beforeLabel, afterLabel }) => [name, beforeLabel, afterLabel])).toEqual(
        [
          ['city', null, null],
          ['store_id', 'North', 'South'],
        ],
      );
      const status = await call('get_write_status', { entryId: view.entryId });
      expect(JSON.stringify([answer, status])).not.toMatch(/Ana|North|South/);

      const rows = await (
        await file('move_all', changed({ id: 2, store_id: 2 }, { id: 1, store_id: null }))
      ).rows();
      expect(rows.map(({ label, labels }) => [label, labels])).toEqual([
        ['Bo Chen', { store_id: { before: 'North', after: 'South' } }],
        ['Ana Silva', { store_id: { before: 'North', after: null } }],
      ]);
      const created = await file('add', { values: { id: 3, first_name: 'Boss', store_id: 1 } });
      expect(created.view.label).toBeNull();
      expect(created.view.fields.find(({ name }) => name === 'store_id')?.afterLabel).toBe('North');
    });

    it('name a row that has no name by the rows that it refers to', async () => {
      const { file } = await openFirm(
        engine,
        `${TABLES}
        CREATE TABLE deliveries (id INTEGER PRIMARY KEY, parcel_id INTEGER, customer_id INTEGER,
          FOREIGN KEY (parcel_id) REFERENCES parcels (id), FOREIGN KEY (customer_id) REFERENCES customers (id));
        INSERT INTO deliveries VALUES (5, 1, 1), (6, NULL, NULL);`,
        {
          semantic: readable('customers', 'orders', 'parcels', 'deliveries'),
          writes: [{ name: 'swap', ...many('update', 'deliveries', ['parcel_id']) }],
        },
      );
      const rows = await (
        await file('swap', changed({ id: 5, parcel_id: 2 }, { id: 6, parcel_id: 1 }))
      ).rows();
      expect(rows.map(({ label, labels }) => [label, labels.parcel_id])).toEqual([
        ['delivery of Lamp · Ana Silva', { before: 'parcel of Lamp', after: 'parcel of Desk' }],
        [null, { before: null, after: 'parcel of Lamp' }],
      ]);
    });

    it("say whose a cited row is, and another's vouches for nothing", async () => {
      const { file, call } = await openFirm(engine, TABLES, CONTRACT);
      const own = await file('prove', citing('Braga', 'SELECT city FROM orders WHERE id = 7'));
      expect(own.view.alerts).toEqual([]);
      expect(own.view.citations[0]?.rows).toEqual([
        {
          table: 'orders',
          key: { id: 7 },
          label: 'Lamp',
          owners: [{ table: 'customers', key: { id: 1 }, label: 'Ana Silva' }],
          isAnothers: false,
        },
      ]);
      for (const [city, sql] of [
        ['Viseu', 'SELECT city FROM parcels WHERE id = 1'],
        ['Tomar', 'SELECT city FROM orders WHERE id = 10'],
        ['Braga', 'SELECT DISTINCT city FROM orders WHERE id < 9'],
      ] as const)
        expect((await file('prove', citing(city, sql))).view.alerts, sql).toEqual([]);

      for (const [city, sql] of [
        ['Braga', 'SELECT city FROM orders WHERE id = 8'],
        ['Braga', 'WITH o AS (SELECT * FROM orders) SELECT * FROM (SELECT city FROM o WHERE id = 8) x'],
        ['Braga', 'SELECT b.city FROM orders a JOIN orders b ON b.id = 8 WHERE a.id = 7'],
        ['Evora', 'SELECT city FROM orders WHERE id = 9 GROUP BY city'],
        ['Sines', 'SELECT city FROM parcels WHERE id = 2'],
        ['Faro', 'SELECT city FROM customers WHERE id = 2'],
      ] as const) {
        const { view, answer } = await file('move', citing(city, sql));
        expect(view.alerts, sql).toEqual([expect.stringMatching(/^city .*Bo Chen .*Ana Silva/)]);
        expect(view.fields[0]?.vouchedFor).toBe(false);
        expect(answer.text).toContain('proves nothing about city');
        expect(JSON.stringify(answer)).not.toMatch(/Chen|Silva/);
        expect((await call('prove', citing(city, sql))).refusal.code).toBe('evidence-required');
      }

      const from_query = 'SELECT c.id, o.city FROM customers c JOIN orders o ON o.id = 9 ORDER BY c.id';
      const copied = await file('move_all', { from_query });
      expect(copied.view.alerts).toEqual([
        expect.stringMatching(/^Row 1: city .* does not belong to Ana Silva/),
      ]);
      expect((await copied.rows()).map(({ cells }) => cells.city?.grade)).toEqual(['query', 'cited']);

      // Nor does a Standing Order count a value that was looked up there.
      const theirs = await file('copy', { key: { id: 1 }, values: { last_order: 9 } });
      expect(theirs.view).toMatchObject({ status: 'pending', alerts: [expect.stringContaining('Bo Chen')] });
      expect(theirs.view.fields.find(({ name }) => name === 'city')?.vouchedFor).toBe(false);
      expect((await file('copy', { key: { id: 1 }, values: { last_order: 7 } })).view.status).toBe(
        'approved',
      );
    });
  });

const MASKED = {
  ...CONTRACT,
  access: { masks: [{ column: 'S.customers.last_name', mask: 'nullify' }] },
};

it('uses a masked column only where the contract names it', async () => {
  const labelOf = async (contract: object) =>
    (
      await (
        await openFirm('sqlite', TABLES, contract)
      ).file('move', { key: { id: 1 }, values: { city: 'Faro' } })
    ).view.label;
  expect(await labelOf(MASKED)).toBe('Ana');
  expect(await labelOf({ ...MASKED, labels: { 'S.Customers': ['LAST_NAME', 'id'] } })).toBe('Silva 1');
  expect(await labelOf({ ...CONTRACT, labels: { 'S.customers': [] } })).toBeNull();
  await expect(labelOf({ ...CONTRACT, labels: { 'S.customers': ['frist_name'] } })).rejects.toThrow(
    /labels: .*frist_name.*first_name/,
  );
});

it('are in the digest only when given', async () => {
  const digestOf = (more: object) => digestContract(parseContract({ name: 'a', semantic: {}, ...more }));
  expect(await digestOf({ labels: null })).toBe(await digestOf({}));
  expect(await digestOf({ labels: { 'main.t': ['name'] } })).not.toBe(await digestOf({}));
  expect(() => digestOf({ labels: { t: ['name'] } })).toThrow('is not a full name');
});
