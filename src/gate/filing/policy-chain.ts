import type { Affidavit } from '../../protocol/affidavit.js';
import type { TurnContext } from '../../protocol/context.js';
import type { Requirement } from '../../protocol/entry.js';
import type { FilingFacts, Policy, Verdict } from '../ports.js';
import type { Call } from '../wiring.js';
import { checkPolicy, checkVerdict, policyAttributes, policyFault } from './policy-faults.js';
import { type Degrade, evidenceDegrade, riskDegrade, UNDO_DEGRADE } from './standing-order.js';

/** What the policies made of a filing. */
export interface Ruling {
  readonly requirement: Requirement;
  readonly ttlMs: number;
  readonly reason?: string | undefined;
  readonly otherwise?: Verdict['otherwise'];
  /** They outlast a degrade, so that a person's approval holds the same once-keys. */
  readonly claims?: Verdict['claims'];
  /** Present only while the requirement is `StandingOrder`. */
  readonly order?: { readonly policy: Policy; readonly riskScore?: number | undefined };
}

export interface Case {
  readonly affidavit: Affidavit;
  readonly ctx: TurnContext;
  readonly facts: FilingFacts;
}

/** The first verdict ends the chain. `null` if no policy speaks. */
export async function askPolicies(
  call: Call,
  extra: readonly Policy[],
  subject: Case,
): Promise<Ruling | null> {
  for (const policy of extra) checkPolicy(call, policy);
  for (const policy of [...(call.wiring.policies ?? []), ...extra]) {
    const verdict = await ask(call, policy, 'evaluate', () =>
      policy.evaluate(subject.affidavit, subject.ctx, subject.facts),
    );
    if (verdict === null || verdict === undefined) continue;
    checkVerdict(call, policy, verdict);
    const ttlMs = verdict.ttlMs ?? policy.defaultTtlMs ?? call.wiring.defaultTtlMs;
    const { requirement, reason, otherwise, claims } = verdict;
    const ruling = { requirement, ttlMs, reason, otherwise, claims };
    return requirement === 'StandingOrder' ? testOrder(call, policy, verdict, ruling, subject) : ruling;
  }
  return null;
}

/** Sends an order's entry to a person. The policy's deadline still holds. */
export function degraded(
  call: Call,
  policy: Policy,
  ruling: Ruling,
  { reason, attributes }: Degrade,
): Ruling {
  call.emit('standing-order.blocked', { ...policyAttributes(policy), reason, ...attributes });
  return {
    requirement: ruling.otherwise ?? 'ReviewerConfirmation',
    ttlMs: ruling.ttlMs,
    reason,
    claims: ruling.claims,
  };
}

async function testOrder(
  call: Call,
  policy: Policy,
  verdict: Verdict,
  ruling: Ruling,
  { affidavit, ctx, facts }: Case,
): Promise<Ruling> {
  const flaw = facts.undoes === null ? evidenceDegrade(affidavit, policy) : UNDO_DEGRADE;
  if (flaw) return degraded(call, policy, ruling, flaw);
  const { threshold } = verdict;
  if (threshold === undefined) return { ...ruling, order: { policy } };
  const riskScore = await ask(call, policy, 'riskScorer', () =>
    call.wiring.riskScorer?.score(affidavit, ctx),
  );
  // Written so that NaN fails, and so does the null that `<=` would take for 0.
  if (typeof riskScore === 'number' && riskScore <= threshold)
    return { ...ruling, order: { policy, riskScore } };
  return degraded(call, policy, ruling, riskDegrade(riskScore, threshold));
}

async function ask<Answer>(
  call: Call,
  policy: Policy,
  option: string,
  question: () => Answer,
): Promise<Awaited<Answer>> {
  try {
    return await question();
  } catch (error) {
    throw policyFault(call, policy, option, 'threw', error);
  }
}
