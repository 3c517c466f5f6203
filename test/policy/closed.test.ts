// Closed unless the contract says otherwise.
import { describe, expect, it } from 'vitest';
import { arrange, ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { ask, FIRM, openFirm, STORES } from './firm.js';

const pin = (table: string, column = 'store_id') =>
  `${table && `table: ${table}, `}blocked_principals: [staff], query_check: { required_filter_values: { column: ${column}, values_by_principal: { mia: [1] } } }`;
const block = (table: string, column = 'email') =>
  `${table && `table: ${table}, `}query_check: { blocked_columns: [${column}] }`;
const rows = (entry: string) => `access:\n  rows:\n    - { ${entry} }`;

describe('a line that does not bind stops the gateway, with its place and the nearest name', () => {
  it.each([
    [{ rules: [pin('', 'storeid')] }, /firm\.yml:5: .*storeid.*"store_id"/],
    [{ rules: [pin('S.customer')] }, /firm\.yml:5: .*main\.customer\..*"main\.customers"/],
    [{ rules: [block('S.customers', 'emial')] }, /firm\.yml:5: .*"email"/],
    [{ rules: [block('', 'emial')] }, /firm\.yml:5: .*"email"/],
    [{ rules: [block('mian.*')] }, /firm\.yml:5: .*"main\.\*"/],
    [{ access: rows('table: S.customer, where: "TRUE"') }, /firm\.yml:12: .*"main\.customers"/],
    [{ access: rows('table: S.customers, where: "storeid = 1"') }, /firm\.yml:12: .*"store_id"/],
    [{ access: rows(`table: S.customers, where: '"storeid" = 1'`) }, /firm\.yml:12: .*"store_id"/],
    [
      { access: rows('table: S.customers, where: "id IN (SELECT id FROM ordrs)"') },
      /:12: .*no table ordrs.*"orders"/,
    ],
    [{ access: rows('table: S.customers, where: "id = :customerid"') }, /:12: .*"customer_id"/],
    [
      { access: rows('table: S.customers, where: "id = :code"') },
      /:12: .*:code is of type text, but id is INTEGER/,
    ],
    [{ access: rows('table: S.customers, where: "name = :customer_id"') }, /:12: .*of type integer/],
    [{ access: rows('table: S.customers, where: "store_id = :store_ids"') }, /:12: .*IN \(:store_ids\)/],
    [{ access: rows('table: S.customers, where: "name LIKE :code"') }, /:12: .*pattern/],
    [{ access: rows('table: S.customers, where: "id = 1) OR (1 = 1"') }, /:12: access\.rows\[0\]\.where/],
    [{ access: rows('table: S.customers, where: "count(*) > 0"') }, /:12: .*aggregate/],
    [{ access: rows('table: S.customers, where: "nonesuch(id)"') }, /:12: .*The database refuses it/],
    [{ access: rows('table: S.*, column: storeid, where: "TRUE"') }, /:12: .*"store_id"/],
    [{ access: rows('table: S.orders, through: { customerid: S.customers.id }') }, /:12: .*"customer_id"/],
    [{ access: rows('table: S.orders, through: { customer_id: S.customers.name }') }, /:12: .*one type/],
    [{ access: rows('table: S.orders, through: { customer_id: S.customers.id }') }, /:12: .*grants no rows/],
    [{ access: rows('table: S.orders, through: { id: S.orders.id }') }, /:12: .*cycle/],
    [{ access: rows('table: S.orders') }, /:12: .*grants no rows/],
    [{ access: 'access: { shared: [S.product] }' }, /:10: .*"main\.products"/],
    [{ access: 'access: { masks: [{ column: S.customers.emial, mask: email }] }' }, /:10: .*"email"/],
    [
      { access: 'access: { masks: [{ column: S.customers.email, mask: { sql: "lower(emial)" } }] }' },
      /:10: .*"email"/,
    ],
  ])('%j', async (firm, message) => {
    await expect(openFirm('sqlite', firm)).rejects.toThrow(message);
  });

  it('but a rule that only warns is only warned of', async () => {
    const { gateway } = await openFirm('sqlite', { rules: [block('', 'emial')], enforcement: 'warn' });
    expect(gateway.warnings).toEqual([expect.stringContaining('Did you mean "email"?')]);
  });
});

// No other process can change a DuckDB file that is open.
for (const engine of ['sqlite', 'postgres', 'mysql'] as const)
  describeWith(NEEDS[engine], `a rename under a running gateway, on ${engine}`, () => {
    const masks = 'access: { masks: [{ column: S.customers.email, mask: email }] }';
    it.each([
      ['a rule with no table', { rules: [pin('')] }, 'store_id'],
      ["a table's rule", { rules: [pin('S.customers')] }, 'store_id'],
      ['a blocked column', { rules: [block('S.customers')] }, 'email'],
      [
        'a blocked column that another table still has',
        { rules: [block('')], sql: `${FIRM} ALTER TABLE products ADD email TEXT` },
        'email',
      ],
      ['a mask', { access: masks }, 'email'],
      ['an entry', { access: STORES }, 'store_id'],
    ])('closes the table of %s until it binds again, and tells the operator', async (_, firm, column) => {
      const told: string[] = [];
      const { manager, db } = await openFirm(engine, {
        ...firm,
        onError: (error) => told.push(String(error)),
      });
      await arrange(db, `ALTER TABLE customers RENAME COLUMN ${column} TO renamed`);
      expect(await ask(manager, 'SELECT renamed FROM customers')).toBe('table-closed');
      expect(told).toEqual([expect.stringMatching(/Closed until it does: .*customers.*firm\.yml:\d+/s)]);
      await arrange(db, 'CREATE TABLE unrelated (n INTEGER)');
      expect(await ask(manager, 'SELECT renamed FROM customers')).toBe('table-closed');
      await arrange(db, `ALTER TABLE customers RENAME COLUMN renamed TO ${column}`);
      expect(await ask(manager, 'SELECT count(*) FROM customers WHERE store_id = 1')).toEqual([[2]]);
      expect(told.at(-1)).toContain('binds to the database again');
    });

    it.each([{ rules: [pin('S.customers')] }, { rules: [block('S.customers')] }, { access: masks }])(
      'does not let a wildcard open a renamed table: %j',
      async (firm) => {
        const { manager, db } = await openFirm(engine, { ...firm, onError: () => {} });
        await arrange(db, 'ALTER TABLE customers RENAME TO clients');
        expect(await ask(manager, 'SELECT email FROM clients')).toBe('table-closed');
        expect(await ask(manager, 'SELECT id FROM products')).toEqual([[1]]);
        if (firm.rules?.[0]?.includes('store_id'))
          expect(await ask(manager, 'SELECT id FROM orders')).toBe('table-closed');
      },
    );
  });

const VIEWS = `${FIRM}
  CREATE VIEW totals AS SELECT c.store_id, o.total FROM orders o JOIN customers c ON c.id = o.customer_id;
  CREATE VIEW nested AS SELECT total FROM totals;
  CREATE VIEW catalogue AS SELECT title FROM products;
  CREATE VIEW contacts AS SELECT store_id, name, upper(email) AS address FROM customers`;
const BY_NAME = '[{ schema: S, tables: ["*", totals, nested, catalogue, contacts] }]';

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `what no line covers, on ${engine}`, () => {
    it("is closed where it refers to a rule's table, at any depth, for those under the rule", async () => {
      const { gateway, manager, schema } = await openFirm(engine, { rules: [pin('S.customers')] });
      expect(await ask(manager, 'SELECT id FROM order_lines')).toBe('table-closed');
      expect(await ask(manager, 'SELECT id FROM products')).toEqual([[1]]);
      expect(await ask(gateway.session({ principal: 'staff' }), 'SELECT count(*) FROM order_lines')).toEqual([
        [2],
      ]);
      expect((await manager.call('list_tables')).data?.tables).toHaveLength(2);
      expect(gateway.warnings.join()).toContain(
        `- {table: ${schema}.orders, through: {customer_id: ${schema}.customers.id}}`,
      );
    });

    it('is closed under a rule with no table, lenient or not, unless it is shared', async () => {
      const { manager } = await openFirm(engine, {
        rules: [pin('')],
        lenient: true,
        access: 'access: { shared: [S.products] }',
      });
      expect(await ask(manager, 'SELECT id FROM orders')).toBe('table-closed');
      expect(await ask(manager, 'SELECT id FROM products')).toEqual([[1]]);
    });

    it('is closed if it is a view of hidden rows, and open if it shows none', async () => {
      const { gateway, manager } = await openFirm(engine, { sql: VIEWS, groups: BY_NAME, access: STORES });
      for (const view of ['totals', 'nested'])
        expect(await ask(manager, `SELECT total FROM ${view}`)).toBe('table-closed');
      expect(await ask(manager, 'SELECT title FROM catalogue')).toEqual([['pen']]);
      expect(await ask(gateway.session({ roles: ['head_office'] }), 'SELECT count(*) FROM nested')).toEqual([
        [3],
      ]);
    });

    it('is closed if it is a view of a blocked column, and keeps that blocked once its rows are covered', async () => {
      const firm = { sql: VIEWS, groups: BY_NAME, rules: [block('S.customers')] };
      const closed = await openFirm(engine, firm);
      expect(await ask(closed.manager, 'SELECT name FROM contacts')).toBe('table-closed');
      expect(await ask(closed.manager, 'SELECT count(*) FROM totals')).toEqual([[3]]);
      const { manager } = await openFirm(engine, {
        ...firm,
        access: rows('table: S.*, column: store_id, where: "store_id IN (:store_ids)"'),
      });
      expect(await ask(manager, 'SELECT name FROM contacts ORDER BY 1')).toEqual([['Ana'], ['Bo']]);
      expect(await ask(manager, 'SELECT address FROM contacts')).toBe('blocked-column');
    });

    it('is closed to others if a group names it, whatever a wildcard or a view says', async () => {
      const groups =
        '[{ schema: S, tables: ["*"] }, { schema: S, tables: [customers], allowed_principals: [hana], allowed_roles: [hr] }]';
      const { gateway, manager } = await openFirm(engine, { sql: VIEWS, groups });
      expect(await ask(manager, 'SELECT name FROM customers')).toBe('table-not-allowed');
      expect(await ask(manager, 'SELECT name FROM contacts')).toBe('table-closed');
      for (const caller of [{ principal: 'hana' }, { roles: ['hr'] }])
        expect(await ask(gateway.session(caller), 'SELECT count(*) FROM customers, contacts')).toEqual([[9]]);
    });
  });

describeWith(NEEDS.postgres, 'a view that calls a function of its own', () => {
  it('cannot be followed, so it is closed unless it is shared', async () => {
    const sql = `${FIRM} CREATE FUNCTION peek() RETURNS text LANGUAGE sql AS 'SELECT max(email) FROM customers';
      CREATE VIEW peeking AS SELECT peek()`;
    const firm = { sql, groups: '[{ schema: S, tables: [peeking] }]', rules: [block('S.customers')] };
    expect(await ask((await openFirm('postgres', firm)).manager, 'SELECT peek FROM peeking')).toBe(
      'table-closed',
    );
    const shared = await openFirm('postgres', { ...firm, access: 'access: { shared: [S.peeking] }' });
    expect(await ask(shared.manager, 'SELECT peek FROM peeking')).toEqual([['cy@example.org']]);
  });
});
