import { describe, expect, it } from 'vitest';
import {
  CallerError,
  chainOf,
  createGate,
  type Intercepted,
  type Json,
  LIMITS,
  type Proposal,
  type Verdict,
} from '../../src/gate/index.js';
import { APPROVE, as, proposing, SCOPE, START, saying, setUp } from './setup.js';

const schema = { entityType: 'Invoice', fields: [] };
const inferring = (values: Record<string, Json>) => ({ ...proposing(values), fields: undefined, schema });
const external: Intercepted = {
  value: 'Looked up',
  source: 'External',
  confidence: 0.8,
  binding: { kind: 'external-ref', ref: { system: 'crm', recordId: '1' } },
};

describe('evidence', () => {
  it("keeps the winner's value, and never the model's arguments", async () => {
    const { gate } = setUp({
      interceptors: [{ resolve: () => ({ a: external, b: external }) }],
      inference: {
        infer: () => ({
          a: { value: 'Said', confidence: 0.9 },
          b: { value: 'Said', confidence: 0.8 },
          stray: { value: 1, confidence: 1 },
        }),
      },
    });
    const { entry } = await gate.file(inferring({ a: 'x', b: 'x', constructor: 'x' }), as(null, 'said'));
    expect(
      entry.affidavit.fields.map(({ value, provenance }) => [
        value,
        provenance.current.source,
        provenance.prior.length,
      ]),
    ).toEqual([
      ['Said', 'Conversation', 1],
      ['Looked up', 'External', 1],
      [null, 'Empty', 0],
    ]);
  });

  it.each([
    ['', 'Inferred'],
    [null, 'Conversation'],
  ])("with the utterance %j, grades a port's claim of presence %s", async (utterance, source) => {
    const { gate } = setUp({
      inference: { infer: () => ({ a: { value: 1, confidence: 1, presence: 'literal' } }) },
    });
    const { entry } = await gate.file(inferring({ a: 1 }), as(null, utterance));
    expect(entry.affidavit.fields[0]?.provenance.current).toMatchObject({ source, binding: null });
  });

  it.each([{ source: 'UserStated' }, { binding: null }, { binding: { kind: 'external-ref', ref: {} } }])(
    'refuses an interceptor that gives %j',
    async (fault) => {
      const { gate } = setUp({
        interceptors: [{ resolve: () => ({ a: { ...external, ...fault } as Intercepted }) }],
      });
      await expect(gate.file(inferring({ a: 1 }), as(null))).rejects.toThrow(CallerError);
    },
  );

  it('asks sources of previous values in order, and takes an empty map as an answer', async () => {
    const previousOf = async (...answers: ({ status?: string } | null)[]) => {
      const { gate } = setUp({ projection: answers.map((answer) => ({ previousValues: () => answer })) });
      return (await gate.file(proposing(), as(null))).entry.affidavit.fields[0]?.previousValue;
    };
    expect(await previousOf(null, { status: 'Draft' }, { status: 'Other' })).toBe('Draft');
    expect(await previousOf({}, { status: 'Draft' })).toBeNull();
  });

  it('treats a field named __proto__ as any other', async () => {
    const { gate, file } = setUp();
    const id = await file(JSON.parse('{"__proto__":1,"toString":2}'), { previousValues: {} });
    const entry = await gate.decide(id, { ...APPROVE, amendments: JSON.parse('{"__proto__":3}') }, as('ana'));
    expect(entry.amendedAffidavit?.fields.map(({ value, previousValue }) => [value, previousValue])).toEqual([
      [3, null],
      [2, null],
    ]);
  });
});

describe('bad input files nothing', () => {
  const nested = (depth: number): Json => (depth === 0 ? 1 : [nested(depth - 1)]);
  const fieldsOf = (count: number, value: Json) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, value]));

  it.each<[string, () => Proposal]>([
    ['valueLength', () => proposing({ a: 'x'.repeat(LIMITS.valueLength) })],
    ['recordLength', () => proposing(fieldsOf(5, 'x'.repeat(1_000_000)))],
    ['recordLength', () => proposing(undefined, { attachment: 'x'.repeat(LIMITS.recordLength) })],
    ['nesting', () => proposing({ a: nested(LIMITS.nesting + 1) })],
    ['fields', () => proposing(fieldsOf(LIMITS.fields + 1, 1))],
    ['nameLength', () => proposing(undefined, { onceKeys: ['k'.repeat(LIMITS.nameLength + 1)] })],
    ['textLength', () => proposing(undefined, { warnings: ['w'.repeat(LIMITS.textLength + 1)] })],
  ])('past the limit %s', async (limit, proposal) => {
    const { gate } = setUp();
    await expect(gate.file(proposal(), as(null))).rejects.toMatchObject({
      code: 'limit-exceeded',
      details: { limit },
    });
    expect(await gate.count(SCOPE)).toBe(0);
  });

  it('but takes input that is at a limit', async () => {
    const { gate, file } = setUp();
    await file({ a: 'x'.repeat(LIMITS.valueLength - 2), b: nested(LIMITS.nesting) });
    await file(fieldsOf(LIMITS.fields, 1));
    expect(await gate.count(SCOPE)).toBe(2);
  });

  it.each<[string, Proposal]>([
    ['a Date', proposing({ a: new Date() as never })],
    ['NaN', proposing({ a: [Number.NaN] })],
    ['Money as a number', proposing({ a: { amount: 1.1, currency: 'EUR' } })],
    ['a NUL in a label', proposing(undefined, { labels: { proposer: 'a\0' } })],
    ['an id that is no UUID', proposing(undefined, { entryId: 'one' })],
    ['a field that is not proposed', { ...proposing({ a: 1 }), operation: proposing({ b: 1 }).operation }],
    [
      'a repeated field',
      { ...proposing({ a: 1 }), operation: { ...proposing().operation, fields: ['a', 'a'] } },
    ],
    ['a delete', { ...proposing(), operation: { ...proposing().operation, kind: 'delete' as never } }],
    ['an unknown requirement', proposing(undefined, { policies: saying({ requirement: 'Auto' as never }) })],
    [
      'a threshold on a review',
      proposing(undefined, { policies: saying({ requirement: 'ReviewerConfirmation', threshold: 1 }) }),
    ],
  ])('with %s', async (_name, proposal) => {
    const { gate } = setUp();
    await expect(gate.file(proposal, as(null))).rejects.toThrow(CallerError);
    expect(await gate.count(SCOPE)).toBe(0);
  });
});

