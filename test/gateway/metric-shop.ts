import { onTestFinished } from 'vitest';
import { type GatewayOptions, openGateway, parseContract } from '../../src/index.js';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { leastPrivilege } from '../support/roles.js';
import { rule, schemaOf } from './shop.js';

export const JANUARY = { start: '2025-01-01', end: '2025-01-31' };
export const FEBRUARY = { start: '2025-02-01', end: '2025-02-28' };

/** In January 3 orders bring 60, and in February 4 bring 130.10. The last order is another tenant's. */
export const ORDERS = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant VARCHAR(10), city VARCHAR(10), amount DECIMAL(9, 2), fee INTEGER, placed DATE);
  INSERT INTO orders VALUES
    (1, 'acme', 'Oslo', 10, 1, '2025-01-01'), (2, 'acme', 'Oslo', 20, 1, '2025-01-31'), (3, 'acme', 'Rome', 30, 0, '2025-01-15'),
    (4, 'acme', 'Oslo', 35, 2, '2025-02-01'), (5, 'acme', 'Lima', 70.1, 2, '2025-02-28'), (6, 'acme', NULL, 5, 2, '2025-02-10'),
    (7, 'acme', NULL, 20, 2, '2025-02-11'), (8, 'globex', 'Oslo', 1000, 9, '2025-02-12');
  CREATE TABLE salaries (amount INTEGER, placed DATE);`;

export function metricContract(
  schema = 'main',
  split: object = { convention: 'split_evenly' },
  rest: object = {},
) {
  const metric = (name: string, sql_expression: string, more: object = {}) => ({
    name,
    sql_expression,
    source_model: `${schema}.orders`,
    time_column: 'placed',
    ...more,
  });
  const of = (operator: string, operands: string[], more: object = {}) => ({
    decompositions: [{ operator, operands, ...more }],
  });
  const metrics = [
    metric('revenue', 'SUM(amount)', of('product', ['orders', 'basket'], split)),
    metric('orders', 'COUNT(*)'),
    metric('basket', 'SUM(amount) * 1.00000000000000000000 / COUNT(*)'),
    metric('fees', 'SUM(fee)'),
    metric('net', 'SUM(amount) - SUM(fee)', of('difference', ['revenue', 'fees'])),
    metric('misdeclared', 'SUM(amount)', of('sum', ['orders', 'fees'])),
    metric('yield', 'SUM(amount) / SUM(fee)', of('ratio', ['revenue', 'fees'], { convention: 'explicit' })),
    metric('payroll', 'SUM(amount)', { source_model: `${schema}.salaries` }),
  ];
  const values_by_principal = { alice: ['acme'] };
  return {
    name: 'shop',
    semantic: {
      source: { type: 'yaml', inline: { metrics } },
      allowed_tables: [{ schema, tables: ['orders'] }],
      rules: [
        rule('tenant', {
          query_check: { required_filter_values: { column: 'tenant', values_by_principal } },
        }),
      ],
    },
    ...rest,
  };
}

interface Options extends Partial<Omit<GatewayOptions, 'contract'>> {
  engine?: EngineName;
  sql?: string;
  split?: object;
  contract?: object;
}

export async function openMetricShop({ engine = 'duckdb', sql = ORDERS, split, ...options }: Options = {}) {
  const db = await createdWith(engine, sql);
  const contract = parseContract(metricContract(schemaOf(db), split, options.contract));
  const gateway = await openGateway({
    docket: 'memory:',
    ...options,
    contract,
    ...(await leastPrivilege(db, contract)),
  });
  onTestFinished(() => gateway.close());
  return { gateway, alice: gateway.session({ principal: 'alice' }) };
}
