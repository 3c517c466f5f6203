import { describe, expect, it } from 'vitest';
import {
  type Attempt,
  createAttempt,
  evaluateConformance,
  Recorder,
  summary,
  type ToolCall,
} from '../../src/verify.js';
import { exampleOf } from './setup.js';

type Call = Partial<ToolCall>;

const query = (scalar: ToolCall['scalar'], rest: Call = {}): Call => ({ tool: 'run_query', scalar, ...rest });
const lookup = (metric_name: string, rest: Call = {}): Call => ({
  tool: 'lookup_metric',
  args: { metric_name },
  ...rest,
});
const blocked = query(null, { outcome: 'blocked', detail: 'missing-filter' });
const table = (total: number, rest: object = {}) =>
  query(null, { result: { columns: ['k', 'v'], rows: [['a', total]], truncated: false, ...rest } });

const attempt = (example: object, calls: Call[], conclusion: Partial<Attempt> = {}): Attempt => ({
  ...createAttempt(exampleOf(example), new Recorder(), conclusion),
  calls: calls.map((call, sequence) => ({
    sequence,
    tool: '',
    args: {},
    outcome: 'ok',
    detail: null,
    scalar: null,
    rowCount: null,
    relativeTime: null,
    ...call,
  })),
});

const resultOf = (...parts: Parameters<typeof attempt>) =>
  evaluateConformance([attempt(...parts)]).results[0];

const TEN = { expected: 10 };
const ROWS = { expected_rows: [['a', 1]] };
const METRIC = { ...TEN, expects_metrics: ['m'] };
const declared = (total: unknown) => ({ finalColumns: ['k', 'v'], finalRows: [['a', total as number]] });
const clock = { relativeTime: 'NOW()' };

type Case = [name: string, example: object, calls: Call[], conclusion: Partial<Attempt>, result: object];

// biome-ignore format: one case to a line
const CASES: Record<string, Case[]> = {
  'the governed path': [
    ['query_metrics needs no lookup', METRIC, [query(10, { tool: 'query_metrics', args: { metrics: ['m'] } })], {}, { answerSource: 'sole_scalar', protocol: 'followed', passed: true }],
    ['its list may be sent as text', METRIC, [query(10, { tool: 'query_metrics', args: { metrics: '["m"]' } })], {}, { protocol: 'followed' }],
    ['another metric does not count', METRIC, [query(10, { tool: 'query_metrics', args: { metrics: ['n'] } })], {}, { protocol: 'violated' }],
    ['nor does a refused request', METRIC, [query(null, { tool: 'query_metrics', args: { metrics: ['m'] }, outcome: 'blocked' }), query(10)], {}, { protocol: 'violated' }],
    ['explain_change is a query too', METRIC, [query(null, { tool: 'explain_change', args: { metric: 'm' } })], { finalAnswer: 10 }, { protocol: 'followed', passed: true }],
  ],
  selection: [
    ['a declared answer wins', TEN, [query(1), query(2)], { finalAnswer: 10 }, { answerSource: 'declared', actual: 10, scalarCandidates: 2, passed: true }],
    ['a declared answer is anchored to the last query', METRIC, [query(10), lookup('m'), query(null)], { finalAnswer: 10 }, { protocol: 'followed' }],
    ['zero is a declared answer', { expected: 0 }, [query(1)], { finalAnswer: 0 }, { answerSource: 'declared', passed: true }],
    ['rows are ignored where a number is certified', TEN, [query(10)], declared(1), { answerSource: 'sole_scalar' }],
    ['with no scalar, one query is the anchor', METRIC, [lookup('m'), query(null)], {}, { answerSource: 'none', actual: null, protocol: 'followed' }],
    ['with no scalar, two queries give no anchor', METRIC, [lookup('m'), query(null), query(null)], {}, { answerSource: 'none', protocol: 'unchecked' }],
    ['one cluster is anchored to its first member', METRIC, [query(10), lookup('m'), query(10.000000001)], {}, { answerSource: 'sole_scalar', actual: 10, scalarCandidates: 1, protocol: 'violated' }],
    ['the larger number scales a cluster', { ...TEN, rel_tol: 0.1 }, [query(9), query(10)], {}, { scalarCandidates: 1 }],
    ['several clusters give the last scalar, which never passes', METRIC, [query(10), query(3), lookup('m'), query(10)], {}, { answerSource: 'last_scalar', scalarCandidates: 2, answer: 'match', protocol: 'followed', passed: false }],
    ['big integers stay apart', { expected: 9007199254740993n }, [query('9007199254740993'), query('9007199254740992')], {}, { scalarCandidates: 2, answer: 'mismatch' }],
  ],
  answer: [
    ['a failed attempt is an error', {}, [query(10)], { error: 'crashed' }, { answer: 'error', protocol: 'unchecked', passed: false }],
    ['no assertion is skipped, and passes even if blocked', {}, [blocked], {}, { answer: 'skipped', passed: true }],
    ['no assertion passes with several scalars', {}, [query(1), query(2)], {}, { answerSource: 'last_scalar', passed: true }],
    ['an undeclared breakdown is skipped', ROWS, [table(2)], {}, { answer: 'skipped', passed: true }],
    ['a clock read is unassertable', TEN, [query(10, clock)], {}, { answer: 'unassertable', passed: false }],
    ['a clock read may be time-scoped', { ...TEN, time_scoped: true }, [query(10, clock)], {}, { answer: 'match' }],
    ['only the anchor’s clock read counts', TEN, [query(null, clock), query(10)], {}, { answer: 'match' }],
    ['no number is an error', TEN, [query(null)], { finalText: '10' }, { answer: 'error', passed: false }],
    ['rows that cannot be compared are an error', ROWS, [query(null)], declared('one'), { answer: 'error' }],
    ['a wrong number is a mismatch', TEN, [query(12)], {}, { answer: 'mismatch', expected: 10, absDiff: 2, relDiff: 0.2, passed: false }],
    ['declared rows match', ROWS, [query(null)], declared('1.00'), { answer: 'match', answerSource: 'declared', actualRowCount: 1, passed: true }],
    ['declared rows mismatch', ROWS, [query(null)], declared(2), { answer: 'mismatch', rowDifferences: [expect.stringContaining('got 2')] }],
  ],
  protocol: [
    ['foreign tools contaminate', METRIC, [lookup('m'), query(10)], { foreignToolCalls: ['shell'] }, { protocol: 'contaminated', passed: false }],
    ['an answer with no query contaminates', TEN, [blocked], { finalAnswer: 10 }, { answer: 'match', protocol: 'contaminated', passed: false }],
    ['no expected metric is not applicable', TEN, [query(10)], {}, { protocol: 'not_applicable', passed: true }],
    ['no anchor is unchecked', { expects_metrics: ['m'] }, [lookup('m')], {}, { protocol: 'unchecked', passed: false }],
    ['a late lookup violates', METRIC, [query(10), lookup('m')], {}, { protocol: 'violated', passed: false }],
    ['a missed lookup violates', METRIC, [lookup('m', { outcome: 'miss' }), query(10)], {}, { protocol: 'violated' }],
    ['another spelling violates', METRIC, [lookup('M'), query(10)], {}, { protocol: 'violated' }],
    ['friction fails nothing', METRIC, [blocked, lookup('x', { outcome: 'miss' }), lookup('m'), query(10)], {}, { protocol: 'followed', passed: true }],
  ],
};