describe('policies', () => {
  const order = { requirement: 'StandingOrder' } as const;

  it.each<[string, () => Verdict]>([
    ['throws', () => JSON.parse('secret')],
    ['gives a fractional deadline', () => ({ ...order, ttlMs: 1.5 })],
    ['gives a deadline past any instant', () => ({ ...order, ttlMs: 2 ** 52 })],
    ['gives a threshold with no scorer', () => ({ ...order, threshold: 1 })],
  ])('refuses one that %s', async (_name, evaluate) => {
    const { gate, file, events } = setUp({ policies: [{ id: 'p', evaluate }] });
    await expect(file()).rejects.toMatchObject({
      code: 'wireup-invalid',
      message: expect.not.stringContaining('secret'),
    });
    expect(events[0]).toMatchObject({
      key: 'policy.invalid',
      attributes: { 'policy.version': 'unversioned' },
    });
    expect(await gate.count(SCOPE)).toBe(0);
  });

  it.each([
    [0.5, 'approved'],
    [0.51, 'pending'],
    [Number.NaN, 'pending'],
    [null as never, 'pending'],
  ])('at a risk of %s, leaves the entry %s', async (score, status) => {
    const { gate } = setUp({
      riskScorer: { score: () => score },
      policies: saying({ ...order, threshold: 0.5, ttlMs: 1000 }),
    });
    expect((await gate.file(proposing(), as(null))).entry).toMatchObject({
      status,
      expiresAt: '2026-09-04T09:00:01.000Z',
    });
  });

  it("sends a failed claim to the order's fallback, with the reason on the card", async () => {
    const otherwise = { kind: 'MultiParty', approvers: ['ana', 'bo'], required: 2 } as const;
    const { gate, file } = setUp({
      policies: saying({
        ...order,
        otherwise,
        reason: 'Small.',
        claims: { once: ['98'], reasons: { once: 'Refunded before.' } },
      }),
    });
    expect(await gate.find(await file(), SCOPE)).toMatchObject({
      entry: { status: 'approved' },
      card: { warnings: ['Small.'] },
    });
    expect(await gate.find(await file(), SCOPE)).toMatchObject({
      entry: { status: 'pending', requirement: otherwise },
      card: { warnings: ['Refunded before.'] },
    });
  });

  it('blocks the order of an uncovered tool, and claims nothing for it', async () => {
    const { gate, file } = setUp({ policies: saying({ ...order, claims: { once: ['k'] } }) });
    gate.declareUncovered('hosted', 'hosted-mcp');
    expect(await gate.get(await file(undefined, { toolName: 'hosted' }), SCOPE)).toMatchObject({
      status: 'pending',
      ...order,
      attestation: null,
    });
    expect(await gate.get(await file(), SCOPE)).toMatchObject({ status: 'approved' });
  });

  it('links an undo to an executed entry, and asks a person about it', async () => {
    const { gate, file } = setUp({ policies: saying(order) });
    const undoes = await file();
    await expect(file(undefined, { undoes })).rejects.toThrow('nothing to undo');
    await gate.markExecuted(undoes, 'executed', null, as({ kind: 'service', id: 'executor' }));
    const undo = await file(undefined, { undoes, args: 'undo' });
    await file(undefined, { undoes, args: 'undo' });
    expect(await gate.find(undo, SCOPE)).toMatchObject({ entry: { status: 'pending' }, links: { undoes } });
    expect(await gate.find(undoes, SCOPE)).toMatchObject({ links: { undos: [undo] } });
  });

  it('files an unbound grade as claimed', async () => {
    const fields = [
      { name: 'status', value: 1, provenance: chainOf({ source: 'UserStated', confidence: 1, at: START }) },
    ];
    const { entry } = await setUp().gate.file(
      proposing(undefined, { fields, createdAt: '2026-01-01T00:00:00.000Z' }),
      as(null),
    );
    expect(entry.affidavit).toMatchObject({ fields, createdAt: '2026-01-01T00:00:00.000Z' });
  });
});

it.each([
  [{ docket: undefined }, 'store'],
  [{ defaultTtlMs: 0 }, 'defaultTtlMs'],
  [{ defaultTtlMs: null }, 'defaultTtlMs'],
  [{ policies: [{ id: 'p', defaultTtlMs: -1, evaluate: (): null => null }] }, 'defaultTtlMs'],
  [{ policies: [{ id: 'p', declaredInputs: ['external'], evaluate: (): null => null }] }, 'declaredInputs'],
])('refuses to wire %j', (fault, named) => {
  expect(() => createGate({ ...setUp().wiring, ...fault } as never)).toThrow(
    expect.objectContaining({ code: 'wireup-invalid', message: expect.stringContaining(named) }),
  );
});
