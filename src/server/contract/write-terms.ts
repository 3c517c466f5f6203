import { counted } from '../../common/counted.js';
import type { DeclaredStep, DeclaredWrite, Review, StandingOrder } from '../../contract/contract.js';
import { inStep, stepsOf } from '../../contract/declared-write.js';
import { durationMs } from '../../contract/duration.js';
import { DEFAULT_TTL_MS } from '../../gate/wiring.js';
import { type Caller, inScope } from '../../policy/caller.js';
import type { WriteSummary } from '../api-types.js';
import { type Answer, type Audiences, byAudience } from './audiences.js';
import { stepSummary } from './step-terms.js';
import type { LivePolicy } from './table-terms.js';
import { lengthOfTime, listed, present, range } from './wording.js';

function mayPropose(write: DeclaredWrite, policy: LivePolicy | null, caller: Caller): Answer {
  if (!inScope(write, caller)) return { says: 'May not propose it.', rank: 0 };
  if (!policy) return { says: 'May propose it, for any rows that the policy gives it.', rank: 2 };
  const access = policy.accessFor(caller);
  const targets = stepsOf(write).flatMap((step) =>
    (step.operation === 'call' ? [] : policy.tables.named(step.table)).map((table) => ({
      step,
      ...access.policyOf(table),
    })),
  );
  const closed = targets.find(({ step, closure }) => closure && !step.optional);
  if (closed) return { says: `May not propose it: it has no rows of ${closed.step.table}.`, rank: 0 };
  return targets.some(({ filtered, closure }) => filtered || closure)
    ? { says: 'May propose it, for its own rows only.', rank: 1 }
    : { says: 'May propose it.', rank: 2 };
}

function approversOf({ reviewers, roles, approvals }: Review): string {
  const holder = roles && `a reviewer with the role ${listed(roles, 'or')}`;
  const people = listed(present(...(reviewers ?? []), holder), 'or') || 'any reviewer';
  return `Needs ${counted(approvals, 'approval')} from ${people}, but never from whoever proposed it.`;
}

function orderOf({ id, when, once_per: oncePer, max_per_day: most }: StandingOrder): string {
  const conditions = Object.entries(when).map(
    ([name, { in: values, min, max }]) => `${name} is ${values ? listed(values, 'or') : range(min, max)}`,
  );
  return present(
    `Standing Order ${id} runs it${conditions.length > 0 ? ` when ${listed(conditions, 'and')}` : ''},`,
    `if the agent chose no ${conditions.length > 0 ? 'other ' : ''}value freely.`,
    oncePer.length > 0 && `Once for each ${listed(oncePer, 'and')}.`,
    most === null ? 'There is no daily limit.' : `At most ${counted(most, 'row')} a day (UTC).`,
  ).join(' ');
}

export function writeSummary(
  write: DeclaredWrite,
  policy: LivePolicy | null,
  audiences: Audiences,
): WriteSummary {
  const { name, description, review, standing_orders: orders } = write;
  const steps = stepsOf(write);
  const { operation, table, key } = steps[0] as DeclaredStep;
  const waitMs = review.expires_in === null ? DEFAULT_TTL_MS : durationMs(review.expires_in);
  return {
    name,
    description,
    operation,
    table,
    key,
    fields: steps.flatMap((step) =>
      Object.entries(step.fields).map(([column, field]) => ({
        name: inStep(step.name, column),
        required: field.required,
        requiresEvidence: field.require_evidence,
        source: field.source?.column ?? null,
      })),
    ),
    reviewers: review.reviewers ?? (review.roles ? [] : null),
    reviewerRoles: review.roles ?? [],
    approvals: review.approvals,
    expiresIn: review.expires_in,
    standingOrders: orders.map(({ id }) => id),
    steps: steps.map((step) => stepSummary(step, policy)),
    proposers: byAudience(audiences, (caller) => mayPropose(write, policy, caller)),
    terms: [
      { about: 'Approval', says: approversOf(review) },
      ...(orders.length > 0 ? orders.map(orderOf) : ['Nothing runs.']).map((says) => ({
        about: 'With no person',
        says,
      })),
      {
        about: 'Expiry',
        says: `It expires after ${lengthOfTime(waitMs)} with no decision. Once approved, it runs within ${lengthOfTime(durationMs(write.execute_within))} or not at all.`,
      },
      {
        about: 'Waiting',
        says: `One agent may have up to ${write.max_pending.toLocaleString('en')} waiting at once.`,
      },
    ],
  };
}
