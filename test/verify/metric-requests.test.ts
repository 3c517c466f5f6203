import { expect, it } from 'vitest';
import { parseContract } from '../../src/index.js';
import { loadExamples, openStaticVerifier, parseExamples } from '../../src/verify.js';
import { createdWith } from '../engines/subjects.js';
import { metricContract, ORDERS } from '../gateway/metric-shop.js';
import { fileWith, verifierFor } from './setup.js';

const contract = parseContract(metricContract());

it('validates and answers examples that are metric requests', async () => {
  const examples = await loadExamples(
    fileWith(`
- { principal: alice, metrics: revenue, time_range: { start: 2025-02-01, end: 2025-02-28 }, expected: 130.1 }
- principal: alice
  Metrics: [orders]
  group_by: [{ name: metric_time, grain: MONTH }]
  expected_rows: [[2025-01-01, 3], [2025-02-01, 4]]
- { principal: alice, metrics: [revenue], where: "orders.city = 'Oslo'", expected: 1065 }
- { principal: alice, metrics: [revenue], group_by: [orders.town] }
- { principal: alice, metrics: [payroll], expect_blocked: unknown-metric }
- { principal: alice, metrics: [revenu], expect_blocked: true }`),
  );
  const verifier = await verifierFor({ contract, db: await createdWith('duckdb', ORDERS), setup: undefined });
  const validation = await verifier.validateExamples(examples);
  expect(validation.results.map(({ status }) => status).join(' ')).toBe(
    'valid valid valid violation valid violation',
  );
  expect(validation.results[3]?.reasons[0]).toContain('orders.town');
  expect((await verifier.checkExampleAnswers(validation)).results).toMatchObject([
    { status: 'match' },
    { status: 'match' },
    { status: 'mismatch', actual: 65 },
  ]);
});

it('leaves a request unchecked with no database', async () => {
  const verifier = await openStaticVerifier({ contract, dialect: 'duckdb' });
  const { results } = await verifier.validateExamples(parseExamples([{ metrics: ['revenue'] }]));
  expect(results).toMatchObject([{ status: 'unchecked' }]);
});

it("keeps a request's keys as metadata beside sql", () => {
  expect(parseExamples([{ sql: 'SELECT 1', metrics: ['m'], limit: 'none' }])).toMatchObject([
    { request: null, metadata: { metrics: ['m'], limit: 'none' } },
  ]);
});

it.each([
  ['groupby: [a]', 'Did you mean "group_by"'],
  ['limit: many', ':2: '],
  ['time_range: { from: 2025-01-01 }', '"from"'],
])('refuses a request with %s', async (line, told) => {
  await expect(loadExamples(fileWith(`- metrics: [revenue]\n  ${line}`))).rejects.toThrow(told);
});
