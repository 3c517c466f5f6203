import assert from 'node:assert/strict';
import type { Verdict } from '../../gate/ports.js';
import type { Filed } from '../../gate/requests.js';
import { atOnce, type Cases, SCOPE, TENANT, TTL_MS } from './workbench.js';

const order = (claims: Verdict['claims']): { verdict: Verdict } => ({
  verdict: { requirement: 'StandingOrder', claims },
});
const once = (key: string): { verdict: Verdict } => order({ once: [key] });
const fired = ({ entry }: Filed): boolean => entry.status === 'approved';

export const claimCases: Cases = {
  async 'gives a once-key to one of racing orders, in each tenant'(bench) {
    const filings = await atOnce(8, (index) => bench.file(`a${index}`, once('k')));
    assert.equal(filings.filter(fired).length, 1);
    assert.ok(fired(await bench.file('b', { ...once('k'), ctx: { tenantId: 'tenant-b' } })));
  },

  async "holds a once-key from a person's approval, and not from a pending or rejected entry"(bench) {
    for (const name of ['approved', 'rejected', 'pending']) await bench.file(name, { onceKeys: [name] });
    await bench.decide('approved');
    await bench.reject('rejected');
    const filings = await Promise.all(
      ['approved', 'rejected', 'pending'].map((key) => bench.file(`again ${key}`, once(key))),
    );
    assert.deepEqual(filings.map(fired), [false, true, true]);
    assert.equal((await bench.decide('pending')).status, 'approved');
  },

  async 'holds all the once-keys of an entry that an order approved'(bench) {
    await bench.file('a', { ...once('k'), onceKeys: ['other'] });
    assert.ok(!fired(await bench.file('b', once('other'))));
    assert.ok(fired(await bench.file('c', { ...once('third'), onceKeys: ['other'] })));
  },

  async 'keeps a counter within its cap under racing orders, and does not count a replay'(bench) {
    const capped = order({ counters: [{ key: 'day', max: 3 }] });
    await atOnce(4, () => bench.file('same', capped));
    const filings = await atOnce(8, (index) => bench.file(`a${index}`, capped));
    assert.equal(filings.filter(fired).length, 2);
    assert.ok(fired(await bench.file('same', capped)));
  },

  async 'takes all of the claims of a filing, or none'(bench) {
    const counters = [{ key: 'day', max: 1 }];
    await bench.file('a', once('held'));
    assert.ok(!fired(await bench.file('b', order({ once: ['free', 'held'], counters }))));
    assert.ok(
      !fired(
        await bench.file('c', order({ once: ['free'], counters: [...counters, { key: 'shut', max: 0 }] })),
      ),
    );
    assert.ok(fired(await bench.file('d', order({ once: ['free'], counters }))));
  },

  async "caps one proposer's pending entries under racing filings"(bench) {
    const capped = { labels: { proposer: 'agent' }, maxPending: 3 };
    const outcomes = await atOnce(8, (index) =>
      bench.file(`a${index}`, capped).then(
        () => 'filed',
        ({ code }) => code,
      ),
    );
    assert.deepEqual(outcomes.toSorted(), [...Array(3).fill('filed'), ...Array(5).fill('too-many-pending')]);
    assert.equal((await bench.file(`a${outcomes.indexOf('filed')}`, capped)).created, false);
    await bench.file('b', { ...capped, labels: { proposer: 'other' } });
    await bench.file('c', { ...capped, toolName: 'other' });
    bench.advance(TTL_MS);
    assert.ok((await bench.file('d', capped)).created);
  },

  async 'keeps claims past retention, and drops them in a purge'(bench) {
    const counted = order({ counters: [{ key: 'day', max: 1 }] });
    await bench.file('a', { ...counted, onceKeys: ['k'] });
    await bench.execute('a');
    bench.advance(1);
    assert.equal((await bench.gate.retention({ olderThan: bench.now }, SCOPE, 10)).removed, 1);
    const again = async (): Promise<boolean[]> =>
      [await bench.file('b', once('k')), await bench.file('c', counted)].map(fired);
    assert.deepEqual(await again(), [false, false]);
    await bench.gate.purge(TENANT);
    assert.deepEqual(await again(), [true, true]);
  },
};
