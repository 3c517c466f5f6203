import { afterEach, describe, expect, it, vi } from 'vitest';
import { CallerError, createGate } from '../../src/gate/index.js';
import { SCOPE, setUp, TTL_MS } from './setup.js';

async function withEntries(count: number) {
  const setup = setUp();
  const ids: string[] = [];
  while (ids.length < count) ids.push(await setup.file());
  setup.cards.length = 0;
  return { ...setup, ids };
}

afterEach(() => vi.useRealTimers());

describe('the sweeper', () => {
  it('gives each phase its own budget, and resumes where it stopped', async () => {
    const { gate, advance, file, cards } = await withEntries(5);
    advance(TTL_MS);
    const ids = [await file(), await file(), await file(), await file(), await file()];
    advance(TTL_MS - 120_000);
    cards.length = 0;
    const sweeper = gate.sweeper({ batchSize: 2, maxBatches: 2 });
    expect(await sweeper.sweep()).toEqual({ expired: 4, warned: 4, resent: 4, retired: 0 });
    expect(await sweeper.sweep()).toEqual({ expired: 1, warned: 1, resent: 1, retired: 0 });
    expect(cards.map(({ docketId }) => docketId)).toEqual(ids);
    expect(await sweeper.sweep()).toEqual({ expired: 0, warned: 0, resent: 4, retired: 0 });
  });

  it('warns and expires once between two gates on one store', async () => {
    const { gate, wiring, advance, notices } = await withEntries(1);
    const sweepers = [gate.sweeper(), createGate(wiring).sweeper()];
    for (const ms of [TTL_MS - 120_001, 1, 1, 120_000, 1]) {
      advance(ms);
      await Promise.all(sweepers.map((sweeper) => sweeper.sweep()));
    }
    expect(notices.map(({ kind }) => kind)).toEqual(['docket-expiring', 'docket-expired']);
  });

  it('applies retention only if asked, and only in its scope', async () => {
    const { gate, advance } = await withEntries(2);
    advance(TTL_MS + 1001);
    for (const options of [{}, { retentionMs: 1001 }, { retentionMs: 1, scope: { tenantId: 'b' } }])
      expect((await gate.sweeper(options).sweep()).retired).toBe(0);
    expect((await gate.sweeper({ retentionMs: 1000 }).sweep()).retired).toBe(2);
  });

  it('goes on after a failure, until it is stopped', async () => {
    vi.useFakeTimers();
    const { gate, wiring, cards } = await withEntries(1);
    const expireDue = vi.spyOn(wiring.docket, 'expireDue').mockRejectedValueOnce(new Error('Away.'));
    const onError = vi.fn();
    const sweeper = gate.sweeper({ onError }).start();
    await vi.advanceTimersByTimeAsync(30_000);
    await sweeper.stop();
    await vi.advanceTimersByTimeAsync(60_000);
    expect([onError.mock.calls.length, expireDue.mock.calls.length, cards.length]).toEqual([1, 2, 2]);
  });
});

describe('lists', () => {
  it('refuse a cursor that was altered, made up, or is from another list', async () => {
    const { gate } = await withEntries(3);
    const { cursor } = await gate.list(SCOPE, { limit: 1 });
    const altered = Buffer.from(
      Buffer.from(cursor ?? '', 'base64url')
        .toString()
        .replace('.1.', '.2.'),
    ).toString('base64url');
    for (const list of [
      () => gate.list(SCOPE, { limit: 1, cursor: altered }),
      () => gate.list(SCOPE, { limit: 1, cursor: '' }),
      () => gate.list(SCOPE, { limit: 1, cursor, newestFirst: true }),
      () => gate.list({ tenantId: 'b' }, { limit: 1, cursor }),
      () => gate.rehydrate(SCOPE, { limit: 1, cursor }),
    ])
      await expect(list()).rejects.toThrow('The cursor is not from this list');
    expect((await gate.list(SCOPE, { limit: 5, cursor })).items).toHaveLength(2);
  });

  it('refuse a bad limit, and a scope with no tenant', async () => {
    const { gate } = await withEntries(1);
    for (const limit of [0, -1, 1.5, Number.NaN])
      await expect(gate.list(SCOPE, { limit })).rejects.toThrow(CallerError);
    await expect(gate.count({} as never)).rejects.toThrow(CallerError);
    await expect(gate.rehydrate({ allTenants: true } as never, { limit: 1 })).rejects.toThrow(CallerError);
  });

  it('export every entry in order, across pages', async () => {
    const { gate, ids } = await withEntries(450);
    const exported: string[] = [];
    for await (const { entry } of gate.export(SCOPE)) exported.push(entry.entryId);
    expect(exported).toEqual(ids);
  });

  it('lose no pending entry to a cut-off in the future', async () => {
    const { gate } = await withEntries(1);
    expect(await gate.retention({ olderThan: new Date('2999-01-01') }, SCOPE, 10)).toEqual({
      removed: 0,
      more: false,
    });
  });
});
