import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { withProgress } from '../../src/cli/verify/progress.js';
import { countersign } from '../support/cli.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { fileWith, shopFlags, verifierFor } from './setup.js';

const verify = (corpus: string, ...flags: string[]) =>
  countersign(['verify', ...shopFlags, '--examples', fileWith(corpus), ...flags]);

describe('verify', () => {
  it.each([
    ['- {sql: SELECT 1, expected: 1}', [], 0],
    ['- {sql: SELECT 2, expected: 1}', [], 1],
    ['- {sql: SELECT 2, expected: 1}', ['--abs-tol', '1'], 0],
    ['[]', [], 1],
    ['- sql: SELECT 1', [], 0],
    ['- sql: SELECT 1', ['--require-answers'], 1],
    ['- sql: SELECT 1', ['--rel-tol', 'x'], 2],
  ])('on %j with %j exits %i', async (corpus, flags, status) => {
    expect((await verify(corpus, ...flags)).status).toBe(status);
  });

  it('names the file, line and key of a malformed corpus, and prints no result', async () => {
    expect(await verify('- sql: SELECT 1\n  expected: lots\n', '--json')).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^countersign: .*examples\.yml:2: \[0\]\.expected: [^\n]*\n$/),
    });
  });

  it("keeps users' text as text in every report", async () => {
    const folder = scratchFolder();
    const id = 'a|b `c` <img src="x"> ]]> @all\n# \u001b[2J &';
    const corpus = JSON.stringify([{ id, sql: 'SELECT 2', expected: 1 }]);
    const { stdout } = await verify(
      corpus,
      '--markdown',
      join(folder, 'r.md'),
      '--junit',
      join(folder, 'x', 'r.xml'),
    );
    expect(stdout).toContain('@all\\n# \\u001b[2J &');
    expect(readFileSync(join(folder, 'r.md'), 'utf8')).toContain(
      '\n| `` a\\|b `c` <img src="x"> ]]> @all # [2J & `` | mismatch | `expected 1, got 2 (relative difference 1)` |\n',
    );
    expect(readFileSync(join(folder, 'x', 'r.xml'), 'utf8')).toContain(
      'name="a|b `c` &lt;img src=&quot;x&quot;&gt; ]]&gt; @all&#10;# \uFFFD[2J &amp;">\n      <failure message="mismatch: ',
    );
  });

  it('fails an empty corpus in JUnit too', async () => {
    const path = join(scratchFolder(), 'r.xml');
    await verify('[]', '--junit', path);
    expect(readFileSync(path, 'utf8')).toContain('<failure message="failed: the corpus has no examples">');
  });

  it('shows progress on a terminal, and erases it', async () => {
    const write = vi.fn();
    vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY: true, write } as never);
    vi.stubEnv('TERM', 'xterm');
    onTestFinished(() => void vi.restoreAllMocks().unstubAllEnvs());
    await withProgress('Reconciling', (await verifierFor()).reconcileMetrics);
    expect(write.mock.calls.join('')).toBe('Reconciling…\r\x1b[KReconciling 1/1\r\x1b[K');
  });
});

const sample = (file: string) => sharedPath('samples', 'data-contracts', 'revenue_agent', file);

describeWith([sharedData('samples', 'data-contracts')], "agentic-data-contracts' revenue sample", () => {
  const target = { contract: sample('contract.yml'), setup: sample('setup.sql') };
  const flags = [
    'verify',
    '--lenient',
    '--json',
    '--db',
    'duckdb::memory:',
    '--contract',
    target.contract,
    '--setup',
    target.setup,
  ];

  it('gives the verdicts that it gives there, row for row', async () => {
    const { status, stdout } = await countersign([...flags, '--examples', sample('verified_examples.yml')]);
    const { ok, examples, details } = JSON.parse(stdout);
    expect([status, ok, details.validation.ok, details.answers.ok]).toEqual([1, false, false, false]);
    expect(examples[0]).toEqual({ id: 'revenue-by-region', validation: 'valid', answer: 'match' });
    expect(
      examples.map(
        ({ validation, answer }: Record<string, string>, index: number) =>
          `${validation} ${details.validation.results[index].engineChecked ? 'planned' : 'static'} ${answer}`,
      ),
    ).toEqual([
      'valid planned match',
      'violation static null',
      'violation static null',
      'violation planned null',
      'valid planned null',
      'violation static null',
      'valid planned match',
      'valid planned mismatch',
      'valid planned unassertable',
    ]);
    expect(details.answers.results).toMatchObject([
      { actualRowCount: 3 },
      { actual: 10700 },
      { absDiff: 900, relDiff: expect.closeTo(0.0918, 4) },
      { actual: null },
    ]);
  });

  it('fails on an overdue review only when asked', async () => {
    const passing = [...flags, '--examples', fileWith('- sql: SELECT 1')];
    expect((await countersign(passing)).status).toBe(0);
    expect((await countersign([...passing, '--fail-on-stale'])).status).toBe(1);
  });

  it('reconciles revenue as customers times revenue per customer', async () => {
    const verifier = await verifierFor(target);
    const sqlOf = (name: string) => `SELECT ${verifier.metric(name).sql_expression} FROM analytics.orders`;
    const result = await verifier.reconcileDecomposition(verifier.metric('total_revenue'), {
      parentSql: sqlOf('total_revenue'),
      operandSql: {
        active_customers: sqlOf('active_customers'),
        revenue_per_customer: sqlOf('revenue_per_customer'),
      },
    });
    expect(result).toMatchObject({
      reconciles: true,
      operands: { active_customers: 4, revenue_per_customer: 2675 },
      actualParent: 10700,
    });
  });
});
