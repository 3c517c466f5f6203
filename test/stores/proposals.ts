// What the tests and the benchmark of the stores file, and who decides it.

import type { Json } from '../../src/common/json.js';
import type { Gate } from '../../src/gate/gate.js';
import type { Proposal } from '../../src/gate/requests.js';

export const AT = '2026-09-04T09:00:00.000Z';
export const allowAll = { mayDecide: () => true };

export const turnOf = (tenantId = 'acme', person = 'ana') => ({
  tenantId,
  conversationId: 'conversation-1',
  channel: 'test',
  principal: { kind: 'member', id: person } as const,
  turn: { utterance: null, messageId: 'message-1', at: AT },
});

export function proposalOf(
  n: number | string,
  more: Partial<Proposal> = {},
  values: Record<string, Json> = { city: 'Oslo' },
): Proposal {
  const current = {
    source: 'Inferred',
    confidence: 0.5,
    note: null,
    at: AT,
    conversationTurn: null,
    binding: null,
  } as const;
  return {
    toolName: 'update_customer',
    operation: { kind: 'update', entityType: 'Customer', entityId: String(n), fields: Object.keys(values) },
    fields: Object.entries(values).map(([name, value]) => ({
      name,
      value,
      provenance: { current, prior: [] },
    })),
    previousValues: {},
    labels: { proposer: 'support', queue: 'shop', contractDigest: 'sha256:abc' },
    ...more,
  };
}

export const policyOf = (verdict: ReturnType<NonNullable<Proposal['policies']>[number]['evaluate']>) => ({
  policies: [{ id: 'policy', version: '1', declaredInputs: [], evaluate: () => verdict }],
});

export async function fileOne(gate: Gate, proposal: Proposal, tenant?: string) {
  return (await gate.file(proposal, turnOf(tenant))).entry.entryId;
}
