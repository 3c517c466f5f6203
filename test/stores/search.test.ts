import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Json } from '../../src/common/json.js';
import type { Docket, Filter } from '../../src/docket/docket.js';
import { scan } from '../../src/docket/search/scan.js';
import { OUTCOMES, type Search } from '../../src/docket/search/search.js';
import { createGate, MemoryDocket } from '../../src/gate/index.js';
import { startHousekeeping } from '../../src/stores/housekeeping.js';
import { Random } from '../support/random.js';
import { describeOnEachStore, manualClock, onDocket, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

const HOUR_MS = 3_600_000;
const acme = { tenantId: 'acme' };

function deskOn(docket: Docket) {
  const clock = manualClock();
  const gate = createGate({ docket, clock, authorization: allowAll, defaultTtlMs: 30 * HOUR_MS });
  const run = async (id: string, outcome: 'executed' | 'failed' = 'executed', result?: Json) => {
    await gate.decide(id, { kind: 'approve' }, turnOf());
    await gate.markExecuted(id, outcome, null, turnOf(), result);
    return id;
  };
  return {
    clock,
    gate,
    run,
    file: (key: number | string, values?: Record<string, Json>, tenant?: string) =>
      fileOne(gate, proposalOf(key, {}, values), tenant),
    undo: async (key: string, undoes: string) => run(await fileOne(gate, proposalOf(key, { undoes }))),
    keys: async (search: Search | string, filter: Filter = acme) => {
      const asked = typeof search === 'string' ? { text: search } : search;
      const { items } = await gate.list(filter, { limit: 100, search: asked });
      return items.map(({ entry }) => entry.affidavit.entityId);
    },
  };
}

function searchSuite(open: () => Promise<Docket>) {
  it('finds an entry by its key and values, whatever their case and accents, in its tenant alone', async () => {
    const { file, keys } = deskOn(await open());
    await file(12, { name: 'Inês Gonçalves', email: 'ines77@example.com', city: 'Łódź' });
    await file(123, { name: 'Ana Silva', street: 'Hauptstraße 12', tags: ['ΟΔΟΣ', { at: '東京都' }] });
    await file('0b7e3c1a-9f2d-4c55-8a10-5d6e7f8a9b0c', { note: "100% o'brien_\\ \0" });
    await file(12, { name: 'Ana Silva' }, 'zeta');
    const cases = {
      '12': ['12', '123'],
      '123': ['123'],
      '23': [],
      'INES goncalves': ['12'],
      'Ine\u0302s': ['12'],
      'ines77@example.com': ['12'],
      'ines7@example.com': [],
      lodz: ['12'],
      'sil ana': ['123'],
      'ana goncalves': [],
      hauptstrasse: ['123'],
      οδος: ['123'],
      東京: ['123'],
      '0B7E3C1A': ['0b7e3c1a-9f2d-4c55-8a10-5d6e7f8a9b0c'],
      '0b7e3c1a-9f2d-4c55-8a10-5d6e7f8a9b0c': ['0b7e3c1a-9f2d-4c55-8a10-5d6e7f8a9b0c'],
      "O'Brien %": ['0b7e3c1a-9f2d-4c55-8a10-5d6e7f8a9b0c'],
      '@undone day': [],
    };
    for (const [text, expected] of Object.entries(cases)) expect(await keys(text), text).toEqual(expected);
    expect(await keys('silva', { tenantId: 'zeta' })).toEqual(['12']);
  });

  it('finds a correction, and a key that the database gave', async () => {
    const { gate, file, run, keys } = deskOn(await open());
    const [first, second] = [await file(1), await file(2)];
    expect(await keys('oslo')).toEqual(['1', '2']);
    await gate.decide(first, { kind: 'approve', amendments: { city: 'Bergen' } }, turnOf());
    await run(second, 'executed', { key: { id: 9041 } });
    expect([await keys('bergen'), await keys('9041')]).toEqual([['1'], ['2']]);
  });

  it('tells applied from undone, as undos take turns', async () => {
    const { file, run, undo, keys } = deskOn(await open());
    const outcomes = async () => [await keys({ outcome: 'applied' }), await keys({ outcome: 'undone' })];
    const write = await run(await file('write'));
    await run(await file('stale'), 'failed');
    expect(await outcomes()).toEqual([['write'], []]);
    const first = await undo('undo', write);
    expect(await outcomes()).toEqual([['undo'], ['write']]);
    await undo('redo', first);
    expect(await outcomes()).toEqual([['write', 'redo'], ['undo']]);
    expect(await keys({ outcome: 'failed' })).toEqual(['stale']);
  });

  it('takes the start of a range of dates, and not its end', async () => {
    const { clock, file, keys } = deskOn(await open());
    for (const key of [1, 2, 3]) {
      await file(key);
      clock.advance(15 * HOUR_MS);
    }
    const midnight = '2026-09-05T01:00:00+01:00';
    expect(await keys({ filedFrom: midnight })).toEqual(['2', '3']);
    expect(await keys({ filedBefore: midnight })).toEqual(['1']);
    expect(await keys({ filedFrom: midnight, filedBefore: '2026-09-05T15:00:00Z' })).toEqual(['2']);
  });
}

describe('a search of a Docket with no index', () => {
  searchSuite(async () => new MemoryDocket());

  it.each([
    [{ text: '%' }, 'a letter or a digit'],
    [{ text: 'a'.repeat(501) }, 'at most 500 characters'],
    [{ text: Array.from({ length: 21 }, (_, n) => n).join(' ') }, 'at most 20 words'],
    [{ filedFrom: 'yesterday' }, 'must be an instant'],
    [{ outcome: 'lost' }, 'must be one of'],
  ])('refuses a search that it cannot answer (%#)', async (search, words) => {
    await expect(deskOn(new MemoryDocket()).keys(search as Search)).rejects.toThrow(words);
  });
});

describeOnEachStore('a search', (freshUrl) => {
  searchSuite(async () => (await openForTest(await freshUrl())).docket);

  it('gives what reading every entry gives, a page at a time', async () => {
    const url = await freshUrl();
    const [{ docket }, other] = [await openForTest(url), await openForTest(url)];
    const { clock, gate, file, run, undo } = deskOn(docket);
    const random = new Random(14);
    const names = ['Ana', 'Anabela', 'Anatole', 'Bo', 'Bo', 'Bo', 'Silva', 'Silvano', 'user7', '7'];
    const acts = [
      async () => {},
      (id: string) => run(id),
      (id: string) => run(id, 'failed'),
      async (id: string) => undo(id, await run(id)),
      (id: string) => gate.decide(id, { kind: 'approve' }, turnOf()),
      (id: string) => gate.decide(id, { kind: 'reject', reason: 'No' }, turnOf()),
      (id: string) => gate.withdraw(id, { reason: 'No' }, turnOf()),
    ];
    const instants: string[] = [];
    for (let key = 100; key < 170; key++) {
      await random.pick(acts)(await file(key, { name: `${random.pick(names)} ${random.pick(names)}` }));
      // Two processes' clocks may disagree.
      clock.advance(random.pick([3, 3, -1]) * HOUR_MS);
      instants.push(clock.now().toISOString());
    }
    let found = 0;
    for (let round = 0; round < 100; round++) {
      const maybe = <Value>(values: readonly Value[]) =>
        random.chance(0.35) ? random.pick(values) : undefined;
      const search = {
        text: [maybe(names), maybe(['sil', 'user', 'an', 'customer'])].join(' ').trim() || undefined,
        outcome: maybe(OUTCOMES),
        filedFrom: maybe(instants),
        filedBefore: maybe(instants),
      };
      const filter = {
        ...acme,
        status: random.chance(0.2) ? random.pick(['pending', 'approved', 'expired'] as const) : undefined,
      };
      const slice = {
        limit: random.pick([1, 3, 50]),
        newestFirst: random.chance(0.5),
        after: maybe([10, 40, 60]),
      };
      const expected = await scan(docket, filter, search, slice, clock.now());
      const answers = [docket, other.docket].map((each) => each.search?.(filter, search, slice, clock.now()));
      expect(await Promise.all(answers), JSON.stringify([filter, search, slice])).toEqual([
        expected,
        expected,
      ]);
      found += expected.length;
    }
    expect(found).toBeGreaterThan(100);
  });

  it('keeps no word of an entry that retention or a purge has removed', async () => {
    const url = await freshUrl();
    const { clock, gate, file, run, keys } = deskOn((await openForTest(url)).docket);
    const stored = async () =>
      (await onDocket(url, "SELECT word FROM countersign.words WHERE word LIKE 'secret%'")).map(
        ({ word }) => word,
      );
    await run(await file(1, { note: 'secretold' }));
    await file(2, { note: 'secretzeta' }, 'zeta');
    await file(3, { note: 'secretwaiting' });
    expect(await keys('secret')).toEqual(['1', '3']);
    expect(await stored()).toHaveLength(3);
    await run(await file(4, { note: 'secretqueued' }));
    clock.advance(HOUR_MS);
    await gate.retention({ olderThan: clock.now() }, acme, 10);
    await gate.purge('zeta');
    expect(await keys('secret')).toEqual(['3']);
    expect(await stored()).toEqual(['secretwaiting']);
  });

  it('finds nothing left to index once housekeeping has run', async () => {
    const url = await freshUrl();
    const storage = await openForTest(url);
    const { clock, file } = deskOn(storage.docket);
    await file(1, { note: Array.from({ length: 4500 }, (_, n) => `${n}`).join(' ') });
    await storage.audit.flush();
    const count = async (rows: string) => (await onDocket(url, `SELECT 1 FROM countersign.${rows}`)).length;
    expect([await count('words_queue'), await count('words')]).toEqual([1, 0]);
    onTestFinished(
      startHousekeeping({ storage, clock, retentionDays: undefined, onError: expect.unreachable }),
    );
    await vi.waitUntil(async () => (await count('words_queue')) === 0, 60_000);
    expect(await count("words WHERE word BETWEEN '0' AND '9999' AND length(word) < 5")).toBe(4500);
  });
});
