// The database and contract of the server's tests and benchmark. It imports nothing of the test runner's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onPostgres } from '../support/databases.js';

const TABLES = `
  CREATE TABLE customers (id integer PRIMARY KEY, region text NOT NULL, city text NOT NULL, email text);
  CREATE TABLE notes (customer_id integer NOT NULL, body text NOT NULL, id integer NOT NULL);
  INSERT INTO customers VALUES (1, 'north', 'Porto', 'a@example.com'), (2, 'south', 'Faro', 'b@example.com');`;

const contractFor = (schema: string) => `name: shop
semantic:
  allowed_tables:
    - { schema: ${schema}, tables: [customers, notes] }
  rules:
    - name: no_emails
      description: Personal data.
      enforcement: block
      table: ${schema}.customers
      query_check: { blocked_columns: [email] }
    - name: own_region
      description: The field agent sees one region.
      enforcement: block
      table: ${schema}.customers
      allowed_principals: [field-agent]
      query_check:
        required_filter_values: { column: region, values_by_principal: { field-agent: [north] } }
writes:
  - name: move_customer
    table: ${schema}.customers
    operation: update
    key: [id]
    fields: { city: { required: true } }
    review: { reviewers: [ana, rui], expires_in: 30m }
  - name: add_note
    table: ${schema}.notes
    operation: create
    fields: { customer_id: { required: true }, body: { required: true }, id: { required: true } }
`;

/** On SQLite in `folder`, or in the empty PostgreSQL database at `postgresUrl`. */
export async function makeShop(folder: string, postgresUrl?: string) {
  const contract = join(folder, 'contract.yml');
  writeFileSync(contract, contractFor(postgresUrl ? 'public' : 'main'));
  const file = join(folder, 'shop.sqlite');
  if (postgresUrl) await onPostgres(postgresUrl, TABLES);
  else {
    const database = new DatabaseSync(file);
    database.exec(TABLES);
    database.close();
  }
  const db = postgresUrl ?? `sqlite:${file}`;
  return { contract, db, flags: ['--contract', contract, '--db', db] };
}
