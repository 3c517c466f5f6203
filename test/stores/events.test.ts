import { expect, it, vi } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { canonicalHash } from '../../src/protocol/canonical.js';
import { collect, describeOnEachStore, manualClock, onDocket, openForTest } from '../support/storage.js';
import { allowAll, fileOne, policyOf, proposalOf, turnOf } from './proposals.js';

const MINUTE = 60_000;
const CLAIM = { limit: 100, leaseMs: MINUTE, expiringWithinMs: 2 * MINUTE };

describeOnEachStore('what follows from a change', (freshUrl) => {
  async function open() {
    const url = await freshUrl();
    const clock = manualClock();
    const [storage, other] = [await openForTest(url, { clock }), await openForTest(url, { clock })];
    return {
      url,
      clock,
      storage,
      other,
      gate: createGate({ docket: storage.docket, clock, authorization: allowAll }),
    };
  }

  it('logs each step with its principal and contract, and no value', async () => {
    const { clock, storage, gate } = await open();
    const id = await fileOne(gate, proposalOf(1));
    await fileOne(gate, proposalOf(1));
    const approved = await gate.decide(id, { kind: 'approve', amendments: { city: 'Bergen' } }, turnOf());
    await gate.markExecuted(id, 'failed', 'It was Paris.', turnOf());
    await fileOne(gate, proposalOf(2, policyOf({ requirement: 'StandingOrder' })));
    await gate.withdraw(await fileOne(gate, proposalOf(3)), { reason: 'Not Oslo.' }, turnOf('acme', 'bo'));
    await fileOne(gate, proposalOf(4));
    clock.advance(30 * MINUTE);
    await gate.expireDue({ allTenants: true }, 10);

    const records = await collect(storage.audit.export());
    expect(records).toMatchObject([
      {
        kind: 'proposal',
        principal: 'support',
        contractDigest: 'sha256:abc',
        entryId: id,
        detail: { fields: ['city'] },
      },
      {
        kind: 'decision',
        principal: 'ana',
        detail: { decision: 'approve', amended: ['city'], hash: canonicalHash(approved) },
      },
      { kind: 'execution', detail: { execution: 'failed' } },
      { kind: 'proposal' },
      { kind: 'decision', principal: null, detail: { standingOrder: { id: 'policy', version: '1' } } },
      { kind: 'proposal' },
      { kind: 'decision', principal: 'bo', detail: { decision: 'withdraw' } },
      { kind: 'proposal' },
      { kind: 'expiry' },
    ]);
    expect(JSON.stringify(records)).not.toMatch(/Oslo|Bergen|Paris/);
  });

  it('stores no decision whose audit event cannot be stored', async () => {
    const { url, gate } = await open();
    const id = await fileOne(gate, proposalOf(1));
    await onDocket(url, 'ALTER TABLE countersign.audit_queue RENAME TO away');
    await expect(gate.decide(id, { kind: 'approve' }, turnOf())).rejects.toThrow('is unavailable');
    expect(await gate.get(id, turnOf())).toMatchObject({ status: 'pending' });
  });

  it('tells its own subscribers at once, the others soon, and each once', async () => {
    const { storage, other, gate, clock } = await open();
    const [own, others]: [string[], string[]] = [[], []];
    await storage.subscribe(({ kind }) => own.push(kind));
    const stop = await other.subscribe(({ kind }) => others.push(kind));
    const id = await fileOne(gate, proposalOf(1));
    expect(own).toEqual(['proposal']);
    await vi.waitFor(() => expect(others).toEqual(['proposal']), 60_000);
    stop();
    await createGate({ docket: other.docket, clock, authorization: allowAll }).decide(
      id,
      { kind: 'approve' },
      turnOf(),
    );
    await vi.waitFor(() => expect(own).toEqual(['proposal', 'decision']), 60_000);
    expect(others).toEqual(['proposal']);
  });

  it('gives each notice to one sender, from the moment that the outbox was first opened', async () => {
    const { clock, storage, other, gate } = await open();
    await gate.decide(await fileOne(gate, proposalOf(0)), { kind: 'reject', reason: 'No.' }, turnOf());
    const senders = [await storage.outbox('hook'), await other.outbox('hook')];
    const deliver = async () => {
      await storage.audit.flush();
      const notices = (await Promise.all(senders.map((sender) => sender.claim(CLAIM)))).flat();
      for (const notice of notices) await senders[0]?.finish(notice);
      return notices.map(({ kind, entryId, status }) => [kind, entryId, status]);
    };
    const [first, second] = [await fileOne(gate, proposalOf(1)), await fileOne(gate, proposalOf(2))];
    await gate.decide(first, { kind: 'approve' }, turnOf());
    expect(await deliver()).toEqual([
      ['filed', first, 'pending'],
      ['filed', second, 'pending'],
      ['settled', first, 'approved'],
    ]);
    clock.advance(28 * MINUTE);
    expect(await deliver()).toEqual([['expiring', second, 'pending']]);
    clock.advance(MINUTE);
    expect([await deliver(), await deliver()]).toEqual([[], []]);
    clock.advance(MINUTE);
    await gate.expireDue({ allTenants: true }, 10);
    await gate.markExecuted(first, 'executed', null, turnOf());
    expect(await deliver()).toEqual([
      ['settled', second, 'expired'],
      ['reported', first, 'approved'],
    ]);
  });

  it('offers a notice again after a retry delay, or when its sender has gone quiet', async () => {
    const { clock, storage, gate } = await open();
    const outbox = await storage.outbox('hook');
    await fileOne(gate, proposalOf(1));
    await storage.audit.flush();
    const [notice] = await outbox.claim(CLAIM);
    await outbox.retry(notice, 5000);
    expect(await outbox.claim(CLAIM)).toEqual([]);
    clock.advance(5000);
    expect(await outbox.claim(CLAIM)).toEqual([{ ...notice, attempt: 2 }]);
    // The first attempt's sender no longer holds it.
    await outbox.retry(notice, 0);
    expect(await outbox.claim(CLAIM)).toEqual([]);
    clock.advance(MINUTE);
    expect(await outbox.claim(CLAIM)).toEqual([{ ...notice, attempt: 3 }]);
  });
});
