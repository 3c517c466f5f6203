import { type MultiParty, REQUIREMENT_LEVELS, type Requirement } from '../../protocol/entry.js';
import { SOURCES } from '../../protocol/provenance.js';
import { Refusal } from '../../protocol/refusal.js';
import { checkCount, checkName, checkOneOf, checkText, demand, isName } from '../input/values.js';
import type { Policy, RiskScorer, Verdict } from '../ports.js';
import type { Emit } from '../telemetry/emit.js';

/** What these checks need of a call. The first runs while the gate is still being wired. */
interface Moment {
  readonly wiring: { readonly riskScorer?: RiskScorer | undefined };
  readonly now: Date;
  readonly emit: Emit;
}

const LAST_INSTANT = Date.parse('9999-12-31T23:59:59.999Z');
const BAD_TTL = 'must be an integer of at least 1 that ends before the year 10000';
const BAD_QUORUM = 'needs two or more distinct approvers, and "required" from 1 to their number';

export const isTtl = (ttlMs: number, now: Date): boolean =>
  Number.isInteger(ttlMs) && ttlMs >= 1 && now.getTime() + ttlMs <= LAST_INSTANT;

export const versionOf = (policy: Policy): string => policy.version || 'unversioned';

export const policyAttributes = (policy: Policy): Record<'policy.id' | 'policy.version', string> => ({
  'policy.id': policy.id,
  'policy.version': versionOf(policy),
});

/** `cause` stays out of the message, which a model may read, since a host's error may quote a value. */
export function policyFault(
  call: Moment,
  policy: Policy,
  option: string,
  reason: string,
  cause?: unknown,
): Refusal {
  call.emit('policy.invalid', { ...policyAttributes(policy), option, reason });
  const refusal = new Refusal('wireup-invalid', `Policy "${policy.id}" is invalid: ${option} ${reason}.`, {
    option,
  });
  return cause === undefined ? refusal : Object.assign(refusal, { cause });
}

export function checkPolicy(call: Moment, policy: Policy): void {
  const fault = (option: string, reason: string): Refusal => policyFault(call, policy, option, reason);
  if (!isName(policy.id)) throw fault('id', 'must be a name');
  if (!isName(versionOf(policy))) throw fault('version', 'must be a short string');
  if (typeof policy.evaluate !== 'function') throw fault('evaluate', 'must be a function');
  // A misspelt source would silently switch off the check that its tags are bound.
  if (policy.declaredInputs?.some((source) => !SOURCES.includes(source)))
    throw fault('declaredInputs', `may hold only ${SOURCES.join(', ')}`);
  if (!isTtl(policy.defaultTtlMs ?? 1, call.now)) throw fault('defaultTtlMs', BAD_TTL);
  if (policy.declaresThreshold && !call.wiring.riskScorer)
    throw fault('declaresThreshold', 'needs a riskScorer on the gate');
}

export function checkVerdict(call: Moment, policy: Policy, verdict: Verdict): void {
  const { requirement, threshold, claims, otherwise } = verdict;
  checkRequirement(call, policy, requirement);
  if (otherwise !== undefined) checkRequirement(call, policy, otherwise);
  demand(String(otherwise) !== 'StandingOrder', 'A Standing Order cannot fall back on another.');
  demand(
    requirement === 'StandingOrder' || (threshold === undefined && claims === undefined),
    `Policy "${policy.id}" gave a threshold or claims, which only a StandingOrder can have.`,
  );
  checkText(verdict.reason ?? '', "A verdict's reason");
  for (const { key, max } of claims?.counters ?? [])
    checkCount(max, `The max of counter "${checkName(key, "A counter's key")}"`, 0);
  if (!isTtl(verdict.ttlMs ?? 1, call.now)) throw policyFault(call, policy, 'ttlMs', BAD_TTL);
  if (threshold !== undefined && !call.wiring.riskScorer)
    throw policyFault(call, policy, 'threshold', 'needs a riskScorer on the gate');
}

function checkRequirement(call: Moment, policy: Policy, requirement: Requirement): void {
  if (typeof requirement !== 'object' || requirement?.kind !== 'MultiParty')
    checkOneOf(String(requirement), REQUIREMENT_LEVELS, `The requirement from policy "${policy.id}"`);
  else if (!isQuorum(requirement)) throw policyFault(call, policy, 'requirement', BAD_QUORUM);
}

function isQuorum({ approvers, required }: MultiParty): boolean {
  return (
    Array.isArray(approvers) &&
    approvers.length >= 2 &&
    approvers.every(isName) &&
    new Set(approvers).size === approvers.length &&
    Number.isInteger(required) &&
    required >= 1 &&
    required <= approvers.length
  );
}
