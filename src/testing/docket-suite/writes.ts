import assert from 'node:assert/strict';
import { deriveId } from '../../protocol/canonical.js';
import { chainOf } from '../../protocol/provenance.js';
import { Refusal } from '../../protocol/refusal.js';
import { atOnce, type Cases, SCOPE, TENANT, TTL_MS } from './workbench.js';

const AWKWARD =
  '{"__proto__":{"a":[]},"nul":"a\\u0000b","half":"\\ud800","face":"😀","text":"1.10","big":1e21,"no":false,"none":null}';

export const writeCases: Cases = {
  async 'keeps every value, and all that goes beside an entry, exactly'(bench) {
    const value = JSON.parse(AWKWARD);
    const provenance = chainOf({ source: 'Inferred', confidence: 0.1, at: bench.now.toISOString() });
    const labels = { queue: 'q', proposer: "o'brien 😀", contractDigest: 'sha256:0' };
    const filed = await bench.file('a', {
      fields: [{ name: 'amount', value, provenance }],
      attachment: value,
      labels,
      warnings: ['Look.'],
    });
    const row = await bench.row('a');
    assert.deepEqual(row.entry, filed.entry);
    assert.deepEqual([row.entry.affidavit.fields[0]?.value, row.attachment], [value, value]);
    assert.deepEqual([row.labels, row.notes, row.revision], [labels, { warnings: ['Look.'] }, 0]);
    const decided = await bench.decide('a', {
      kind: 'approve',
      amendments: { amount: [value] },
      reason: 'a\0b',
    });
    assert.deepEqual(await bench.row('a'), { ...row, entry: decided, revision: 1 });
  },

  async 'does not share its rows with a caller'(bench) {
    const { entry } = await bench.file('a');
    Object.assign(entry, { status: 'approved' });
    Object.assign((await bench.row('a')).entry, { status: 'approved' });
    assert.equal((await bench.row('a')).entry.status, 'pending');
  },

  async 'files an id once, even from racing callers, and replays it untouched'(bench) {
    const filings = await atOnce(8, () => bench.file('a'));
    assert.equal(filings.filter(({ created }) => created).length, 1);
    const rejected = await bench.reject('a');
    bench.advance(1000);
    const replay = await bench.file('a', { attachment: 'other' });
    assert.deepEqual([replay.created, replay.entry, replay.attachment], [false, rejected, null]);
  },

  async 'keeps tenants apart, even under one id'(bench) {
    await bench.file('a');
    assert.equal(await bench.docket.get('tenant-b', deriveId('a')), null);
    assert.ok((await bench.file('a', { ctx: { tenantId: 'tenant-b' } })).created);
    await bench.decide('a');
    await bench.expectListed({ tenantId: 'tenant-b', status: 'pending' }, ['a']);
  },

  async 'declines a change to a row that has moved on'(bench) {
    await bench.file('a');
    const stale = await bench.row('a');
    await bench.decide('a');
    assert.equal(await bench.docket.update(stale, { kind: 'expire' }), null);
    assert.equal((await bench.row('a')).entry.status, 'approved');
  },

  async 'declines a decision that was read before a sweep'(bench) {
    await bench.file('a');
    const [stale, at] = [await bench.row('a'), bench.now.toISOString()];
    bench.advance(TTL_MS);
    await bench.gate.expireDue(SCOPE, 1);
    assert.equal(
      await bench.docket.update(stale, { kind: 'withdraw', reason: 'Late.', at, by: 'ana' }),
      null,
    );
  },

  async 'lets exactly one of racing deciders win'(bench) {
    await bench.file('a');
    const outcomes = await atOnce(8, (index) =>
      (index % 2 ? bench.decide('a') : bench.reject('a')).catch((error) => error),
    );
    const winners = outcomes.filter((outcome) => !(outcome instanceof Refusal));
    assert.deepEqual(winners, [(await bench.row('a')).entry]);
  },

  async 'settles a multi-party entry once under racing approvers'(bench) {
    const approvers = ['a', 'b', 'c', 'd', 'e'];
    await bench.file('a', { verdict: { requirement: { kind: 'MultiParty', approvers, required: 3 } } });
    const outcomes = await atOnce(5, (index) =>
      bench.decide('a', { kind: 'approve' }, approvers[index]).catch((error) => error),
    );
    assert.deepEqual(outcomes.map(({ status }) => status ?? 'refused').sort(), [
      'approved',
      'pending',
      'pending',
      'refused',
      'refused',
    ]);
    assert.equal((await bench.row('a')).entry.approvals?.length, 3);
  },

  async 'records one of racing execution reports'(bench) {
    await bench.file('a');
    await bench.decide('a');
    const outcomes = await atOnce(3, () =>
      bench.execute('a').then(
        ({ execution }) => execution,
        ({ code }) => code,
      ),
    );
    assert.deepEqual(outcomes.sort(), [
      'executed',
      'execution-already-recorded',
      'execution-already-recorded',
    ]);
  },

  async 'refuses an unattested approval, and the execution of a pending entry'(bench) {
    await bench.file('a');
    const row = await bench.row('a');
    const entry = {
      ...row.entry,
      entryId: deriveId('b'),
      status: 'approved',
      execution: 'unexecuted',
    } as const;
    await assert.rejects(async () => bench.docket.file({ ...row, entry }, {}));
    await assert.rejects(async () =>
      bench.docket.update(row, { kind: 'execute', outcome: 'executed', detail: null }),
    );
    assert.equal(await bench.docket.get(TENANT, entry.entryId), null);
    assert.deepEqual(await bench.row('a'), row);
  },

  async 'keeps late amendments and the link to a resubmission'(bench) {
    await bench.file('a');
    bench.advance(TTL_MS);
    for (const amount of ['1.00', '2.00'])
      await assert.rejects(bench.decide('a', { kind: 'approve', amendments: { amount } }), {
        code: 'decision-expired',
      });
    const successors = await atOnce(3, () => bench.gate.resubmit(deriveId('a'), bench.as()));
    const { entry } = await bench.row('a');
    assert.deepEqual(entry.preservedAmendments?.amendments, { amount: '1.00' });
    for (const successor of successors) assert.equal(successor.entry.entryId, entry.lineage.supersededBy);
    assert.equal(await bench.gate.count(SCOPE), 2);
  },
};
