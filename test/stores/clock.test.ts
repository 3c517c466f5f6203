import { expect, it, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/common/clock.js';
import { createGate } from '../../src/gate/index.js';
import { startHousekeeping } from '../../src/stores/housekeeping.js';
import { openShop } from '../gateway/shop.js';
import { collect, describeOnEachStore, manualClock, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

// Housekeeping's pauses are cut short.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original<typeof import('node:timers/promises')>();
  const setTimeout: typeof timers.setTimeout = (ms = 0, ...rest) =>
    timers.setTimeout(Math.min(ms, 50), ...rest);
  return { ...timers, setTimeout };
});

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const CLAIM = { limit: 1, leaseMs: MINUTE, expiringWithinMs: 0 };

describeOnEachStore('a clock that jumps', (freshUrl) => {
  it('locks no agent out of its budget', async () => {
    const clock = manualClock();
    const contract = { resources: { max_retries: 1 } };
    const { alice } = await openShop({ contract, clock, docket: await freshUrl() });
    const code = async (sql: string) => (await alice.call('run_query', { sql })).refusal?.code ?? 'ok';
    clock.advance(HOUR);
    await code('DELETE FROM plans');
    // Machines' clocks differ a little, and that gives no fresh budget.
    clock.advance(-5000);
    expect(await code('SELECT 1')).toBe('budget-exceeded');
    clock.advance(-HOUR);
    expect([await code('SELECT 1'), await code('SELECT 1')]).toEqual(['ok', 'ok']);
    await code('DELETE FROM plans');
    expect(await code('SELECT 1')).toBe('budget-exceeded');
  });

  // Today is day 100, and retention runs once for each cut-off.
  it.each([
    ['a record of a day yet to come', [10, 11, 900, 12, 13, 80], [70], [80]],
    ['a first record of a day yet to come', [900, 12, 80], [70], [80]],
    ['records of a day that has come since', [10, 11, 90, 90.01, 12, 13, 80], [70], [80]],
    ['such a record just after the last cut', [10, 90, 12, 80], [11, 70], [80]],
    ['a record of today among old ones', [10, 100, 11], [70], [100, 11]],
    ['a clock that was far behind', [10, 80, 80.001, -9000, 81], [70], [80, 80.001, -9000, 81]],
    ['the same just after the last cut', [10, 80, -9000, 81], [70, 71], [80, -9000, 81]],
    ['the same in a new log', [80, -9000, 81], [70], [80, -9000, 81]],
    ['a clock that was a little behind', [69, 71, 99, 69.5, 99.5], [70], [71, 99, 69.5, 99.5]],
  ])('removes what is old and no more, given %s', async (_, days, cutoffs, kept) => {
    const dateOf = (day: number) => new Date(Date.parse('2026-01-01') + Math.round(day * DAY));
    let today = 0;
    const { audit } = await openForTest(await freshUrl(), { clock: { now: () => dateOf(today) } });
    for (today of days)
      await audit.record({
        kind: 'read',
        tenant: 'acme',
        principal: null,
        contractDigest: null,
        detail: { today },
      });
    today = 100;
    for (const cutoff of cutoffs) await audit.trim(dateOf(cutoff));
    expect(await collect(audit.export('acme'))).toMatchObject(
      kept.map((day) => ({ detail: { today: day } })),
    );
    expect((await audit.verify()).ok).toBe(true);
  });

  it('strands no notice that was drawn, leased, put off or paused while it was ahead', async () => {
    const clock = manualClock();
    const storage = await openForTest(await freshUrl(), { clock });
    const outbox = await storage.outbox('hook');
    const gate = createGate({ docket: storage.docket, clock });
    for (const n of [1, 2, 3]) await fileOne(gate, proposalOf(n));
    await storage.audit.flush();
    clock.advance(HOUR);
    const [putOff] = await outbox.claim(CLAIM);
    await outbox.retry(putOff, 2000);
    await outbox.claim(CLAIM);
    await outbox.pause(30_000);
    clock.advance(-HOUR);
    expect(await outbox.claim({ ...CLAIM, limit: 9 })).toHaveLength(3);
    expect(await outbox.claim(CLAIM)).toEqual([]);
  });

  it('lets no session outlast its twelve hours', async () => {
    const clock = manualClock();
    const { signIns } = await openForTest(await freshUrl(), { clock });
    clock.advance(30 * DAY);
    const session = await signIns.redeemLink(await signIns.createLink({ name: 'ana', tenant: 'acme' }));
    expect(await signIns.identify(session?.secret ?? '')).toMatchObject({ name: 'ana' });
    clock.advance(-29 * DAY);
    expect(await signIns.identify(session?.secret ?? '')).toBeNull();
  });
});

it("removes nothing because the machine's clock has leapt ahead, until that has held for a day", async () => {
  const storage = await openForTest('memory:');
  const gate = createGate({ docket: storage.docket, authorization: allowAll });
  await gate.decide(await fileOne(gate, proposalOf(1)), { kind: 'reject', reason: 'No.' }, turnOf());
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const retire = vi.spyOn(storage.docket, 'retire');
  onTestFinished(startHousekeeping({ storage, clock: systemClock, retentionDays: 30, onError: () => {} }));
  const leftAfterNextRun = async () => {
    retire.mockClear();
    await vi.waitUntil(() => retire.mock.settledResults.some(({ type }) => type === 'fulfilled'), 60_000);
    return gate.count({ tenantId: 'acme' });
  };
  vi.setSystemTime(Date.now() + 365 * DAY);
  expect(await leftAfterNextRun()).toBe(1);
  vi.advanceTimersByTime(DAY);
  expect(await leftAfterNextRun()).toBe(0);
});
