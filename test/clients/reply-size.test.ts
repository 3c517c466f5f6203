import { expect, it } from 'vitest';
import { openShop, rule, type ShopOptions } from '../gateway/shop.js';
import { HOSTILE_TEXT } from './hostile-text.js';
import { overMcp, tokensIn } from './over-mcp.js';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const hex = HOSTILE_TEXT.hex as (seed: number) => string;
const ALL = { sql: 'SELECT id, body FROM t ORDER BY id' };

function withRows(text: (seed: number) => string, options: ShopOptions = {}) {
  const rows = range(1000).map((id) => `(${id}, '${text(id)}')`);
  const sql = `CREATE TABLE t (id INTEGER PRIMARY KEY, body TEXT); INSERT INTO t VALUES ${rows.join(', ')};`;
  return openShop({ sql, tables: ['t'], ...options });
}

it.each(Object.entries(HOSTILE_TEXT))(
  'fits rows of %s in 10,000 tokens, and gives a program all of them',
  async (_, text) => {
    const { alice } = await withRows(text);
    const direct = await alice.call('run_query', ALL);
    expect(direct.data).toMatchObject({ row_count: 1000 });
    expect(direct.data).not.toHaveProperty('truncated');
    const reply = await (await overMcp(alice)).call('run_query', ALL);
    for (const tokens of [tokensIn(direct.text), reply.tokens]) {
      expect(tokens).toBeLessThanOrEqual(10_000);
      expect(tokens).toBeGreaterThan(4000);
    }
    expect(JSON.parse(reply.text)).toEqual(reply.data);
    for (const { rows, row_count, truncated, note } of [reply.data, JSON.parse(direct.text)]) {
      expect(rows).toEqual(range(row_count).map((id) => [id, text(id)]));
      expect([truncated, note]).toEqual([true, expect.stringContaining(`OFFSET ${row_count}`)]);
    }
  },
);

it('gives no part of a row that is too long, and says how to read it', async () => {
  const { call } = await overMcp((await withRows(hex)).alice);
  const { data } = await call('run_query', { sql: 'SELECT group_concat(body) FROM t' });
  expect(data).toMatchObject({ rows: [], truncated: true, note: expect.stringContaining('substr') });
});

it('checks the whole result, not the part that is shown', async () => {
  const rules = (enforcement: string) => [
    rule('enough', { result_check: { min_rows: 900, max_rows: 1000 } }),
    rule('small', { enforcement, result_check: { column: 'id', max_value: 998 } }),
  ];
  const reply = async (enforcement: string) =>
    (await (await overMcp((await withRows(hex, { rules: rules(enforcement) })).alice)).call('run_query', ALL))
      .data;
  expect(await reply('warn')).toMatchObject({
    truncated: true,
    warnings: [expect.stringContaining('small')],
  });
  expect(await reply('block')).toMatchObject({ violations: [{ rule: 'small' }] });
});

it('leaves the size to an operator who has raised a cap, or set this one', async () => {
  const reply = async (options: ShopOptions) =>
    (await overMcp((await withRows(hex, options)).alice)).call('run_query', ALL);
  expect((await reply({ maxRows: 5000 })).data.row_count).toBe(1000);
  expect((await reply({ maxRows: 500 })).tokens).toBeLessThanOrEqual(10_000);
  expect((await reply({ maxRows: 5000, maxReplyTokens: 2000 })).tokens).toBeLessThanOrEqual(2000);
});

async function allPages(call: Awaited<ReturnType<typeof overMcp>>['call'], tool: string, input: object = {}) {
  const pages = [await call(tool, { ...input })];
  while (pages.at(-1)?.data.truncated) {
    expect(pages.at(-1)?.text).toContain(`page: ${pages.length + 1}`);
    pages.push(await call(tool, { ...input, page: pages.length + 1 }));
  }
  for (const { tokens } of pages) expect(tokens).toBeLessThanOrEqual(10_000);
  return pages.map(({ data }) => data);
}

