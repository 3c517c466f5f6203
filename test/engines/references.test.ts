import { expect, it } from 'vitest';
import type { Engine } from '../../src/engines/engine.js';
import { describeEngine } from './subjects.js';

async function referencesIn(engine: Engine, name: string) {
  const { tables, searchPath } = await engine.catalog();
  const table = tables.find((each) => each.name === name && each.schema === searchPath[0]);
  return {
    keys: table?.foreignKeys.map(({ columns, references }) => `${columns} → ${references.name}`),
    indirect: table?.indirectReferences?.map((each) => each.name),
    unknown: table?.hasUnknownReferences,
  };
}

const CHAIN = `
  CREATE TABLE customers (id int PRIMARY KEY);
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int, FOREIGN KEY (customer_id) REFERENCES customers (id));
  CREATE TABLE items (id int PRIMARY KEY, order_id int, FOREIGN KEY (order_id) REFERENCES orders (id));`;

const FAMILIES = `${CHAIN}
  CREATE TABLE payments (id int PRIMARY KEY, customer_id int) PARTITION BY RANGE (id);
  CREATE TABLE early PARTITION OF payments FOR VALUES FROM (0) TO (10);
  CREATE TABLE late PARTITION OF payments DEFAULT PARTITION BY RANGE (id);
  CREATE TABLE latest PARTITION OF late DEFAULT;
  ALTER TABLE early ADD FOREIGN KEY (customer_id) REFERENCES customers;
  ALTER TABLE latest ADD FOREIGN KEY (customer_id) REFERENCES customers ON DELETE CASCADE;
  CREATE TABLE refunds (payment_id int REFERENCES early);
  CREATE TABLE receipts (payment_id int REFERENCES payments);
  CREATE TABLE notes (body text);
  CREATE TABLE order_notes (order_id int REFERENCES orders) INHERITS (notes);`;

describeEngine('postgres', FAMILIES, (shop) => {
  it(`gives a table its partitions' keys, once each`, async () => {
    expect((await shop.table('payments'))?.foreignKeys).toMatchObject([
      { columns: ['customer_id'], references: { name: 'customers' }, cascadesOnDelete: true },
    ]);
    expect((await shop.table('early'))?.foreignKeys).toMatchObject([{ cascadesOnDelete: false }]);
  });

  it('leads a key to a partition on to its table', async () => {
    expect(await referencesIn(shop.engine, 'refunds')).toEqual({
      keys: ['payment_id → payments', 'payment_id → early'],
    });
  });

  it('knows the keys of partitions that the role cannot see', async () => {
    const engine = await shop.engineWith('SELECT ON customers, payments, refunds, receipts');
    expect(await referencesIn(engine, 'payments')).toEqual({ keys: ['customer_id → customers'] });
    for (const table of ['refunds', 'receipts'])
      expect((await referencesIn(engine, table)).keys).toEqual(['payment_id → payments']);
  });

  it(`follows references through unseen tables, ungranted columns and an heir's own columns`, async () => {
    const engine = await shop.engineWith('SELECT ON customers', 'SELECT (id) ON items');
    expect(await referencesIn(engine, 'items')).toEqual({
      keys: ['order_id → orders'],
      indirect: ['customers'],
    });
    expect(await referencesIn(shop.engine, 'notes')).toEqual({ keys: [], indirect: ['orders'] });
  });
});

describeEngine('mysql', CHAIN, (shop) => {
  it('shows keys to a user who can only select', async () => {
    for (const grants of [['SELECT ON *'], ['SELECT ON orders', 'SELECT, UPDATE (id) ON items']])
      expect(await referencesIn(await shop.engineWith(...grants), 'items')).toEqual({
        keys: ['order_id → orders'],
      });
  });

  it('says where the server hides keys', async () => {
    const engine = await shop.engineWith('SELECT ON orders', 'SELECT (id) ON items');
    expect(await referencesIn(engine, 'items')).toEqual({ keys: [], unknown: true });
    expect(await referencesIn(engine, 'orders')).toEqual({
      keys: ['customer_id → customers'],
      unknown: true,
    });
  });
});
