import assert from 'node:assert/strict';
import type { Batch } from '../../docket/docket.js';
import { deriveId } from '../../protocol/canonical.js';
import { atOnce, type Cases, namesOf, SCOPE, TENANT, TTL_MS } from './workbench.js';

/** A racing caller may pass over a row that another has locked, so each goes on while there is more. */
async function drain(take: () => Promise<Batch>, batchesLeft = 10): Promise<Batch['rows']> {
  const { rows, more } = await take();
  return more && batchesLeft > 1 ? [...rows, ...(await drain(take, batchesLeft - 1))] : rows;
}

export const upkeepCases: Cases = {
  async 'expires due entries of a scope in bounded batches, from the deadline on'(bench) {
    await bench.fileAll('a', 'b', 'c', 'd', 'approved');
    await bench.decide('approved');
    await bench.file('e', { ctx: { tenantId: 'tenant-b' } });
    await bench.file('f', { ctx: { conversationId: 'conv-2' } });
    const sweep = async (): Promise<unknown[]> => {
      const { rows, more } = await bench.docket.expireDue(
        { ...SCOPE, conversationId: 'conv-1' },
        2,
        bench.now,
      );
      return [rows.map(({ entry }) => entry.status), more];
    };
    bench.advance(TTL_MS - 1);
    assert.deepEqual(await sweep(), [[], false]);
    bench.advance(1);
    assert.deepEqual(await sweep(), [['expired', 'expired'], true]);
    assert.deepEqual(await sweep(), [['expired', 'expired'], false]);
    const { entry } = await bench.row('a');
    assert.deepEqual([entry.status, entry.decidedAt], ['expired', entry.expiresAt]);
    assert.equal((await bench.gate.expireDue({ allTenants: true }, 10)).expired.length, 2);
  },

  async 'hands each due entry to one of racing sweepers'(bench) {
    await bench.fileAll('a', 'b', 'c', 'd');
    bench.advance(TTL_MS);
    const taken = await atOnce(6, () => drain(() => bench.docket.expireDue(SCOPE, 2, bench.now)));
    assert.deepEqual(namesOf(taken.flat()).sort(), ['a', 'b', 'c', 'd']);
  },

  async 'hands out an entry that is about to expire once, and still lets it be decided'(bench) {
    await bench.file('due');
    bench.advance(1000);
    await bench.fileAll('a', 'b', 'c', 'rejected');
    await bench.reject('rejected');
    bench.advance(1);
    await bench.file('later');
    bench.advance(TTL_MS - 1001);
    const take = (): Promise<Batch> =>
      bench.docket.takeExpiring(SCOPE, 1, bench.now, new Date(bench.now.getTime() + 1000));
    const first = await take();
    const taken = [first.rows, ...(await atOnce(4, () => drain(take)))];
    assert.deepEqual(namesOf(taken.flat()).sort(), ['a', 'b', 'c']);
    assert.deepEqual(
      [first.more, await take(), (await bench.row('a')).revision],
      [true, { rows: [], more: false }, 0],
    );
    assert.equal((await bench.decide('a')).status, 'approved');
  },

  async 'retires settled entries strictly before the cut-off, but never an unexecuted one'(bench) {
    await bench.fileAll('unexecuted', 'executed', 'rejected', 'due');
    await bench.file('foreign', { ctx: { tenantId: 'tenant-b' } });
    await bench.decide('unexecuted');
    await bench.decide('executed');
    await bench.execute('executed');
    await bench.reject('rejected');
    bench.advance(TTL_MS);
    await bench.file('pending');
    const retire = (limit: number): Promise<unknown> =>
      bench.gate.retention({ olderThan: bench.now }, SCOPE, limit);
    assert.deepEqual(await retire(1), { removed: 1, more: true });
    assert.deepEqual(await retire(1), { removed: 1, more: false });
    bench.advance(1);
    assert.deepEqual(await retire(10), { removed: 1, more: false });
    await bench.expectListed({ allTenants: true }, ['unexecuted', 'foreign', 'pending']);
  },

  async 'answers a replay of a retired entry with its outcome'(bench) {
    await bench.file('a', { labels: { proposer: 'agent' } });
    await bench.decide('a');
    const { entryId, decidedAt } = await bench.execute('a');
    bench.advance(1);
    await bench.gate.retention({ olderThan: bench.now }, SCOPE, 1);
    const details = {
      retired: true,
      ...SCOPE,
      entryId,
      toolName: 'refund',
      proposer: 'agent',
      status: 'approved',
      execution: 'executed',
      decidedAt,
    };
    assert.deepEqual(await bench.gate.find(entryId, SCOPE), details);
    await assert.rejects(bench.file('a'), { code: 'entry-retired', details });
    assert.equal(await bench.gate.count(SCOPE), 0);
  },

  async "purges one tenant's entries and tombstones"(bench) {
    await bench.fileAll('retired', 'a', 'b');
    await bench.file('c', { ctx: { tenantId: 'tenant-b' } });
    await bench.reject('retired');
    bench.advance(1);
    await bench.gate.retention({ olderThan: bench.now }, SCOPE, 1);
    assert.equal(await bench.gate.purge(TENANT), 2);
    assert.equal(await bench.gate.find(deriveId('retired'), SCOPE), null);
    await bench.expectListed({ allTenants: true }, ['c']);
  },
};
