// A set of 10,000 rows, beside one set-based UPDATE of the same values through the bare driver.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Comparison, formatMs, median, millisecondsOf } from './measure.js';
import { openSubjects, ROWS, type Subject } from './sets/subjects.js';
import { LEAD, openWriting } from './writes/open-writing.js';

const ROUNDS = 9;
const WARM_UP = 2;
const MOST_ADDED_MB = 150;

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

const idsUpTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** How far the process grows beyond what it held before, at its highest. */
async function addedMegabytes(work: () => Promise<unknown>): Promise<number> {
  collect();
  const before = process.memoryUsage.rss();
  let peak = before;
  const sampler = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 1);
  await work().finally(() => clearInterval(sampler));
  return (Math.max(peak, process.memoryUsage.rss()) - before) / 2 ** 20;
}

async function compare(subject: Subject): Promise<Comparison[]> {
  let onCommit = () => {};
  const { writes, caller, storage, reviews, close } = await openWriting(subject, { max_rows: ROWS }, () =>
    onCommit(),
  );
  let serial = 0;
  const citiesFor = (count: number): string[] => idsUpTo(count).map((id) => `city ${id} of ${serial++}`);
  const rowsOf = (count: number) =>
    citiesFor(count).map((city, index) => ({ key: { id: index + 1 }, values: { city } }));
  const propose = async (rows: object[]) =>
    (await writes.propose('move', { caller }, { rows })).status.entryId;
  try {
    const first = rowsOf(ROWS);
    await propose(rowsOf(2));
    const added = await addedMegabytes(() => propose(first));
    const samples = {
      bare: [] as number[],
      set: [] as number[],
      large: [] as number[],
      small: [] as number[],
    };
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      const [few, all, cities] = [rowsOf(ROWS / 10), rowsOf(ROWS), citiesFor(ROWS)];
      let entryId = '';
      const small = await millisecondsOf(() => propose(few));
      const large = await millisecondsOf(async () => {
        entryId = await propose(all);
      });
      // No person approves before the proposal's own audit record is sealed, and its words are indexed.
      await reviews.list(LEAD, { search: { text: 'city' }, limit: 1 });
      collect();
      const committed = new Promise<void>((resolve) => {
        onCommit = resolve;
      });
      const set = await millisecondsOf(() =>
        Promise.all([committed, reviews.decide(LEAD, entryId, { decision: 'approve' })]),
      );
      await writes.executeApproved();
      const { outcome } = await reviews.get(LEAD, entryId);
      if (outcome?.code !== 'applied') throw new Error(`a set ended as: ${outcome?.message}`);
      await storage.audit.flush();
      await reviews.list(LEAD, { search: { text: 'city' }, limit: 1 });
      collect();
      const bare = await millisecondsOf(() => subject.bareUpdate(idsUpTo(ROWS), cities));
      if (round >= 0)
        for (const [name, ms] of Object.entries({ bare, set, large, small })) samples[name as 'set'].push(ms);
    }
    const beside = (
      name: string,
      ours: number,
      baseline: number,
      what: string,
      most: number,
    ): Comparison => ({
      name: `${subject.name}: ${name}`,
      ours: formatMs(ours),
      baseline: `${formatMs(baseline)} (${what})`,
      target: `at most ${most}×: ${(ours / baseline).toFixed(1)}×`,
      met: ours <= most * baseline,
    });
    return [
      beside(
        '10,000 rows, from approval to commit',
        median(samples.set),
        median(samples.bare),
        'one bare UPDATE',
        3,
      ),
      beside('proposing 10,000 rows', median(samples.large), median(samples.small), '1,000 rows', 12),
      {
        name: `${subject.name}: memory that proposing them adds`,
        ours: `${added.toFixed(0)} MB`,
        baseline: 'none',
        target: `under ${MOST_ADDED_MB} MB`,
        met: added < MOST_ADDED_MB,
      },
    ];
  } finally {
    await close();
  }
}

export default async function (): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for await (const subject of openSubjects()) comparisons.push(...(await compare(subject)));
  return comparisons;
}