it('gives a long lookup in pages that lose nothing', async () => {
  const names = range(300).map((seed) => `n${hex(seed).slice(0, 40)}`);
  const sql = `BEGIN; CREATE TABLE wide (${names.join(' TEXT, ')} TEXT); ${names.map((name) => `CREATE TABLE ${name} (a);`).join('')} COMMIT;`;
  const description = range(500).map(hex).join(' ');
  const semantic = {
    allowed_tables: [{ schema: 'main', tables: ['*'] }],
    domains: [{ name: 'long', summary: 'Long.', description }],
  };
  const { alice } = await openShop({ sql, contract: { semantic } });
  const { call } = await overMcp(alice);
  for (const [tool, list, input] of [
    ['list_tables', 'tables', {}],
    ['describe_table', 'columns', { schema: 'main', table: 'wide' }],
  ] as const) {
    const pages = await allPages(call, tool, input);
    expect(pages.flatMap((page) => page[list])).toEqual((await alice.call(tool, input)).data?.[list]);
  }
  const parts = await allPages(call, 'lookup_domain', { name: 'long' });
  expect(JSON.parse(parts.map(({ text }) => text).join('')).description).toBe(description);
  expect((await call('list_tables', { page: 99 })).data.code).toBe('invalid-arguments');
});

it("cuts a refusal, a write's reply and the host's own tool", async () => {
  const writes = [
    { name: 'set_body', table: 'main.t', operation: 'update', key: ['id'], fields: { body: {} } },
  ];
  const { alice } = await withRows(hex, { contract: { writes } });
  const own = alice.guard({ name: 'own', description: '', run: () => range(1000).map(hex) });
  const { call } = await overMcp({ ...alice, tools: [...alice.tools, own] });
  const replies = [
    await call('describe_table', { schema: 'main', table: range(1000).map(hex).join('') }),
    await call('set_body', {
      key: { id: 1 },
      values: { body: 'x' },
      evidence: ['SELECT body FROM t WHERE id = 2'],
      [range(999).map(hex).join('')]: 1,
    }),
    await call('own', ALL),
  ];
  for (const { tokens, text } of replies) {
    expect(tokens).toBeLessThanOrEqual(10_000);
    expect(text).toContain('cut to fit');
  }
  expect(replies.map(({ data }) => data.code)).toEqual(['table-not-allowed', 'invalid-arguments', undefined]);
});

it('spends token_budget on the replies that it sends over MCP', async () => {
  const { alice } = await withRows(hex, { contract: { resources: { token_budget: 8000 } } });
  const { call } = await overMcp(alice);
  const replies = [];
  for (const _ of range(4)) replies.push((await call('run_query', ALL)).data);
  expect(replies[0].session.remaining.tokens_remaining).toBe(8000);
  expect(replies.map(({ code }) => code)).toEqual([
    undefined,
    undefined,
    'budget-exceeded',
    'budget-exceeded',
  ]);
});

it('tells of no budget that nothing is counted against', async () => {
  const { alice } = await openShop({
    contract: { resources: { token_budget: 8000, cost_limit_usd: 1, max_retries: 3 } },
  });
  const told = async () => alice.prompt + (await alice.call('run_query', { sql: 'SELECT 1' })).text;
  expect(await told()).toMatch(/max_retries.*retries_remaining/s);
  expect(await told()).not.toMatch(/token|cost/);
  await alice.recordTokens(5);
  expect(await told()).toContain('"tokens_remaining":7995');
});

const WRITES = [
  { name: 'set_price', table: 'main.plans', operation: 'update', key: ['name'], fields: { price: {} } },
];

it.each([
  [0, 1, 0],
  [200, 3, 10],
  [0, 60, 100],
  [0, 2, 30_000],
])(
  'fits the instructions for %i more tables and %i rules of %i characters, with the rules first',
  async (tables, count, length) => {
    const sql = `BEGIN; CREATE TABLE plans (name TEXT PRIMARY KEY, price INTEGER); ${range(tables)
      .map((n) => `CREATE TABLE a_long_name_${n} (a);`)
      .join('')} COMMIT;`;
    const rules = range(count).map((n) =>
      rule(`rule_${n}`, { description: `Obey ${'it '.repeat(length / 3)}` }),
    );
    const { alice } = await openShop({ sql, tables: ['*'], rules, contract: { writes: WRITES } });
    const { client, call } = await overMcp(alice);
    const instructions = client.getInstructions() ?? '';
    expect(instructions.length).toBeLessThanOrEqual(2048);
    expect(instructions).toMatch(/^.{0,300}Never say that a change is made.{0,200}\[rule_0\]/s);
    const isListed = (await client.listTools()).tools.some(({ name }) => name === 'get_instructions');
    expect(isListed).toBe(alice.prompt.length > 2048);
    if (!isListed) return expect(instructions).toBe(alice.prompt);
    for (const part of ['get_instructions', '</data_contract>']) expect(instructions).toContain(part);
    expect((await allPages(call, 'get_instructions')).map(({ text }) => text).join('')).toBe(alice.prompt);
  },
);
