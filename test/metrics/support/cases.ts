import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { MetricRefusal, type MetricRequest } from '../../../src/metrics/index.js';
import { describeWith, type Need, sharedPath } from '../../support/needs.js';
import { type Asking, type EngineName, plain, sorted } from './asking.js';
import { metricflowNeeds, openMetricflow } from './metricflow.js';

interface Case extends MetricRequest {
  id: string;
  tags: string[];
  columns: string[];
  rows: unknown[][];
  ordered_rows?: unknown[][];
  note?: string;
}

const readCases = (): Case[] =>
  readFileSync(sharedPath('metric-cases', 'cases.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const isClose = (a: unknown, b: unknown) =>
  a === b ||
  (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b)));

/** The note of one case gives a second right answer. */
function answersOf({ rows, ordered_rows, note }: Case) {
  const answer = (ordered_rows ?? rows).map((row) => row.map((value) => plain(value)));
  const tied: Record<string, number> = { user_2: 1, fb_ad_1: 2 / 3 };
  const other: Record<string, number | null> = { user_2: null, fb_ad_1: 1 };
  const withTie = (values: typeof other) =>
    answer.map(([key, value]) => [key, `${key}` in values ? values[`${key}`] : value]);
  return note?.startsWith('Not deterministic') ? [withTie(tied), withTie(other)] : [answer];
}

async function verdictOf(gateway: Asking, each: Case) {
  try {
    const columns = gateway.compile(each).columns.map(({ name }) => name);
    if (columns.join() !== each.columns.join()) return `wrong: has the columns ${columns}`;
    const arrange = each.ordered_rows ? (rows: unknown[][]) => rows : sorted;
    const rows = arrange(await gateway.rows(each));
    const differs = (answer: unknown[][]) =>
      arrange(answer).findIndex(
        (row, at) => !row.every((value, column) => isClose(rows[at]?.[column], value)),
      );
    const answers = answersOf(each);
    if (answers.some((answer) => answer.length === rows.length && differs(answer) === -1)) return 'right';
    const at = differs(answers[0] ?? []);
    return `wrong: ${rows.length} rows for ${each.rows.length}, and ${rows[at]} for ${arrange(answers[0] ?? [])[at]}`;
  } catch (error) {
    return error instanceof MetricRefusal ? error.code : `failed: ${error}`;
  }
}

async function notRight(gateway: Asking, cases: Case[]) {
  const verdicts: Record<string, string> = {};
  for (const each of cases) {
    const verdict = await verdictOf(gateway, each);
    if (verdict !== 'right') verdicts[each.id] = verdict;
  }
  return verdicts;
}

/** Its expected rows lack a day that the same request has with no range. */
const isInDispute = ({ tags }: Case) =>
  ['cumulative', 'offset', 'time_range'].every((tag) => tags.includes(tag));

/** A query costs Trino most of a second. */
const SLOW = { timeout: 3_600_000 };

export function describeCases(engine: EngineName, needs: Need[], step = 1) {
  const sampled = (cases: Case[]) => cases.filter((each, at) => at % step === 0 || isInDispute(each));
  describeWith([...metricflowNeeds, ...needs], `MetricFlow's cases on ${engine}`, () => {
    let opened: Awaited<ReturnType<typeof openMetricflow>>;
    beforeAll(async () => {
      opened = await openMetricflow(engine);
    });
    afterAll(() => opened.close());

    it('are right, or else refused by name', SLOW, async () => {
      const cases = readCases();
      const refused = cases.filter(
        (each) =>
          isInDispute(each) || (!['duckdb', 'trino'].includes(engine) && each.tags.includes('approximate')),
      );
      expect(refused.length / cases.length).toBeLessThan(0.01);
      expect(await notRight(opened.withSpine, sampled(cases))).toEqual(
        Object.fromEntries(refused.map(({ id }) => [id, 'unsupported-metric'])),
      );
    });

    it('come out the same with a calendar made in the query', SLOW, async () => {
      // The rest list a spine from end to end, or need its custom grain.
      const cases = readCases().filter(
        (each) =>
          each.tags.some((tag) => ['offset', 'cumulative', 'fill_nulls'].includes(tag)) &&
          !each.tags.includes('custom_grain') &&
          !isInDispute(each) &&
          (each.time_range || !/all_time|fill_nulls_with_0$|time_spine/.test(each.metrics.join())),
      );
      expect(cases.length).toBeGreaterThan(40);
      expect(await notRight(opened.withoutSpine, sampled(cases))).toEqual({});
    });
  });
}
