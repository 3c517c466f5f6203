// Each query under the policy, beside the same query with its filter written by hand.
import { deepStrictEqual, ok } from 'node:assert';
import { type Comparison, formatMs, millisecondsOf, takeTurns } from '../measure.js';
import { LOOKUP, QUERIES, type Query } from './queries.js';
import { LINES, openContract, policyContract, ruledContract } from './shop.js';
import { openSide, type Read } from './side.js';

const MOST_RATIO = 1.25;
const MOST_CASES = 300;
const FEWEST_CASES = 11;
/** A slow query gets fewer cases, so that one pass over them takes about this long. */
const PASS_MS = 1500;
const PASSES = 3;
/** Node compiles the read path for speed only after some thousands of reads. */
const WARM_UP = { reads: 3000, ms: 8000 };

/** A prime stride spreads the cases over keys and tenants. */
const lineOfCase = (index: number) => (12_345 + index * 611_953) % LINES;

/** Runs both sides on the same cases, which also warms them, and returns the cases. */
async function agreedCases(ours: Read, theirs: Read) {
  const lines: number[] = [];
  for (let spent = 0; lines.length < (spent < PASS_MS ? MOST_CASES : FEWEST_CASES); ) {
    const line = lineOfCase(lines.length);
    spent += await millisecondsOf(async () => {
      const rows = await ours(line);
      ok(rows.length > 0, 'a query found nothing');
      deepStrictEqual(rows, await theirs(line));
    });
    lines.push(line);
  }
  return lines;
}

async function warmUp(reads: readonly Read[]) {
  const end = performance.now() + WARM_UP.ms;
  for (let index = 0; index < WARM_UP.reads && performance.now() < end; index++)
    for (const read of reads) await read(lineOfCase(index));
}

async function pair(ours: Read, theirs: Read) {
  const lines = await agreedCases(ours, theirs);
  const cycling = (read: Read, first: number) => {
    let next = first;
    return () => read(lines[next++ % lines.length] ?? 0);
  };
  // The sides start half the cases apart, so that neither finds its rows warmed by the other.
  const medians = await takeTurns(
    { ours: cycling(ours, 0), theirs: cycling(theirs, lines.length >> 1) },
    { warmUp: 0, rounds: lines.length * PASSES },
  );
  return { ...medians, ratio: medians.ours / medians.theirs };
}

const informs = (name: string, baseline: string, times: Awaited<ReturnType<typeof pair>>): Comparison => ({
  name,
  ours: formatMs(times.ours),
  baseline: `${formatMs(times.theirs)} (${baseline})`,
  target: `none: ${times.ratio.toFixed(2)}`,
  met: null,
});

/** `nativeUrl` is a role under PostgreSQL's own row-level security. */
export async function compareReads(engine: string, url: string, nativeUrl?: string): Promise<Comparison[]> {
  const policy = await openSide(url, policyContract);
  const ruled = await openSide(url, ruledContract);
  const open = await openSide(url, openContract);
  const native = nativeUrl === undefined ? null : await openSide(nativeUrl, openContract);

  async function compare({ name, fenced, sql, byHand }: Query): Promise<Comparison[]> {
    const whole = await pair(policy.governed(sql), ruled.governed(byHand));
    const alone = await pair(policy.onEngine(sql), open.onEngine(byHand));
    const ratios = `${whole.ratio.toFixed(2)} (${alone.ratio.toFixed(2)} on the engine)`;
    const comparison = {
      name: `${engine}: ${name}`,
      ours: `${formatMs(whole.ours)} (${formatMs(alone.ours)} on the engine)`,
      baseline: `${formatMs(whole.theirs)} (${formatMs(alone.theirs)} on the engine), filtered by hand`,
      target: `${fenced ? 'none' : `at most ${MOST_RATIO} times as long`}: ${ratios}`,
      met: fenced ? null : Math.max(whole.ratio, alone.ratio) <= MOST_RATIO,
    };
    if (!native) return [comparison];
    const times = await pair(native.onEngine(sql), open.onEngine(byHand));
    return [comparison, informs(`${engine}'s own row-level security: ${name}`, 'filtered by hand', times)];
  }

  try {
    await warmUp([policy.governed(LOOKUP.sql), ruled.governed(LOOKUP.byHand)]);
    const comparisons: Comparison[] = [];
    for (const query of QUERIES) comparisons.push(...(await compare(query)));
    const checked = await pair(ruled.governed(LOOKUP.byHand), open.governed(LOOKUP.byHand));
    return [...comparisons, informs(`${engine}: the lookup by hand, under any rule`, 'under none', checked)];
  } finally {
    await Promise.all([policy.close(), ruled.close(), open.close(), native?.close()]);
  }
}
