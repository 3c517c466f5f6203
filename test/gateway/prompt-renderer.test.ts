import { expect, it, onTestFinished } from 'vitest';
import { openGateway, type PromptView, parseContract } from '../../src/index.js';
import { createdWith } from '../engines/subjects.js';

// All that Ana may not see has "secret" in it.
const TABLES = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, secret_score INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, region TEXT, total INTEGER);
  CREATE TABLE secret_wages (id INTEGER PRIMARY KEY, customer_id INTEGER, amount INTEGER);`;

const CONTRACT = `
name: shop
semantic:
  allowed_tables:
    - { schema: main, tables: [customers, orders], description: Sales & stock }
    - { schema: main, tables: [secret_wages], description: Secret pay, allowed_roles: [secret_hr] }
  domains:
    - { name: sales, summary: Sales, description: Sales, tables: [main.orders, main.secret_wages] }
    - { name: secret_pay, summary: Pay, description: Pay, tables: [main.secret_wages] }
  rules:
    - name: own_region
      description: Only your region.
      enforcement: block
      table: main.orders
      query_check:
        required_filter_values: { column: region, values_by_principal: { ana: [north], secret_bo: [secret_south] } }
    - { name: no_score, description: No scores., enforcement: block, table: main.customers, query_check: { blocked_columns: [secret_score] } }
    - { name: secret_watch, description: Logged., enforcement: log }
    - { name: secret_rule, description: For one., enforcement: warn, allowed_principals: [secret_bo] }
    - { name: secret_table_rule, description: On wages., enforcement: warn, table: main.secret_wages }
  source:
    type: yaml
    inline:
      metrics:
        - { name: revenue, description: Money in, sql_expression: SUM(total), source_model: main.orders, domains: [sales] }
        - { name: secret_cost, sql_expression: SUM(amount), source_model: main.secret_wages, domains: [sales] }
        - { name: secret_mean, sql_expression: AVG(secret_score), source_model: main.customers }
      relationships:
        - { from: main.orders.customer_id, to: main.customers.id }
        - { from: main.secret_wages.customer_id, to: main.customers.id }
      glossary: { net: After tax }
      secret_notes: { plan: Secret }
resources: { max_retries: 3 }
writes:
  - { name: rename, table: main.customers, operation: update, key: [id], fields: { name: {} }, review: { reviewers: [secret_boss] } }
  - { name: secret_raise, table: main.secret_wages, operation: update, key: [id], fields: { amount: {} }, allowed_roles: [secret_hr] }
`;

async function open() {
  const db = await createdWith('sqlite', TABLES);
  const gateway = await openGateway({ contract: parseContract(CONTRACT), db, docket: 'memory:' });
  onTestFinished(() => gateway.close());
  return (prompt: object, caller = {}) =>
    gateway.session({ principal: 'ana', ...caller, prompt: { extraSections: ['glossary'], ...prompt } })
      .prompt;
}

const asJson = { render: (view: PromptView) => JSON.stringify(view) };

it('gives a renderer all that the caller may see, and nothing else', async () => {
  const promptWith = await open();
  const text = promptWith({ ...asJson, maxTables: 0, maxRelationships: 0 });
  expect(JSON.parse(text)).toMatchObject({
    name: 'shop',
    schemas: [{ name: 'main', description: 'Sales & stock' }],
    tables: [{ name: 'customers' }, { name: 'orders' }],
    rules: [{ ownValues: { column: 'region', literals: ["'north'"] } }, { name: 'no_score' }],
    limits: { max_retries: 3 },
    domains: [{ name: 'sales', metricCount: 1 }],
    metrics: [{ name: 'revenue', description: 'Money in' }],
    relationships: [{ from: { table: 'main.orders', columns: ['customer_id'] } }],
    extras: [{ name: 'glossary', value: { net: 'After tax' } }],
    writes: [{ tool: 'rename', steps: [{ operation: 'update', table: 'main.customers' }] }],
  });
  expect(text).not.toMatch(/secret/i);
  expect(promptWith(asJson, { principal: 'secret_bo', roles: ['secret_hr'] })).toMatch(
    /secret_wages.*secret_south.*secret_rule.*secret_pay.*secret_cost.*secret_raise/,
  );
});

it('draws the standard prompt from the view alone', async () => {
  const promptWith = await open();
  const view = JSON.parse(promptWith(asJson));
  const drawn = (given: PromptView) =>
    promptWith(
      { render: (_: never, standard: (view: PromptView) => string) => standard(given) },
      { principal: 'cy' },
    );
  expect(drawn(view)).toBe(promptWith({}));
  expect(drawn({ ...view, writes: [] })).not.toContain('rename');
});

it('is not changed by a renderer that empties its view', async () => {
  const promptWith = await open();
  const empty = (value: object) => {
    for (const [key, member] of Object.entries(value)) {
      if (typeof member === 'object' && member !== null) empty(member);
      Reflect.deleteProperty(value, key);
    }
    return '';
  };
  const before = promptWith(asJson);
  promptWith({ render: empty });
  expect(promptWith(asJson)).toBe(before);
});

it('refuses a renderer that gives no text', async () => {
  const promptWith = await open();
  for (const render of [async () => 'Later', () => {}, 'markdown'])
    expect(() => promptWith({ render })).toThrow('must be a function that returns text');
});
