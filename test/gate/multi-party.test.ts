import { expect, it } from 'vitest';
import { executionDetailOf } from '../../src/protocol/entry.js';
import { APPROVE, as, relaying, SCOPE, START, saying, setUp, TTL_MS } from './setup.js';

const requirement = { kind: 'MultiParty', approvers: ['ana', 'bo', 'cy'], required: 2 } as const;
const amended = { ...APPROVE, amendments: { status: 'Other' } };

async function twoOfThree() {
  const setup = setUp();
  return { ...setup, id: await setup.file(undefined, { policies: saying({ requirement }) }) };
}

it('is approved by the second person, and attested by both', async () => {
  const { gate, id, cards, notices } = await twoOfThree();
  expect(await gate.decide(id, APPROVE, as(relaying('cy')))).toMatchObject({
    status: 'pending',
    attestation: null,
    decision: null,
  });
  expect(notices).toEqual([]);
  expect(cards.at(-1)?.multiParty).toEqual({
    required: 2,
    approvers: [
      { id: 'ana', decided: null },
      { id: 'bo', decided: null },
      { id: 'cy', decided: 'approve' },
    ],
  });
  const entry = await gate.decide(id, APPROVE, as('ana'));
  expect(entry).toMatchObject({
    protocolVersion: '0.3.0',
    status: 'approved',
    execution: 'unexecuted',
    decision: { by: 'ana', at: START },
  });
  expect(entry.attestation?.by).toMatchObject({
    kind: 'multi-party',
    approvers: [{ memberId: 'cy' }, { id: 'ana' }],
  });
  expect(entry).not.toHaveProperty('compositeRef');
  const executed = await gate.markExecuted(id, 'executed', 'One row.', as('ana'));
  expect([executed.executionDetail, executionDetailOf(executed)]).toEqual([
    { code: 'executed', message: 'One row.' },
    'One row.',
  ]);
});

it('is settled by the first rejection', async () => {
  const { gate, id } = await twoOfThree();
  await gate.decide(id, APPROVE, as('ana'));
  expect(await gate.decide(id, { kind: 'reject', reason: 'No.' }, as('bo'))).toMatchObject({
    status: 'rejected',
    attestation: { by: { id: 'bo' } },
    approvals: [{ decision: 'approve' }, { decision: 'reject', reason: 'No.' }],
  });
});

it('counts each listed person once, however they arrive, and takes no amendment', async () => {
  const { gate, id } = await twoOfThree();
  await gate.decide(id, APPROVE, as('ana'));
  await expect(gate.decide(id, amended, as({ ...relaying('dee'), id: 'bo' }))).rejects.toMatchObject({
    code: 'approver-not-listed',
  });
  await expect(gate.decide(id, amended, as(relaying('ana')))).rejects.toMatchObject({
    code: 'approver-already-decided',
  });
  await expect(gate.decide(id, amended, as('bo'))).rejects.toMatchObject({ code: 'decision-not-amendable' });
});

it('does not count one person twice in a race', async () => {
  const { gate, id } = await twoOfThree();
  await Promise.allSettled([gate.decide(id, APPROVE, as('ana')), gate.decide(id, APPROVE, as('ana'))]);
  expect(await gate.get(id, SCOPE)).toMatchObject({ status: 'pending', approvals: [{ approver: 'ana' }] });
});

it('is resubmitted to the same approvers, with no approvals and no late amendment', async () => {
  const { gate, id, advance } = await twoOfThree();
  await gate.decide(id, APPROVE, as('ana'));
  advance(TTL_MS);
  await expect(gate.decide(id, amended, as('bo'))).rejects.toMatchObject({ code: 'decision-expired' });
  expect(await gate.resubmit(id, as('bo'))).toMatchObject({
    entry: { requirement, approvals: [] },
    card: { priorAmendments: null },
  });
});

it('keeps its approvals when it is withdrawn', async () => {
  const { gate, id } = await twoOfThree();
  await gate.decide(id, APPROVE, as('ana'));
  expect((await gate.withdraw(id, { reason: 'Moot.' }, as('agent'))).approvals).toHaveLength(1);
});

it.each([
  [['ana'], 1],
  [['ana', 'ana'], 2],
  [['ana', 'bo'], 3],
  [['ana', 'bo'], 0],
  [['ana', 'bo'], 1.5],
])('refuses the approvers %j with %d required', async (approvers, required) => {
  const { file } = setUp({ policies: saying({ requirement: { kind: 'MultiParty', approvers, required } }) });
  await expect(file()).rejects.toMatchObject({ code: 'wireup-invalid' });
});
