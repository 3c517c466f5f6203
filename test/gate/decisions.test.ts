import { describe, expect, it, vi } from 'vitest';
import { CallerError, canonicalHash, createGate, Refusal } from '../../src/gate/index.js';
import { decisionResultOf } from '../../src/protocol/notification.js';
import { APPROVE, as, proposing, relaying, SCOPE, START, saying, setUp, TTL_MS } from './setup.js';

const amend = (status: string | null) => ({ ...APPROVE, amendments: { status } });

describe('deciding', () => {
  it.each([undefined, { mayDecide: () => 'yes' as never }])(
    'is denied unless the host says true',
    async (authorization) => {
      const { gate, file } = setUp({ authorization });
      await expect(gate.decide(await file(), APPROVE, as('ana'))).rejects.toMatchObject({
        code: 'decision-unauthorized',
      });
    },
  );

  it("shows the host the attachment and the act, and passes on the host's own refusal", async () => {
    const mayDecide = vi.fn(() => Promise.reject(new Refusal('decision-unauthorized', 'You proposed it.')));
    const { gate, file } = setUp({ authorization: { mayDecide } });
    await expect(gate.decide(await file(undefined, { attachment: [1] }), APPROVE, as('ana'))).rejects.toThrow(
      'You proposed it.',
    );
    expect(mayDecide).toHaveBeenCalledWith(
      as('ana').principal,
      expect.anything(),
      expect.objectContaining({ act: 'approve', attachment: [1] }),
    );
  });

  it('does not trust a store that ignores the tenant', async () => {
    const { gate, file, wiring, events } = setUp();
    const id = await file();
    vi.spyOn(wiring.docket, 'get').mockResolvedValue(await wiring.docket.get('tenant-a', id));
    await expect(gate.decide(id, APPROVE, { ...as('ana'), tenantId: 'b' })).rejects.toMatchObject({
      code: 'entry-not-found',
    });
    expect(events.at(-1)?.attributes.reason).toBe('tenant-mismatch');
    expect(await gate.find(id, { tenantId: 'b' })).toBeNull();
  });

  it('refuses a record of another major version', async () => {
    const { gate, file, wiring } = setUp();
    const id = await file();
    const row = JSON.parse(
      JSON.stringify(await wiring.docket.get('tenant-a', id)).replaceAll('"0.1.0"', '"1.0.0"'),
    );
    vi.spyOn(wiring.docket, 'get').mockResolvedValue(row);
    await expect(gate.decide(id, APPROVE, as('ana'))).rejects.toMatchObject({
      code: 'protocol-version-unsupported',
    });
  });

  it('binds to the hash that the reviewer saw', async () => {
    const { gate } = setUp();
    const { entry } = await gate.file(proposing(), as(null));
    await expect(gate.decide(entry.entryId, { ...APPROVE, hash: '' }, as('ana'))).rejects.toMatchObject({
      code: 'decision-hash-mismatch',
    });
    expect(
      await gate.decide(entry.entryId, { ...APPROVE, hash: canonicalHash(entry), amendments: {} }, as('ana')),
    ).toMatchObject({ status: 'approved', amendments: null });
  });

  it.each([{ other: 1 }, { status: undefined }, ['x']])(
    'changes nothing for the amendments %j',
    async (amendments) => {
      const { gate, file } = setUp();
      await expect(
        gate.decide(await file(), { ...APPROVE, amendments: amendments as never }, as('ana')),
      ).rejects.toThrow(CallerError);
      expect(await gate.count({ ...SCOPE, status: 'pending' })).toBe(1);
    },
  );

  it("records amendments in the validator's form, and holds the once-keys that it names", async () => {
    const { gate, file } = setUp({
      validateAmendments({ status }) {
        if (status === 'bad') throw new Refusal('amendment-invalid', 'No such status.');
        return { amendments: { status: String(status).toUpperCase() }, onceKeys: ['new'] };
      },
    });
    const id = await file(undefined, { onceKeys: ['old'] });
    await expect(gate.decide(id, amend('bad'), as('ana'))).rejects.toThrow('No such status.');
    expect((await gate.decide(id, amend('paid'), as('ana'))).amendedAffidavit?.fields[0]?.value).toBe('PAID');
    const claiming = async (key: string) =>
      gate.get(
        await file(undefined, {
          policies: saying({ requirement: 'StandingOrder', claims: { once: [key] } }),
        }),
        SCOPE,
      );
    expect([await claiming('old'), await claiming('new')]).toMatchObject([
      { status: 'approved' },
      { status: 'pending' },
    ]);
  });

  it('tells the loser of a race from someone who comes second', async () => {
    const { gate, file, notices, events } = setUp();
    const id = await file();
    const approve = () =>
      gate.decide(id, APPROVE, as('ana')).then(
        ({ status }) => status,
        ({ code }) => code,
      );
    expect([...(await Promise.all([approve(), approve()])), await approve()]).toEqual([
      'approved',
      'decision-lost-race',
      'decision-not-pending',
    ]);
    expect(notices).toMatchObject([
      { kind: 'docket-transition', from: 'pending', to: 'approved', execution: 'unexecuted' },
    ]);
    expect(events.at(-1)).toMatchObject({
      key: 'decision.unauthorized',
      attributes: { reason: 'decision-not-pending' },
    });
  });

  it('is late if the deadline passes while the host is answering', async () => {
    const { gate, file, advance } = setUp({ validateAmendments: () => void advance(TTL_MS) });
    await expect(gate.decide(await file(), amend('x'), as('ana'))).rejects.toMatchObject({
      code: 'decision-expired',
      details: { reason: 'amendments-preserved' },
    });
  });

  it('fails, and tells nobody, while the store is away; and works when it is back', async () => {
    const { gate, file, wiring, notices } = setUp();
    const id = await file();
    vi.spyOn(wiring.docket, 'update').mockRejectedValueOnce(new Error('The Docket is unreachable.'));
    await expect(gate.decide(id, APPROVE, as('ana'))).rejects.toThrow('unreachable');
    expect([notices, (await gate.get(id, SCOPE))?.status]).toEqual([[], 'pending']);
    expect((await gate.decide(id, APPROVE, as('ana'))).status).toBe('approved');
  });

  it('stands when delivery and telemetry fail', async () => {
    const fail = () => JSON.parse('');
    const { gate, file } = setUp({ delivery: { card: fail, notification: fail }, telemetry: fail });
    expect((await gate.decide(await file(), APPROVE, as('ana'))).status).toBe('approved');
  });
});

