import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createdWith } from '../engines/subjects.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { FIRM, type Firm, firmContract, STORES } from './firm.js';

async function run(firm: Firm, command: string, ...args: string[]) {
  const contract = join(scratchFolder(), 'contract.yml');
  writeFileSync(contract, firmContract('main', firm));
  return countersign([command, '--contract', contract, '--db', await createdWith('sqlite', FIRM), ...args]);
}

const MANAGER = ['--role', 'manager', '--attribute', 'store_ids=1'];

it('shows what a caller gets of each table and write, and the line that says so', async () => {
  const access = `${STORES}
  masks: [{ column: S.customers.email, mask: email }]
writes:
  - { name: rename, table: S.customers, operation: update, key: [id], fields: { name: {} }, allowed_roles: [manager] }
  - { name: retitle, table: S.products, operation: update, key: [id], fields: { title: {} }, allowed_roles: [buyer] }`;
  expect((await run({ access }, 'access', ...MANAGER)).stdout).toMatchInlineSnapshot(`
    "table             rows  line  why
    ----------------  ----  ----  ---------------------------------------
    main.customers    some  12    where store_id IN (:store_ids)
                            18    email is masked: email
    main.order_lines  some  16    through order_id → main.orders.id
    main.orders       some  15    through customer_id → main.customers.id
    main.products     all   17    shared

    write    rows  line  why
    -------  ----  ----  ------------------------------
    rename   some  20    may update
                   12    where store_id IN (:store_ids)
    retitle  none  21    only for the role buyer
    "
  `);
  const { tables } = JSON.parse((await run({ access }, 'access', '--json')).stdout);
  expect(tables[0]).toMatchObject({ table: 'main.customers', rows: 'none', reasons: [{ line: 12 }] });
});

it('suggests lines that, once pasted, open what was closed and no more', async () => {
  const rules = [
    'table: S.customers, query_check: { required_filter_values: { column: store_id, values_by_principal: { mia: [1] } } }',
  ];
  const { stdout: access } = await run({ rules }, 'access', '--suggest');
  expect(access).toMatchInlineSnapshot(`
    "access:
      rows:
        - {table: main.order_lines, through: {order_id: main.orders.id}}
        - {table: main.orders, through: {customer_id: main.customers.id}}
      shared:
        - main.products   # Hidden rows refer to it: share it only if it holds nothing private.
    "
  `);
  const lines = await run(
    { rules, access },
    'query',
    '--principal',
    'mia',
    '--json',
    'SELECT l.id FROM order_lines l, products',
  );
  expect(JSON.parse(lines.stdout)).toMatchObject({ rows: [[100]], filtered: ['main.order_lines'] });
  expect(await run({ rules, access }, 'access', '--suggest')).toMatchObject({ status: 0, stdout: '' });
});

it.each([
  ['access'],
  ['check', 'SELECT 1'],
  ['query', 'SELECT 1'],
  ['prompt'],
  ['mcp', '--docket', 'memory:'],
])('%s exits with 2 on a policy that does not bind', async (command, ...args) => {
  const { status, stderr } = await run(
    { access: STORES.replace('store_id IN', 'storeid IN') },
    command,
    ...args,
  );
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/contract\.yml:12: .*Did you mean "store_id"\?\n$/),
  ]);
});
