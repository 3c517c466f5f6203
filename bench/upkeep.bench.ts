// The longest that each kind of housekeeping holds the event loop on a SQLite Docket, beside an idle loop's longest gap.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { createGate } from '../dist/gate/index.js';
import { openStorage } from '../dist/stores/open-storage.js';
import { AT, fileOne, proposalOf } from '../test/stores/proposals.js';
import { type Comparison, formatMs } from './measure.js';

const RECORDS = Number(process.env.COUNTERSIGN_BENCH_RECORDS ?? 1_000_000);
const ENTRIES = RECORDS / 200;
const SET_ROWS = 10_000;
const TARGET_MS = 50;
const DAY = 86_400_000;
const EVERYONE = { allTenants: true } as const;

const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

async function longestStall(work: () => Promise<unknown>) {
  const start = performance.now();
  const longest = { wall: 0, cpu: 0 };
  let last = { wall: start, cpu: cpuMs() };
  const look = () => {
    const now = { wall: performance.now(), cpu: cpuMs() };
    longest.wall = Math.max(longest.wall, now.wall - last.wall);
    longest.cpu = Math.max(longest.cpu, now.cpu - last.cpu);
    last = now;
  };
  const timer = setInterval(look, 1);
  await work();
  look();
  clearInterval(timer);
  return { ...longest, total: performance.now() - start };
}

/** As a change set's rows are kept, by column: a key, three new values and three old ones. */
function annexOf(rows: number) {
  const column = (make: (n: number) => unknown) => Array.from({ length: rows }, (_, n) => make(n));
  const fields = (age: string, city: string) => [
    column((n) => `${age}${n}@example.com`),
    column((n) => `${n} Rua das Flores`),
    column(() => city),
  ];
  const step = { key: [column((n) => n)], after: fields('new', 'Braga'), before: fields('old', 'Porto') };
  return `[${JSON.stringify([step])},\n${JSON.stringify([column(() => null)])}]`;
}

async function measure(url: string): Promise<Comparison[]> {
  let now = Date.parse(AT);
  const clock = { now: () => new Date(now) };
  const storage = await openStorage(url, { clock });
  const { audit, docket } = storage;
  const gate = createGate({ docket, clock });
  const outbox = await storage.outbox('hook');
  const idle = await longestStall(() => sleep(2000));
  const comparisons: Comparison[] = [];
  const note = async (name: string, work: () => Promise<unknown>) => {
    const { wall, cpu, total } = await longestStall(work);
    comparisons.push({
      name: `Longest stall: ${name}`,
      ours: `${formatMs(wall)} (${formatMs(cpu)} of CPU), in ${formatMs(total)}`,
      baseline: `${formatMs(idle.wall)} when idle`,
      target: `under ${TARGET_MS} ms`,
      met: wall < TARGET_MS,
    });
  };
  const [records, entries] = [RECORDS, ENTRIES].map((count) => count.toLocaleString('en'));

  await note(`storing ${records} audit records`, async () => {
    for (let n = 0; n < RECORDS; n++, now += 1000) {
      if (n % 50 === 0) await nextTurn();
      const detail = { tool: 'run_query', sql: `SELECT city FROM customers WHERE id = ${n}`, rowCount: 1 };
      await audit.record({
        kind: 'read',
        tenant: 'acme',
        principal: 'ana',
        contractDigest: 'sha256:abc',
        detail,
      });
    }
    await audit.flush();
  });
  await note('retention, with none of them to remove', () => audit.trim(new Date(AT)));
  for (let n = 0; n < ENTRIES; n += 100)
    await Promise.all(Array.from({ length: 100 }, (_, more) => fileOne(gate, proposalOf(n + more))));
  await fileOne(gate, proposalOf('set', { annex: annexOf(SET_ROWS) }));
  await audit.flush();
  await note(`a webhook catching up on them, and on ${entries} entries`, async () => {
    while ((await outbox.claim({ limit: 100, leaseMs: DAY, expiringWithinMs: DAY })).length > 0);
  });
  await note('indexing those entries, and a set of 10,000 rows', () => storage.indexEntries());
  now += DAY;
  await note('expiring them', async () => {
    while ((await gate.expireDue(EVERYONE, 100)).more);
    await audit.flush();
  });
  await note('retiring them', async () => {
    while ((await docket.retire(EVERYONE, 100, clock.now())).more);
  });
  await note('retention, removing every audit record', async () => {
    if ((await audit.trim(clock.now())) < RECORDS) throw new Error('retention left records behind');
  });
  await storage.close();
  return comparisons;
}

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    return await measure(`sqlite:${join(folder, 'docket.sqlite')}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
