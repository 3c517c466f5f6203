import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseContract } from '../../src/index.js';
import { Recorder } from '../../src/verify.js';
import { tokensIn } from '../clients/over-mcp.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { FEBRUARY, metricContract, ORDERS, openMetricShop } from './metric-shop.js';
import { openShop } from './shop.js';

const TOOLS = ['query_metrics', 'list_dimensions', 'explain_change'];

it('offers the tools, and steers to them, only where there are metrics', async () => {
  const { alice } = await openMetricShop();
  expect(alice.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(TOOLS));
  for (const tool of TOOLS) expect(alice.prompt).toContain(tool);
  const plain = (await openShop({ engine: 'duckdb' })).alice;
  expect(JSON.stringify([plain.tools, plain.prompt])).not.toMatch(new RegExp(TOOLS.join('|')));
});

it.each(TOOLS)('keeps the name %s from a declared write', (name) => {
  const writes = [{ name, table: 'main.orders', operation: 'delete', key: ['id'] }];
  expect(() => parseContract(metricContract('main', {}, { writes }))).toThrow(/built-in/);
});

it("answers as run_query does, for dbt's forms and a strict client's blanks too", async () => {
  const { alice } = await openMetricShop();
  const { data } = await alice.call('query_metrics', {
    metrics: ['revenue', 'orders'],
    group_by: ['metric_time__month'],
    order_by: ['-metric_time__month'],
  });
  expect(data).toMatchObject({
    time_zone: 'UTC',
    columns: ['metric_time__month', 'revenue', 'orders'],
    rows: [
      ['2025-02-01', '130.10', 4],
      ['2025-01-01', '60.00', 3],
    ],
    row_count: 2,
  });
  const blanks = { where: '', time_range: { start: '', end: null }, limit: null, via: null, time_zone: '' };
  for (const order_by of [
    [{ name: 'metric_time', grain: 'MONTH', descending: true }],
    '-metric_time__month',
  ]) {
    const group_by = [{ name: 'metric_time', type: 'time_dimension', grain: 'MONTH' }];
    const sent = await alice.call('query_metrics', {
      metrics: '["revenue", "orders"]',
      group_by,
      order_by,
      ...blanks,
    });
    expect(sent.data?.rows, sent.text).toEqual(data?.rows);
  }
});

it('refuses an argument that it does not know, rather than answer without it', async () => {
  const { alice } = await openMetricShop();
  for (const slip of [
    { filter: "orders.city = 'Oslo'" },
    { time_range: { from: '2025-02-01' } },
    { limit: -1 },
  ])
    expect((await alice.call('query_metrics', { metrics: ['revenue'], ...slip })).refusal?.code).toBe(
      'invalid-arguments',
    );
});

it('lists dimensions, and treats a hidden metric as one that does not exist', async () => {
  const { alice } = await openMetricShop();
  expect((await alice.call('list_dimensions', { metrics: 'revenue', search: 'city' })).data).toEqual({
    dimensions: [{ name: 'orders.city', type: 'categorical' }],
  });
  const [hidden, missing] = await Promise.all(
    ['payroll', 'payrolx'].map((name) => alice.call('list_dimensions', { metrics: [name] })),
  );
  expect(hidden?.refusal).toEqual({ kind: 'blocked', code: 'unknown-metric' });
  expect(missing?.text.replace('payrolx', 'payroll')).toBe(hidden?.text);
});

it('records each request beside its SQL, and charges a retry for a refusal', async () => {
  const docket = `sqlite:${join(scratchFolder(), 'docket.sqlite')}`;
  const { gateway } = await openMetricShop({ docket, contract: { resources: { max_retries: 1 } } });
  const recorder = new Recorder();
  const alice = gateway.session({ principal: 'alice', recorder });
  const ask = (metric: string) => alice.call('query_metrics', { metrics: [metric], time_range: FEBRUARY });
  await ask('revenue');
  expect((await ask('revenu')).data).toMatchObject({
    code: 'unknown-metric',
    choices: expect.arrayContaining(['revenue']),
  });
  expect((await ask('revenue')).refusal?.code).toBe('budget-exceeded');
  expect(recorder.consume()[0]).toMatchObject({ tool: 'query_metrics', scalar: 130.1 });
  await gateway.close();
  const { stdout } = await countersign(['audit', 'export', '--docket', docket]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      kind: 'read',
      detail: {
        tool: 'query_metrics',
        request: JSON.stringify({ metrics: ['revenue'], time_range: FEBRUARY }),
        tables: ['main.orders'],
        sql: expect.stringContaining('amount'),
      },
    },
    { kind: 'refusal', detail: { code: 'unknown-metric', request: expect.stringContaining('"revenu"') } },
    { kind: 'refusal', detail: { code: 'budget-exceeded' } },
  ]);
});

it('cuts a long answer between rows, with advice that needs no SQL', async () => {
  const sql = `${ORDERS} INSERT INTO orders SELECT n, 'acme', 'c' || n, 1, 0, '2025-02-02' FROM range(10, 900) t(n)`;
  const { alice } = await openMetricShop({ sql, maxReplyTokens: 1000 });
  const { text } = await alice.call('query_metrics', { metrics: ['revenue'], group_by: ['orders.city'] });
  expect(tokensIn(text)).toBeLessThan(1000);
  expect(JSON.parse(text)).toMatchObject({ truncated: true, note: expect.stringContaining('coarser grain') });
});
