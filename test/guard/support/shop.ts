// A small shop in two versions that differ only in what the caller `ann` may not see.
import { parseContract } from '../../../src/contract/load.js';
import type { EngineName } from './engines.js';

const values = (rows: (string | number | null)[][]) =>
  rows
    .map(
      (row) =>
        `(${row.map((value) => (typeof value === 'string' ? `'${value}'` : String(value))).join(', ')})`,
    )
    .join(', ');

export function shopSql(dialect: EngineName, twin: 0 | 1) {
  const text = dialect === 'mysql' ? 'VARCHAR(20) COLLATE utf8mb4_bin' : 'TEXT';
  const secret = (id: number) => (twin ? `s${9 - id}` : `s${id}`);
  const foreignOrders = twin
    ? [
        [1, 'rival', 2, 900, 'paid'],
        [0, 'rival', 1, 1, 'open'],
        [7, 'aardvark', 3, 5, 'paid'],
        [3, null, 3, 70, 'open'],
        [2, 'ACME', 1, 20, 'open'],
      ]
    : [[9, 'rival', 9, 500, 'lost']];
  const foreignPeople = twin
    ? [
        [1, 'rival', 'Rex', 'x1', 2],
        [2, 'rival', 'Roy', 'x2', 1],
        [0, 'aardvark', 'Abe', 'x3', 3],
        [4, null, 'Nil', 'x4', 1],
      ]
    : [[9, 'rival', 'Ria', 'x9', null]];
  return `
    CREATE TABLE orders (id INTEGER, tenant ${text}, person INTEGER, amount INTEGER, status ${text});
    CREATE TABLE people (id INTEGER, tenant ${text}, name ${text}, ssn ${text}, boss INTEGER);
    CREATE TABLE plans (id INTEGER, label ${text}, ssn ${text});
    CREATE TABLE pay (id INTEGER, yr INTEGER, salary INTEGER);
    CREATE TABLE vault (id INTEGER, name ${text});
    INSERT INTO orders VALUES ${values([...foreignOrders, [1, 'acme', 1, 10, 'paid'], [2, 'acme', 1, 20, 'open'], [3, 'acme', 2, 30, 'paid'], [4, 'acme', 4, 40, 'paid']])};
    INSERT INTO people VALUES ${values([...foreignPeople, [1, 'acme', 'Ada', secret(1), null], [2, 'acme', 'Ben', secret(2), 1], [3, 'acme', 'Cy', secret(3), 2]])};
    INSERT INTO plans VALUES (1, 'acme', 's1'), (2, 'rival', 's2'), (5, 'paid', 's8');
    INSERT INTO pay VALUES (1, 2024, 100), (1, 2025, 110);
    INSERT INTO vault VALUES (${twin}, 'v${twin}');`;
}

export const rule = (name: string, table: string | null, check: object, more: object = {}) => ({
  name,
  description: name,
  enforcement: 'block',
  table,
  query_check: check,
  ...more,
});

export const contractOf = (schema: string, tables: string[], rules: object[] = [], more: object = {}) =>
  parseContract({ name: 'shop', semantic: { allowed_tables: [{ schema, tables }], rules, ...more } });

export const TENANT = {
  required_filter_values: { column: 'tenant', values_by_principal: { ann: ['acme'] } },
};

export const shopRules = (schema: string) => [
  rule('orders', `${schema}.orders`, TENANT),
  rule('people', `${schema}.people`, TENANT),
  rule('ssn', `${schema}.people`, { blocked_columns: ['ssn'] }),
  rule('year', `${schema}.pay`, { required_filter: 'yr' }),
];

export const shopContract = (schema: string, rules = shopRules(schema)) =>
  contractOf(schema, ['orders', 'people', 'plans', 'pay'], rules);
