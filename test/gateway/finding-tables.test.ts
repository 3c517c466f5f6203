import { expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { CARD_RULE, openShop, rule } from './shop.js';

const namesIn = (data: unknown) => (data as { tables: { table: string }[] }).tables.map(({ table }) => table);

it('searches names, columns and comments, forgives plurals, and ranks', async () => {
  const sql = `CREATE TABLE archive (category_id INT, card TEXT); CREATE TABLE category (id INT);
    CREATE TABLE "InvoiceLine" (amount INT); CREATE TABLE category_note (id INT); CREATE TABLE people (ean TEXT);
    CREATE TABLE companies (id INT); CREATE TABLE address (id INT); CREATE TABLE closed (amount INT);
    COMMENT ON TABLE address IS 'Where parcels go, by category'; COMMENT ON COLUMN people.ean IS 'The barcode on a badge';
    COMMENT ON COLUMN archive.card IS 'Visa number'`;
  const tables = ['archive', 'category', 'InvoiceLine', 'category_note', 'people', 'companies', 'address'];
  const { alice } = await openShop({ engine: 'duckdb', sql, tables, rules: [CARD_RULE] });
  const found = async (search: string) => namesIn((await alice.call('list_tables', { search })).data);
  expect(await found('Categories')).toEqual(['category', 'category_note', 'archive', 'address']);
  for (const [search, table] of Object.entries({
    barcodes: 'people',
    person: 'people',
    company: 'companies',
    addresses: 'address',
    parcel: 'address',
    'invoice lines': 'InvoiceLine',
    invoice_line: 'InvoiceLine',
    'main.comp': 'companies',
  }))
    expect(await found(search), search).toEqual([table]);
  expect((await alice.call('list_tables', { search: 'amount' })).data?.tables).toEqual([
    { schema: 'main', table: 'InvoiceLine', matching_columns: ['amount'] },
  ]);
  for (const search of ['card', 'visa', '%', '(']) expect(await found(search), search).toEqual([]);
});

describeWith(NEEDS.postgres, 'partitions', () => {
  const sql = `CREATE TABLE events (day int PRIMARY KEY) PARTITION BY LIST (day); CREATE TABLE users (day int REFERENCES events);
    CREATE TABLE users_abroad (country text) INHERITS (users);
    DO $$ BEGIN FOR n IN 1..600 LOOP EXECUTE format('CREATE TABLE events_%s PARTITION OF events FOR VALUES IN (%s)', n, n); END LOOP; END $$;
    INSERT INTO events VALUES (7)`;

  it('are not listed, and can still be read by name', async () => {
    const { alice } = await openShop({ engine: 'postgres', sql, tables: ['*'] });
    expect(namesIn((await alice.call('list_tables')).data)).toEqual(['events', 'users', 'users_abroad']);
    expect(alice.prompt).toContain('- public.events\n- public.users\n');
    expect((await alice.call('describe_table', { table: 'users' })).data?.foreign_keys).toEqual([
      { columns: ['day'], references: 'public.events', referenced_columns: ['day'] },
    ]);
    expect((await alice.call('run_query', { sql: 'SELECT day FROM events_7' })).data?.rows).toEqual([[7]]);
  });

  it('are listed where their table may not be read', async () => {
    const few = sql.replace('1..600', '7..8');
    const { alice } = await openShop({ engine: 'postgres', sql: few, tables: ['events_7'] });
    expect(namesIn((await alice.call('list_tables')).data)).toEqual(['events_7']);
  });
});

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `describe_table on ${engine}`, () => {
    it('takes a name in any form, and gives labels and the keys that the caller may follow', async () => {
      const size = { postgres: 'size', sqlite: 'TEXT' }[engine as string] ?? "ENUM ('S', 'it''s')";
      const sql = `${engine === 'postgres' ? "CREATE TYPE size AS ENUM ('S', 'it''s');" : ''}
        CREATE TABLE plans (id INTEGER PRIMARY KEY); CREATE TABLE vault (id INTEGER PRIMARY KEY);
        CREATE TABLE orders (size ${size}, plan INTEGER, card INTEGER, box INTEGER, FOREIGN KEY (plan) REFERENCES plans (id),
          FOREIGN KEY (card) REFERENCES plans (id), FOREIGN KEY (box) REFERENCES vault (id))`;
      const rules = [rule('cards', { query_check: { blocked_columns: ['card'] } })];
      const { alice, schema } = await openShop({ engine, sql, rules });
      const { data } = await alice.call('describe_table', { schema, table: 'orders' });
      expect(data?.foreign_keys).toEqual([
        { columns: ['plan'], references: `${schema}.plans`, referenced_columns: ['id'] },
      ]);
      if (engine !== 'sqlite')
        expect(data?.columns).toContainEqual(expect.objectContaining({ values: ['S', "it's"] }));
      for (const asked of [
        { table: `${schema}.orders` },
        { table: `"${schema}"."orders"`, schema: '' },
        { table: `${schema}.orders`, schema },
        { table: 'Orders' },
      ])
        expect((await alice.call('describe_table', asked)).data).toEqual(data);
      for (const asked of [{ table: `${schema}.vault` }, { table: 'other.orders', schema }, { table: '' }])
        expect((await alice.call('describe_table', asked)).refusal?.code).toBe('table-not-allowed');
    });
  });