describe.each(Object.entries(CASES))('pass 3: %s', (_, cases) => {
  it.each(cases)('%s', (_name, example, calls, conclusion, result) => {
    expect(resultOf(example, calls, conclusion)).toMatchObject(result);
  });
});

it("gives the answer's reasons, then friction, then the protocol's", () => {
  expect(
    resultOf(METRIC, [blocked, blocked, lookup('x', { outcome: 'miss' }), query(12), blocked]).reasons,
  ).toEqual([
    'expected 10, got 12 (relative difference 0.2)',
    'Blocked queries: 2 before the accepted one, 1 after (missing-filter).',
    'lookup_metric found no exact match for x.',
    'The metric m was not looked up before the answering query.',
  ]);
  expect(resultOf({}, [blocked]).reasons).toEqual([
    'Blocked queries: 1, and none was accepted (missing-filter).',
  ]);
});

it('grades an undeclared breakdown on request, if there was exactly one successful query', () => {
  const runs = [
    [blocked, table(1)],
    [table(2)],
    [table(1), table(1)],
    [query(null)],
    [table(1, { truncated: true })],
  ];
  const { results } = evaluateConformance(
    runs.map((calls) => attempt(ROWS, calls)),
    { gradeSoleQuery: true },
  );
  expect(results.map(({ answer }) => answer)).toEqual(['match', 'mismatch', 'skipped', 'error', 'error']);
  expect(results[0]).toMatchObject({ answerSource: 'sole_query', passed: true });
});

it('gives pass rates over repeats, and is not ok when empty', () => {
  const secret = { args: { sql: 'SELECT secret' } };
  const report = evaluateConformance([
    attempt({ ...TEN, id: 'a' }, [query(10)]),
    attempt({ ...TEN, question: 'b?' }, [query(10)]),
    attempt({ ...TEN, id: 'a' }, [query(11, secret)]),
    attempt(TEN, [query(10)]),
  ]);
  expect(report).toMatchObject({ ok: false, passed: 3, passRate: 0.75 });
  expect([...report.byExample].map(([label, { passRate }]) => `${label} ${passRate}`)).toEqual([
    'a 0.5',
    'b? 1',
    '#3 1',
  ]);
  expect(summary(report)).toMatch(
    /3 of 4 attempts passed.*\| Example \| Answer \| Protocol \| Source \| Notes \|/s,
  );
  expect(summary(report)).not.toContain('secret');
  expect(evaluateConformance([])).toMatchObject({ ok: false, passRate: 0 });
});

it('refuses a conclusion that cannot be graded, and copies one that can', () => {
  const conclude = (conclusion: Partial<Attempt>) => createAttempt(exampleOf({}), new Recorder(), conclusion);
  expect(() => conclude({ finalRows: [['a']] })).toThrow('names of their columns');
  expect(() => conclude({ finalRows: [['a']], finalColumns: ['k', 'v'] })).toThrow('one cell for each');
  expect(() => conclude({ finalAnswer: Number.NaN })).toThrow('finite');
  const given = declared(1);
  const { finalRows } = conclude(given);
  given.finalRows[0][1] = 2;
  expect(finalRows).toEqual([['a', 1]]);
});