describe('resubmission', () => {
  it('keeps the attachment and conversation, takes fresh previous values, and replays from anywhere', async () => {
    const { gate, file, advance } = setUp();
    const id = await file(undefined, {
      attachment: 'kept',
      labels: { queue: 'q', proposer: 'agent' },
      previousValues: { status: 'Old' },
    });
    await expect(gate.resubmit(id, as('ana'))).rejects.toMatchObject({ code: 'decision-not-pending' });
    advance(TTL_MS);
    await expect(gate.resubmit(id, as('ana'))).rejects.toThrow('fresh previous values');
    const options = { previousValues: { status: 'New' }, labels: { proposer: 'ana' } };
    const first = await gate.resubmit(id, { ...as('ana'), conversationId: 'inbox' }, options);
    expect(first).toMatchObject({
      attachment: 'kept',
      labels: { queue: 'q', proposer: 'ana' },
      entry: { conversationId: 'conv-1', affidavit: { fields: [{ previousValue: 'New' }] } },
    });
    expect(await gate.resubmit(id, as('bo'), options)).toEqual({ ...first, created: false });
    const old = await gate.get(id, SCOPE);
    expect(old && decisionResultOf(old)?.outcome).toBe('resubmitted');
  });

  it('shuts out a decision from a process whose clock is behind', async () => {
    const { gate, file, advance, wiring } = setUp();
    const id = await file();
    advance(TTL_MS);
    await gate.resubmit(id, as('ana'));
    const behind = createGate({ ...wiring, clock: { now: () => new Date(START) } });
    await expect(behind.decide(id, APPROVE, as('bo'))).rejects.toMatchObject({ code: 'decision-expired' });
  });

  it('fires no order on a mandatory field that a late reviewer cleared', async () => {
    const { gate, file, advance } = setUp();
    const id = await file(undefined, {
      schema: { entityType: 'Invoice', fields: [{ name: 'status', kind: 'text', required: true }] },
    });
    advance(TTL_MS);
    await expect(gate.decide(id, amend(null), as('ana'))).rejects.toThrow('corrections are kept');
    const { entry, card } = await gate.resubmit(id, as('ana'), {
      policies: saying({ requirement: 'StandingOrder' }),
    });
    expect([entry.status, card.warnings?.[0]]).toEqual(['pending', expect.stringContaining('mandatory')]);
  });

  it('keeps no late amendments from a service that cannot attest', async () => {
    const { gate, file, advance } = setUp();
    const id = await file();
    advance(TTL_MS);
    await expect(gate.decide(id, amend('x'), as({ kind: 'service', id: 'bot' }))).rejects.toMatchObject({
      code: 'decision-expired',
    });
    expect((await gate.get(id, SCOPE))?.preservedAmendments).toBeNull();
  });
});

describe('withdrawal', () => {
  const reason = { reason: 'Sent by mistake.' };

  it('settles even a blocked entry, without asking the host, and is final', async () => {
    const mayDecide = vi.fn(() => true);
    const { gate, file, notices } = setUp({
      authorization: { mayDecide },
      policies: saying({ requirement: 'ReferralRequired' }),
    });
    const id = await file(undefined, { args: 'same' });
    const entry = await gate.withdraw(id, reason, as(relaying('ana')));
    expect(entry).toMatchObject({
      protocolVersion: '0.4.0',
      status: 'withdrawn',
      decidedAt: START,
      attestation: null,
      execution: null,
    });
    expect(entry.decision).toEqual({ kind: 'withdraw', ...reason, at: START, by: 'ana' });
    expect(mayDecide).not.toHaveBeenCalled();
    expect([notices, decisionResultOf(entry)]).toMatchObject([
      [{ to: 'withdrawn' }],
      { outcome: 'withdrawn' },
    ]);
    const ana = as('ana');
    for (const act of [
      () => gate.decide(id, APPROVE, ana),
      () => gate.markExecuted(id, 'failed', null, ana),
      () => gate.resubmit(id, ana),
      () => gate.withdraw(id, reason, ana),
    ])
      await expect(act()).rejects.toMatchObject({ code: 'decision-not-pending' });
    expect(await file(undefined, { args: 'same' })).toBe(id);
  });

  it('needs a reason, an identity, the tenant and time', async () => {
    const { gate, file, advance } = setUp();
    const id = await file();
    await expect(gate.withdraw(id, { reason: ' ' }, as('ana'))).rejects.toThrow(CallerError);
    await expect(gate.withdraw(id, reason, as(null))).rejects.toMatchObject({
      code: 'decision-unauthorized',
    });
    await expect(gate.withdraw(id, reason, { ...as('ana'), tenantId: 'b' })).rejects.toMatchObject({
      code: 'entry-not-found',
    });
    advance(TTL_MS);
    await expect(gate.withdraw(id, reason, as('ana'))).rejects.toMatchObject({ code: 'decision-expired' });
  });
});
