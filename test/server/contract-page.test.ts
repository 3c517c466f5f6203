import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { openRuntime } from '../../src/gateway/runtime.js';
import type { Term } from '../../src/server/api-types.js';
import { summariseContract } from '../../src/server/contract/contract-summary.js';
import { livePolicyOf } from '../../src/server/contract/table-terms.js';
import { scratchFolder } from '../support/scratch.js';

const TABLES = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, region TEXT, email TEXT, phone TEXT);
  CREATE TABLE products (id INTEGER PRIMARY KEY, cost INTEGER);
  CREATE TABLE salaries (id INTEGER PRIMARY KEY);
  CREATE TABLE notes (id INTEGER PRIMARY KEY, author INTEGER);`;

const linesOf = (terms: readonly Term[] = []) => terms.map(({ about, says }) => `${about}: ${says}`);

async function pageOf(contract: object) {
  const folder = scratchFolder();
  const [file, setup] = [join(folder, 'contract.json'), join(folder, 'setup.sql')];
  writeFileSync(file, JSON.stringify({ name: 'shop', ...contract }));
  writeFileSync(setup, TABLES);
  const runtime = await openRuntime({ contract: file, db: 'duckdb::memory:', setup, docket: 'memory:' });
  onTestFinished(() => runtime.close());
  const policy = await livePolicyOf(runtime.contract, runtime.reader);
  return (role?: string) => {
    const summary = summariseContract(runtime, policy, { tenant: 'default', role });
    const tables = Object.fromEntries(
      summary.tables.items.map(({ name, access }) => [name, linesOf(access)]),
    );
    return { ...summary, tables };
  };
}

it('says what the policy does with a warning, a value rule, an empty list and a wildcard', async () => {
  const rule = { description: 'A rule.', enforcement: 'block' };
  const page = await pageOf({
    semantic: {
      allowed_tables: [
        { schema: 'main', tables: ['salaries'], allowed_principals: [] },
        { schema: 'main', tables: ['*'] },
      ],
      rules: [
        {
          ...rule,
          name: 'cost',
          enforcement: 'warn',
          table: 'main.products',
          query_check: { blocked_columns: ['cost'] },
        },
        {
          ...rule,
          name: 'own',
          table: 'main.customers',
          query_check: {
            required_filter_values: { column: 'region', values_by_principal: { nora: ['north'] } },
          },
        },
      ],
    },
  });
  const { tables, rules } = page();
  expect(tables).toEqual({
    'main.salaries': ['Every agent: May not read it.'],
    'main.customers': [
      'Some named agents: May read only some rows, chosen by region.',
      'Any other agent: May not read it.',
    ],
    'main.notes': ['Every agent: May read all of it.'],
    'main.products': ['Every agent: May read all of it.'],
  });
  expect(rules.items[0]?.checks).toEqual([
    'A query of main.products runs, with a warning to the agent, if it reads cost.',
  ]);
  expect(JSON.stringify(page())).not.toMatch(/nora|north/);
});

it('tells roles apart, and shows the contract as one of them', async () => {
  const page = await pageOf({
    callers: { attributes: { region: { type: 'text' } } },
    semantic: { allowed_tables: [{ schema: 'main', tables: ['*'] }] },
    access: {
      rows: [
        { table: 'main.customers', roles: ['clerk', 'manager'], where: 'region = :region' },
        { table: 'main.customers', roles: ['admin'], where: 'true' },
        { table: 'main.notes', where: 'author = :principal' },
      ],
      shared: ['main.products'],
      masks: [{ column: 'main.customers.email', mask: 'email', except_roles: ['admin'] }],
    },
    writes: [
      { name: 'set_phone', table: 'main.customers', operation: 'update', key: ['id'], fields: { phone: {} } },
    ],
  });
  const some = 'May read only some rows, chosen by region. Sees email masked.';
  expect(page().tables).toMatchObject({
    'main.customers': [
      `With the role clerk or manager: ${some}`,
      'With the role admin: May read all of it.',
      'Any other agent: May not read it.',
    ],
    'main.notes': [
      'An agent with no name: May not read it.',
      'Any other agent: May read only some rows, chosen by author.',
    ],
    'main.salaries': ['Every agent: May not read it: the contract does not say what of it may be seen.'],
  });
  expect(linesOf(page().writes.items[0]?.proposers)).toEqual([
    'With the role clerk or manager: May propose it, for its own rows only.',
    'With the role admin: May propose it.',
    'Any other agent: May not propose it: it has no rows of main.customers.',
  ]);
  expect(page('clerk').tables['main.customers']).toEqual([`Every agent with this role: ${some}`]);
});

it("gives a write's whole terms, and says nothing of tables with no database", async () => {
  const contract = parseContract({
    name: 'shop',
    semantic: { allowed_tables: [{ schema: 'main', tables: ['*'] }] },
    writes: [
      {
        name: 'place_order',
        allowed_principals: [],
        review: { reviewers: ['ana', 'bo', 'cy'], approvals: 2, expires_in: '2d' },
        steps: [
          {
            name: 'order',
            table: 'main.orders',
            operation: 'create',
            key: ['id'],
            fields: { status: { fixed: 'new' } },
          },
          {
            name: 'stock',
            table: 'main.products',
            operation: 'update',
            key: ['id'],
            max_rows: 5000,
            cascade: true,
            only_if: 'discontinued_at IS NULL',
            fields: { stock: { relative: true, min: 0 }, last_order: { from: 'order.id' } },
          },
        ],
      },
      {
        name: 'refund',
        table: 'main.refunds',
        operation: 'create',
        fields: {
          order_id: { required: true },
          amount: { source: { column: 'main.orders.total', match: { id: 'order_id' } } },
        },
        standing_orders: [
          {
            id: 'small',
            version: '1',
            when: { amount: { max: 5 } },
            once_per: ['order_id'],
            max_per_day: 20,
          },
        ],
      },
    ],
  });
  const { model } = await loadSemanticModel(contract);
  const summary = summariseContract({ layer: { contract, model }, digest: '' }, null, { tenant: 'default' });
  expect(summary).toMatchObject({ isCompiled: false, tables: { items: [{ name: 'main.*', access: [] }] } });
  const [order, refund] = summary.writes.items;
  expect(linesOf(order?.proposers)).toEqual(['Every agent: May not propose it.']);
  expect(order?.steps[1]).toMatchObject({
    terms: [
      'Changes up to 5,000 rows of main.products, found by id.',
      expect.stringContaining('It cascades'),
    ],
    onlyIf: 'discontinued_at IS NULL',
  });
  expect(linesOf(order?.steps.flatMap(({ fields }) => fields))).toEqual([
    'status: Always new.',
    'stock: Optional. The agent gives an amount to add or take away. The result must be at least 0.',
    'last_order: The id of the step order.',
  ]);
  expect(linesOf(order?.terms).join('\n')).toMatch(
    /2 approvals from ana, bo or cy[\s\S]+Nothing runs[\s\S]+after 2 days/,
  );
  expect(linesOf(refund?.terms)[1]).toBe(
    'With no person: Standing Order small runs it when amount is at most 5, if the agent chose no other value freely. Once for each order_id. At most 20 rows a day (UTC).',
  );
});
