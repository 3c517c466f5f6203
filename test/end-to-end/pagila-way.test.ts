import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Gateway, openGateway, parseContract } from '../../src/index.js';
import { describeWith } from '../support/needs.js';
import { pagilaNeeds, pagilaOnPostgres, pagilaReader, psql } from '../support/pagila.js';

const BY_STORE = {
  name: 'store',
  description: 'Name a store',
  enforcement: 'block',
  table: 'public.customer',
  blocked_principals: ['ann'],
  query_check: { required_filter_values: { column: 'store_id', values_by_principal: { mike: [1] } } },
};

describeWith(pagilaNeeds, 'finding the way on Pagila, with no join declared', () => {
  let owner: string;
  let gateway: Gateway;

  beforeAll(async () => {
    owner = await pagilaOnPostgres();
    await psql(owner, 'CREATE EXTENSION unaccent');
    const source = { type: 'yaml', inline: { relationships: [] } };
    const semantic = { source, allowed_tables: [{ schema: 'public', tables: ['*'] }], rules: [BY_STORE] };
    const contract = parseContract({ name: 'pagila', semantic });
    gateway = await openGateway({ contract, db: await pagilaReader(owner), docket: 'memory:' });
  });
  afterAll(() => gateway?.close());

  const call = (tool: string, input: object, principal = 'ann') =>
    gateway.session({ principal }).call(tool, input);
  const json = async (tool: string, input: object) => JSON.parse((await call(tool, input)).text);

  async function way(table: string, target_table: string) {
    const reply = await json('lookup_relationships', { table, target_table });
    const joins = reply.join_path.map(({ from }: { from: string }) => from.replace('public.', ''));
    return { ...reply, joins };
  }

  it('goes through the tables that link two others, and says that rows repeat', async () => {
    expect(await way('customer', 'film')).toMatchObject({
      joins: ['rental.customer_id', 'rental.inventory_id', 'inventory.film_id'],
      repeats_rows: true,
      alternatives: [{ through: ['public.payment', 'public.rental', 'public.inventory'] }],
    });
    expect(await way('public.rental', 'public.category')).toMatchObject({
      joins: [
        'rental.inventory_id',
        'inventory.film_id',
        'film_category.film_id',
        'film_category.category_id',
      ],
      hops: 4,
      note: expect.stringContaining(
        'repeats each row of public.rental for each matching row of public.film_category',
      ),
    });
  });

  it("names the other ways, over keys that only the table's partitions declare", async () => {
    const { joins, alternatives, repeats_rows } = await way('payment', 'store');
    expect(joins).toEqual(['payment.customer_id', 'customer.store_id']);
    expect(repeats_rows).toBeUndefined();
    expect(alternatives.slice(0, 2)).toMatchObject([
      {
        on: [
          'public.payment.staff_id = public.staff.staff_id',
          'public.staff.store_id = public.store.store_id',
        ],
      },
      { through: ['public.rental', 'public.inventory'] },
    ]);
    expect((await json('describe_table', { table: 'public.payment' })).foreign_keys).toHaveLength(3);
    expect((await call('lookup_relationships', { table: 'customer' })).text).not.toContain('payment_p');
  });

  it('warns of a fan-out from keys alone', async () => {
    const revenue = `SELECT SUM(p.amount) FROM payment p JOIN rental r USING (rental_id)
      JOIN inventory i ON i.inventory_id = r.inventory_id AND i.store_id = 1`;
    const right = await call('run_query', { sql: revenue });
    expect(right.data?.rows).toEqual((await psql(owner, revenue)).slice(1));
    expect(right.data?.warnings).toBeUndefined();
    const inflated = await call('run_query', {
      sql: `${revenue} JOIN film_category c ON i.film_id = c.film_id`,
    });
    expect(Number(inflated.data?.rows)).toBeGreaterThan(2 * Number(right.data?.rows));
    expect(inflated.data).toMatchObject({
      warnings: [expect.stringMatching(/film_category.*query_metrics.*\[fan-out/)],
    });
  });

  it.each([
    ['amount', ['payment']],
    ['rentals', ['rental', 'film', 'payment']],
  ])('finds the tables for "%s", and no partition', async (search, expected) => {
    const { tables } = await json('list_tables', { search });
    expect(tables.map(({ table }: { table: string }) => table)).toEqual(expected);
  });

  it('describes a table by its full name, with its labels and keys', async () => {
    const { columns, foreign_keys } = await json('describe_table', { table: 'public.film' });
    expect(columns).toContainEqual(expect.objectContaining({ values: ['G', 'PG', 'PG-13', 'R', 'NC-17'] }));
    expect(foreign_keys).toContainEqual({
      columns: ['language_id'],
      references: 'public.language',
      referenced_columns: ['language_id'],
    });
  });

  it.each([
    "SELECT COUNT(*) FROM film WHERE rating = 'PG-13'::mpaa_rating",
    'SELECT COUNT(*) FROM film WHERE release_year >= CAST(2006 AS year) AND 1::public."bıgınt" = 1',
    "SELECT COUNT(*) FROM category WHERE unaccent(name) = unaccent('Comédy')",
    'SELECT COUNT(*) FROM payment_p2022_03',
    `SELECT SUM(place) FROM (SELECT store_id, rank() OVER (PARTITION BY store_id ORDER BY last_name) AS place
     FROM customer) ranked WHERE store_id = 1`,
  ])('answers %s as psql does', async (sql) => {
    const [, [expected] = []] = await psql(owner, sql);
    const { text, data } = await call('run_query', { sql }, sql.includes('customer') ? 'mike' : 'ann');
    expect(String(data?.rows), text).toBe(expected);
    expect(Number(expected)).toBeGreaterThan(0);
  });
});
