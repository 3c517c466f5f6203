import assert from 'node:assert/strict';
import { deriveId } from '../../protocol/canonical.js';
import { type Cases, namesOf, SCOPE, TENANT, TTL_MS } from './workbench.js';

export const listCases: Cases = {
  async 'lists and counts by the status as read, in filing order'(bench) {
    await bench.fileAll('swept', 'approved', 'executed', 'rejected', 'withdrawn');
    await bench.decide('approved');
    await bench.decide('executed');
    await bench.execute('executed');
    await bench.reject('rejected');
    await bench.gate.withdraw(deriveId('withdrawn'), { reason: 'Sent by mistake.' }, bench.as());
    bench.advance(TTL_MS);
    await bench.gate.expireDue(SCOPE, 10);
    await bench.file('due');
    bench.advance(1);
    await bench.file('pending');
    bench.advance(TTL_MS - 1);
    await bench.expectListed(SCOPE, [
      'swept',
      'approved',
      'executed',
      'rejected',
      'withdrawn',
      'due',
      'pending',
    ]);
    await bench.expectListed({ ...SCOPE, status: 'expired' }, ['swept', 'due']);
    await bench.expectListed({ ...SCOPE, status: 'approved' }, ['approved', 'executed']);
    await bench.expectListed({ ...SCOPE, unexecuted: true }, ['approved']);
    for (const status of ['pending', 'rejected', 'withdrawn'] as const)
      await bench.expectListed({ ...SCOPE, status }, [status]);
  },

  async 'filters by tenant, conversation, tool, proposer and queue'(bench) {
    const verdict = { requirement: 'StandingOrder' } as const;
    await bench.file('a', { ctx: { conversationId: 'conv-2' }, labels: { proposer: 'agent' } });
    await bench.file('b', { toolName: 'other', labels: { proposer: 'Agent', queue: 'q1' }, verdict });
    await bench.file('c', {
      ctx: { tenantId: 'tenant-b' },
      labels: { proposer: 'agent', queue: 'q1' },
      verdict,
    });
    await bench.file('d', { labels: { queue: 'q2' }, verdict });
    await bench.expectListed({ allTenants: true }, ['a', 'b', 'c', 'd']);
    await bench.expectListed({ ...SCOPE, conversationId: 'conv-2' }, ['a']);
    await bench.expectListed({ ...SCOPE, toolName: 'other' }, ['b']);
    await bench.expectListed({ ...SCOPE, proposer: 'agent' }, ['a']);
    await bench.expectListed({ ...SCOPE, proposer: '%' }, []);
    await bench.expectListed({ allTenants: true, unexecuted: true, queue: 'q1' }, ['b', 'c']);
  },

  async 'rehydrates pending entries and then unexecuted ones, filling a page across the boundary'(bench) {
    await bench.fileAll('a', 'b', 'c', 'd', 'e');
    await bench.decide('c');
    await bench.decide('a');
    const first = await bench.gate.rehydrate(SCOPE, { limit: 2 });
    const second = await bench.gate.rehydrate(SCOPE, { limit: 2, cursor: first.cursor });
    const third = await bench.gate.rehydrate(SCOPE, { limit: 2, cursor: second.cursor });
    assert.deepEqual(
      [first, second, third].map(({ items }) => namesOf(items)),
      [['b', 'd'], ['e', 'a'], ['c']],
    );
    assert.deepEqual([first.more, second.more, third.more], [true, true, false]);
  },

  async 'counts pending entries by tenant'(bench) {
    await bench.file('due');
    bench.advance(TTL_MS);
    await bench.fileAll('a', 'b', 'c');
    await bench.reject('c');
    await bench.file('d', { ctx: { tenantId: 'tenant-b' } });
    assert.deepEqual(Object.fromEntries(await bench.docket.countPendingByTenant(bench.now)), {
      [TENANT]: 2,
      'tenant-b': 1,
    });
  },
};
