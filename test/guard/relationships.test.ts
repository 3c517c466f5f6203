import { beforeAll, describe, expect, it } from 'vitest';
import type { Guard } from '../../src/guard/guard.js';
import type { Relationship } from '../../src/semantic/model.js';
import { ANONYMOUS } from '../support/caller.js';
import { guardOver } from './support/guards.js';
import { contractOf } from './support/shop.js';

function relationship(from: string, to: string, type: string, filter: string | null = null): Relationship {
  const end = (text: string) => {
    const [table, ...columns] = text.split(' ');
    return { table: `main.${table}`, columns };
  };
  return { from: end(from), to: end(to), type, description: '', required_filter: filter, preferred: false };
}

let guard: Guard;
beforeAll(async () => {
  const setup = `CREATE TABLE customers (id INT, credit INT, referrer INT);
    CREATE TABLE orders (id INT, buyer INT, payer INT, amount INT);
    CREATE TABLE items (order_id INT, line INT, quantity INT);
    CREATE TABLE returns (order_id INT, line INT, state TEXT);
    CREATE TABLE tags (buyer INT, label TEXT)`;
  const relationships = [
    relationship('orders buyer', 'customers id', 'many_to_one'),
    relationship('orders payer', 'customers id', 'many_to_one'),
    relationship('orders id', 'items order_id', 'one_to_many'),
    relationship('returns order_id line', 'items order_id line', 'one_to_one', "state <> 'void'"),
    relationship('orders buyer', 'tags buyer', 'many_to_many'),
    relationship('customers referrer', 'customers id', 'many_to_one'),
  ];
  guard = await guardOver('duckdb', setup, contractOf('main', ['*']), { relationships });
});

const BUYERS = 'orders o JOIN customers c ON c.id = o.buyer';
const ITEMS = 'orders o JOIN items i ON i.order_id = o.id';

it.each([
  ['', `SELECT 1 FROM ${BUYERS}`],
  ['', 'SELECT 1 FROM orders o JOIN customers c ON o.payer = c.id'],
  ['', 'SELECT 1 FROM customers c JOIN items i ON c.id = i.line'],
  ['', 'SELECT 1 FROM customers a JOIN customers b ON a.id = b.referrer'],
  ['', 'SELECT 1 FROM customers a JOIN customers b ON a.credit = b.credit'],
  ['join-key', 'SELECT 1 FROM orders o JOIN customers c ON c.id = o.id'],
  ['join-key', 'SELECT 1 FROM orders, customers WHERE amount = credit'],
  ['join-key', 'SELECT 1 FROM orders JOIN customers USING (id)'],
  [
    'join-key',
    'WITH x AS (SELECT id AS buyer FROM orders) SELECT 1 FROM x JOIN customers c ON c.id = x.buyer',
  ],
  ['join-key', "SELECT 1 FROM returns JOIN items USING (order_id) WHERE state = 'ok'"],
  ['', "SELECT 1 FROM returns JOIN items USING (order_id, line) WHERE state = 'ok'"],
  [
    '',
    "SELECT 1 FROM items i LEFT JOIN returns r ON (r.order_id = i.order_id AND r.line = i.line AND state <> 'void')",
  ],
  ['join-filter', 'SELECT 1 FROM returns JOIN items USING (order_id, line)'],
  ['join-filter', 'SELECT 1 FROM returns JOIN items USING (order_id, line) WHERE state = state'],
  ['fan-out', `SELECT SUM(o.amount) FROM ${ITEMS}`],
  ['fan-out', `SELECT AVG(c.credit) FROM ${BUYERS}`],
  ['fan-out', 'SELECT SUM(amount) FROM orders JOIN tags USING (buyer)'],
  ['fan-out', `SELECT SUM(o.amount) FROM ${BUYERS} JOIN orders other ON other.payer = c.id`],
  ['fan-out', `WITH j AS (SELECT o.amount FROM ${ITEMS}) SELECT SUM(amount) FROM j`],
  ['', `SELECT SUM(o.amount), COUNT(*) FROM ${BUYERS}`],
  ['', `SELECT MAX(o.amount), COUNT(DISTINCT o.id), SUM(i.quantity * o.amount) FROM ${ITEMS}`],
  [
    '',
    'SELECT SUM(amount) FROM orders o JOIN (SELECT order_id FROM items GROUP BY 1) i ON i.order_id = o.id',
  ],
  ['', 'SELECT SUM(amount) FROM orders o WHERE EXISTS (SELECT 1 FROM items i WHERE i.order_id = o.id)'],
  ['', 'SELECT SUM(amount) FROM orders o SEMI JOIN items i ON i.order_id = o.id'],
])('warns of [%s] in %s', (code, sql) => {
  const { allowed, warnings } = guard.check(sql, ANONYMOUS);
  expect(allowed).toBe(true);
  expect(warnings.map((warning) => warning.code).join()).toBe(code);
});

it('names the key that was used and each that is declared', () => {
  expect(
    guard.check('SELECT 1 FROM orders o JOIN customers c ON c.id = o.id', ANONYMOUS).warnings[0]?.message,
  ).toBe(
    'The join of main.orders and main.customers uses orders.id = customers.id, but the declared key is main.orders.buyer = main.customers.id, or main.orders.payer = main.customers.id.',
  );
});

describe('with keys and no declared join', () => {
  let keyed: Guard;
  beforeAll(async () => {
    const setup = `CREATE TABLE film (id INT PRIMARY KEY, cost INT, code TEXT UNIQUE);
      CREATE TABLE copy (id INT PRIMARY KEY, film INT, store INT, price INT);
      CREATE TABLE genre (film INT, name TEXT, PRIMARY KEY (film, name));
      CREATE TABLE offer (film INT, store INT, PRIMARY KEY (film, store));
      CREATE TABLE review (film INT REFERENCES film (id));
      CREATE TABLE note (film INT, code TEXT)`;
    keyed = await guardOver('sqlite', setup, contractOf('main', ['*']));
  });

  it.each([
    ['fan-out', 'SELECT SUM(price) FROM copy c JOIN genre g ON g.film = c.film'],
    ['fan-out', 'SELECT SUM(price) FROM copy JOIN genre USING (film)'],
    ['fan-out', 'SELECT SUM(price) FROM copy c, film f, genre g WHERE f.id = c.film AND g.film = f.id'],
    ['fan-out', 'SELECT SUM(cost) FROM film f JOIN review r ON r.film = f.id'],
    ['fan-out', "SELECT SUM(price) FROM copy JOIN genre USING (film) WHERE name = 'a' OR name = 'b'"],
    ['', "SELECT SUM(price) FROM copy JOIN genre USING (film) WHERE name = 'a'"],
    ['', 'SELECT SUM(price) FROM copy c JOIN film f ON f.id = c.film'],
    ['', 'SELECT SUM(price) FROM copy JOIN offer USING (film, store)'],
    [
      '',
      'SELECT SUM(price) FROM copy c JOIN film f ON f.id = c.film JOIN offer o ON o.film = f.id AND o.store = c.store',
    ],
    ['', 'SELECT SUM(price) FROM copy JOIN (SELECT DISTINCT film FROM genre) g USING (film)'],
    ['', 'SELECT SUM(price) FROM copy JOIN note USING (film)'],
    ['', 'SELECT COUNT(n.film) FROM note n JOIN film f ON f.code = n.code'],
  ])('warns of [%s] in %s', (code, sql) => {
    const { allowed, warnings } = keyed.check(sql, ANONYMOUS);
    expect(allowed).toBe(true);
    expect(warnings.map((warning) => warning.code).join()).toBe(code);
  });
});
