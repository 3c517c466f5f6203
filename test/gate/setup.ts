import {
  chainOf,
  createGate,
  type EvidenceCard,
  type GateOptions,
  type Json,
  MemoryDocket,
  type Notification,
  type Policy,
  type Principal,
  type Proposal,
  type TelemetryEvent,
  type TurnContext,
  type Verdict,
} from '../../src/gate/index.js';

export const START = '2026-09-04T09:00:00.000Z';
export const TTL_MS = 30 * 60_000;
export const SCOPE = { tenantId: 'tenant-a' };
export const APPROVE = { kind: 'approve' } as const;

export function as(who: string | Principal | null, utterance: string | null = ''): TurnContext {
  const principal = typeof who === 'string' ? ({ kind: 'member', id: who } as const) : who;
  return {
    ...SCOPE,
    conversationId: 'conv-1',
    channel: 'chat',
    principal,
    turn: { utterance, messageId: 'm', at: START },
  };
}

export const relaying = (person: string): Principal => ({
  kind: 'service',
  id: 'bot',
  assertedMember: person,
  relay: { channelIdentity: 'U1', messageId: 'm' },
});

export const saying = (verdict: Verdict): Policy[] => [{ id: 'p', evaluate: () => verdict }];

/** An update of these values, each `Inferred`. */
export function proposing(
  values: Record<string, Json> = { status: 'Active' },
  extras: Partial<Proposal> = {},
): Proposal {
  const provenance = chainOf({ source: 'Inferred', confidence: 0.5, at: START });
  return {
    toolName: 'update_invoice',
    operation: { kind: 'update', entityType: 'Invoice', entityId: 'invoice-1', fields: Object.keys(values) },
    fields: Object.entries(values).map(([name, value]) => ({ name, value, provenance })),
    ...extras,
  };
}

/** A gate that admits everyone, with a clock to move and a record of all that it sends. */
export function setUp(options: Partial<GateOptions> = {}) {
  let now = new Date(START);
  const events: TelemetryEvent[] = [];
  const cards: EvidenceCard[] = [];
  const notices: Notification[] = [];
  const wiring = {
    docket: new MemoryDocket(),
    clock: { now: () => now },
    authorization: { mayDecide: () => true },
    telemetry: (event) => events.push(event),
    delivery: { card: (card) => void cards.push(card), notification: (notice) => void notices.push(notice) },
    ...options,
  } satisfies GateOptions;
  const gate = createGate(wiring);
  let filings = 0;
  return {
    gate,
    wiring,
    events,
    cards,
    notices,
    advance(ms: number) {
      now = new Date(now.getTime() + ms);
    },
    /** Files a new entry each time, and returns its id. */
    async file(values?: Record<string, Json>, extras?: Partial<Proposal>) {
      return (await gate.file(proposing(values, { args: filings++, ...extras }), as('agent'))).entry.entryId;
    },
  };
}
