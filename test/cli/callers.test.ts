import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { CUSTOMERS, chainShop, changeSchema, LONG_ID, namesIn, SALARIES } from '../support/chain-shop.js';
import { countersign } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';

let shop: Awaited<ReturnType<typeof chainShop>>;

beforeAll(async () => {
  shop = await chainShop();
});

const MANAGER = ['--role', 'manager', '--attribute', 'store_ids=1', '--attribute', `store_ids=${LONG_ID}`];

function fileWith(name: string, lines: object[]) {
  const file = join(shop.folder, name);
  writeFileSync(
    file,
    name.endsWith('.jsonl') ? lines.map((line) => JSON.stringify(line)).join('\n') : JSON.stringify(lines),
  );
  return file;
}

it('takes a caller from flags, or else from variables', async () => {
  const read = async (flags: string[], env = {}) =>
    namesIn(
      JSON.parse(
        (await countersign(['query', ...shop.flags, '--json', ...flags, CUSTOMERS], { env })).stdout,
      ),
    );
  const env = { COUNTERSIGN_ROLE: 'manager', COUNTERSIGN_ATTRIBUTE: '["store_ids=2", "store_ids=3"]' };
  expect(await read(MANAGER)).toEqual(['Ana', 'Di']);
  expect(await read([], env)).toEqual(['Bo', 'Cy']);
  expect(await read(['--attribute', 'store_ids=1'], env)).toEqual(['Ana']);
  expect(await read(['--role', 'partner', '--tenant', 'south'])).toEqual(['Di', 'Ed']);
});

it.each([
  ['check', ['--attribute', 'store_ids=one', SALARIES], /contract\.yml:5.*store_ids.*"one".*whole number/],
  ['query', ['--attribute', 'store_id=1', SALARIES], /no attribute "store_id".*store_ids/],
  ['prompt', ['--attribute', 'store_ids'], /NAME=VALUE/],
  ['prompt', ['--role', ' '], /role is blank/],
  ['mcp', ['--attribute', 'region=a', '--attribute', 'region=b'], /has 2 values/],
])('%s refuses %j in one line', async (command, flags, message) => {
  const { status, stdout, stderr } = await countersign([command, ...shop.flags, ...flags]);
  expect({ status, stdout, lines: stderr.trim().split('\n') }).toEqual({
    status: 2,
    stdout: '',
    lines: [expect.stringMatching(message)],
  });
});

it('prints the prompt of a role, and warns of one that looks misspelt', async () => {
  const prompt = (role: string) => countersign(['prompt', ...shop.flags, '--role', role]);
  expect((await prompt('buyer')).stdout).toContain('set_price');
  const misspelt = await prompt('buyers');
  expect(misspelt.stdout).not.toContain('set_price');
  expect(misspelt.stderr).toContain('Did you mean "buyer"?');
});

it("lets each line of a file replace the flags' caller", async () => {
  const file = fileWith('lines.jsonl', [
    { sql: SALARIES },
    { sql: SALARIES, roles: [] },
    { sql: CUSTOMERS, roles: ['manager'], attributes: { store_ids: [1] } },
    { sql: CUSTOMERS, roles: ['manager'] },
    { sql: SALARIES, roles: 'hr' },
    { sql: SALARIES, attributes: { store_ids: 1.5 } },
  ]);
  const { status, stdout } = await countersign(['check', ...shop.flags, '--role', 'hr', '--jsonl', file]);
  const codes = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).violations[0]?.code ?? 'ok');
  expect(codes).toEqual(['ok', 'table-not-allowed', 'ok', 'no-rows-granted', 'invalid-line', 'invalid-line']);
  expect(status).toBe(2);
});

it('serves and records an MCP client as its caller, and grades it against the example for that caller', async () => {
  const record = join(shop.folder, 'attempts.jsonl');
  const { call } = await connectMcp([
    ...shop.flags,
    ...MANAGER,
    '--no-inbox',
    '--docket',
    'memory:',
    '--record',
    record,
  ]);
  await call('start_question', { question: 'How many customers?' });
  expect(namesIn((await call('run_query', { sql: CUSTOMERS })).data)).toEqual(['Ana', 'Di']);
  await call('submit_answer', { answer: 2 });

  const example = (store_ids: unknown, expected: number) => ({
    question: 'How many customers?',
    sql: 'SELECT COUNT(*) FROM main.customers',
    roles: ['manager'],
    attributes: { store_ids },
    expected,
  });
  const run = (command: string[], examples: object[]) =>
    countersign([...command, '--examples', fileWith('examples.json', examples)]);
  const both = [example(2, 1), example([LONG_ID, 1], 2)];
  expect((await run(['verify', ...shop.flags], both)).status).toBe(0);
  expect((await run(['verify', ...shop.flags], [example(2, 5)])).status).toBe(1);
  expect(await run(['verify', ...shop.flags], [example('two', 1)])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('whole number'),
  });
  expect((await run(['eval', '--attempts', record], both)).status).toBe(0);
  expect(await run(['eval', '--attempts', record], [example([2, 3], 2)])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('it ran as an anonymous caller with the role manager, store_ids=1'),
  });
});

it('tells the operator of mcp when a change of the schema closes a table', async () => {
  const { flags, db } = await chainShop();
  const { call, log } = await connectMcp([...flags, ...MANAGER, '--no-inbox']);
  changeSchema(db, 'ALTER TABLE customers RENAME store_id TO shop_id');
  expect((await call('run_query', { sql: CUSTOMERS })).text).toContain('table-closed');
  await vi.waitFor(() => expect(log()).toContain('Closed until it does: main.customers'), 30_000);
});

it("lists a token's roles and attributes, which no variable adds to", async () => {
  const token = (...flags: string[]) =>
    countersign(['token', ...flags, '--docket', shop.docket], { env: { COUNTERSIGN_ROLE: 'hr' } });
  await token('create', '--agent', 'bot', ...MANAGER);
  await token('create', '--agent', 'plain');
  expect(JSON.parse((await token('list', '--json')).stdout)).toMatchObject([
    { name: 'bot', roles: ['manager'], attributes: { store_ids: ['1', LONG_ID] } },
    { name: 'plain', roles: [] },
  ]);
  expect((await token('list')).stdout).toMatch(new RegExp(`bot .* manager +store_ids=1,${LONG_ID}`));
  expect((await token('create', '--reviewer', 'ana', '--attribute', 'a=1')).status).toBe(2);
  expect((await token('create', '--agent', 'bot', '--attribute', 'tenant=other')).status).toBe(2);
});
