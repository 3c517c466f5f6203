// A shop on PostgreSQL, with foreign keys, change sets and a procedure.
import { readFileSync } from 'node:fs';
import { onPostgres } from '../../support/databases.js';
import { freshPostgres } from '../../support/servers.js';
import { fixture, serveShop } from './shop.js';

export const tidying = (first: number, last: number) => ({
  from_query: `SELECT id, '+351' || replace(phone, ' ', '') AS phone\nFROM customers WHERE id BETWEEN ${first} AND ${last} ORDER BY id`,
  reason: 'The courier needs every number with its country code and no spaces.',
});

export const ORDER = {
  steps: {
    order: { values: { customer_id: 3 } },
    lines: { rows: [{ values: { product_id: 1, quantity: 2 } }, { values: { product_id: 3, quantity: 1 } }] },
    stock: {
      rows: [
        { key: { id: 1 }, values: { stock: { add: -2 } } },
        { key: { id: 3 }, values: { stock: { add: -1 } } },
      ],
    },
  },
  reason: 'Carla ordered two sets of cups and a trivet by phone.',
  request_id: 'call-1',
};

/** Order 104 is Ana's, and 105 is Bruno's. */
export const movingAna = (order: 104 | 105) => ({
  key: { id: 1 },
  values:
    order === 104
      ? { street: 'Rua do Souto 7', city: 'Braga' }
      : { street: 'Rua do Castelo 31', city: 'Faro' },
  evidence: [`SELECT ship_street AS street, ship_city AS city FROM orders WHERE id = ${order}`],
  reason: 'Ana wrote that she has moved. Her latest order went to the new address.',
});

export function serveStore() {
  let url = '';
  const openStore = serveShop(async () => {
    url = await freshPostgres();
    await onPostgres(url, readFileSync(fixture('store.sql'), 'utf8'));
    return ['--contract', fixture('store.yml'), '--db', url];
  });
  return { openStore, behindItsBack: (sql: string) => onPostgres(url, sql) };
}
