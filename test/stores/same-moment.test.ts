import { expect, it } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { describeOnEachStore, onDocket, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

const numbers = Array.from({ length: 25 }, (_, n) => n);
const fulfilled = (results: PromiseSettledResult<unknown>[]) =>
  results.map(({ status }) => status === 'fulfilled');

describeOnEachStore('calls made at the same moment', (freshUrl) => {
  async function open() {
    const url = await freshUrl();
    const storage = await openForTest(url);
    return { url, storage, gate: createGate({ docket: storage.docket, authorization: allowAll }) };
  }

  it('each get their own answer, in their own tenant', async () => {
    const { gate, storage } = await open();
    const ids = await Promise.all(numbers.map((n) => fileOne(gate, proposalOf(n))));
    const read = await Promise.all(ids.map((id, n) => gate.get(id, turnOf(n % 3 ? 'acme' : 'globex'))));
    expect(read.map((entry) => entry?.affidavit.entityId)).toEqual(
      numbers.map((n) => (n % 3 ? String(n) : undefined)),
    );
    await Promise.all(ids.map((id) => gate.decide(id, { kind: 'reject', reason: id }, turnOf())));
    const decided = await Promise.all(ids.map((id) => gate.get(id, turnOf())));
    expect(decided.map((entry) => entry?.decision?.reason)).toEqual(ids);
    expect(await storage.audit.verify()).toMatchObject({ ok: true, checked: 50 });
  });

  it('file an id once, decide it once, and keep to a cap', async () => {
    const { gate, storage } = await open();
    const filings = await Promise.all(numbers.map(() => gate.file(proposalOf('same'), turnOf())));
    expect(filings.filter(({ created }) => created)).toHaveLength(1);
    const decisions = await Promise.allSettled(
      filings.map(({ entry }) => gate.decide(entry.entryId, { kind: 'approve' }, turnOf())),
    );
    expect(fulfilled(decisions).filter(Boolean)).toHaveLength(1);
    const capped = await Promise.allSettled(
      numbers.map((n) => fileOne(gate, proposalOf(n, { maxPending: 3 }))),
    );
    expect(fulfilled(capped).filter(Boolean)).toHaveLength(3);
    expect(await storage.audit.verify()).toMatchObject({ ok: true, checked: 5 });
  });

  it('do not fail because the database rejects one of them', async () => {
    const { url, gate, storage } = await open();
    await fileOne(gate, proposalOf('first', { toolName: 'only_once' }));
    await onDocket(
      url,
      "CREATE UNIQUE INDEX only_once ON countersign.entries (tool) WHERE tool = 'only_once'",
    );
    const results = await Promise.allSettled(
      numbers.map((n) => fileOne(gate, proposalOf(n, n === 4 ? { toolName: 'only_once' } : {}))),
    );
    expect(fulfilled(results)).toEqual(numbers.map((n) => n !== 4));
    expect(await gate.count({ tenantId: 'acme' })).toBe(25);
    expect(await storage.audit.verify()).toMatchObject({ ok: true, checked: 25 });
  });
});
