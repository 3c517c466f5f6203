import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { createdWith } from '../engines/subjects.js';
import { metricContract, ORDERS } from '../gateway/metric-shop.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

let flags: string[];
beforeAll(async () => {
  const contract = join(scratchFolder(), 'contract.json');
  writeFileSync(contract, JSON.stringify(metricContract()));
  flags = ['--contract', contract, '--db', await createdWith('duckdb', ORDERS), '--principal', 'alice'];
});
const metrics = (...words: string[]) => countersign(['metrics', ...flags, ...words]);

it('computes metrics for a caller', async () => {
  const asked = [
    'revenue,orders',
    '--group-by',
    'orders.city',
    '--start',
    '2025-02-01',
    '--order-by',
    '-revenue',
    '--limit',
    '2',
  ];
  const { status, stdout, stderr } = await metrics(...asked, '--json');
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    time_zone: 'UTC',
    columns: ['orders.city', 'revenue', 'orders'],
    rows: [
      ['Lima', '70.10', 1],
      ['Oslo', '35.00', 1],
    ],
  });
});

it("prints a query that gives the same answer, with the caller's filter in it", async () => {
  const { stdout } = await metrics('revenue', '--sql');
  expect(stdout).toContain("'acme'");
  expect((await countersign(['query', ...flags, stdout])).stdout).toContain('190.10');
});

it('lists the metrics and dimensions that the caller may see', async () => {
  const { stdout } = await metrics();
  expect(stdout).toContain('revenue');
  expect(stdout).not.toContain('payroll');
  expect((await metrics('revenue', '--dimensions', '--search', 'city')).stdout).toMatch(
    /orders\.city +categorical/,
  );
});

it('exits 1 for a request that it refuses, and names the choices', async () => {
  expect(await metrics('revenu')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/revenue.*\[unknown-metric\]/),
  });
});
