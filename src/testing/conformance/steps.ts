import type { Gate } from '../../gate/gate.js';
import type { Decision } from '../../gate/requests.js';
import type { EvidenceCard } from '../../protocol/card.js';
import type { TurnContext } from '../../protocol/context.js';
import { acceptedState } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Step } from './fixture.js';
import { differs } from './mismatch.js';
import { scriptedProposal, scriptedTool } from './scripted.js';
import type { Stage } from './stage.js';
import type { StepResult } from './step-result.js';

const ACTS_ON_AN_ENTRY = new Set(['decide', 'resubmit', 'markExecuted', 'get']);

export function refusalOf(error: unknown): StepResult {
  if (error instanceof Refusal) return { refusal: { code: error.code, message: error.message } };
  throw error;
}

export async function runStep(stage: Stage, gate: Gate, step: Step): Promise<StepResult> {
  const ctx = stage.enter(step);
  if (stage.adapter) stage.adapter.hostRan = false;
  const target = step.entry === undefined ? stage.lastFiled : (stage.labels.get(step.entry) ?? step.entry);
  if (target === undefined && ACTS_ON_AN_ENTRY.has(step.kind))
    throw new Error(`The ${step.kind} step has no entry to act on.`);
  const result = await perform(stage, gate, step, target ?? '', ctx).catch(refusalOf);
  if (result.card) {
    stage.lastFiled = result.entryId;
    await checkCard(stage, gate, result.card, result.entryId ?? '', result.tenantId ?? ctx.tenantId);
  }
  const entryId = result.entryId ?? (ACTS_ON_AN_ENTRY.has(step.kind) ? target : undefined);
  if (step.as !== undefined && entryId !== undefined) stage.labels.set(step.as, entryId);
  return { ...result, entryId };
}

async function perform(
  stage: Stage,
  gate: Gate,
  step: Step,
  target: string,
  ctx: TurnContext,
): Promise<StepResult> {
  switch (step.kind) {
    case 'wrap-execute': {
      const execute = (): void => {
        if (step.tool.writeCapable !== false)
          stage.note(differs("the write tool's own execute ran", false, true));
      };
      const result = await gate.wrap(scriptedTool(step.tool, execute), ctx).execute(step.args);
      stage.validate('tool-result', result);
      if (result.kind === 'error') return { refusal: result };
      return result.kind === 'write' ? result : {};
    }
    case 'adapter-build':
    case 'adapter-call': {
      const { adapter } = stage;
      if (!adapter) throw new Error(`The ${step.kind} step belongs under adapter/.`);
      return step.kind === 'adapter-build' ? adapter.build(gate, step) : adapter.call(gate, step);
    }
    case 'file': {
      const { entry, card } = await gate.file(scriptedProposal(step, ctx.turn.at), ctx);
      return { entryId: entry.entryId, card };
    }
    case 'resubmit': {
      const { entry, card } = await gate.resubmit(target, ctx);
      stage.lastSuperseded = target;
      return { entryId: entry.entryId, card };
    }
    case 'decide': {
      const { kind, amendments, reason } = step.decision;
      const decision: Decision =
        kind === 'approve'
          ? { kind, amendments: amendments ?? undefined, reason: reason ?? undefined }
          : { kind, reason: reason ?? '' };
      await gate.decide(target, decision, ctx);
      return {};
    }
    case 'markExecuted':
      await gate.markExecuted(target, step.outcome, step.detail ?? null, ctx);
      return {};
    case 'get':
      await gate.get(target, ctx);
      return {};
    case 'expireDue': {
      const { expired, more } = await gate.expireDue({ tenantId: ctx.tenantId, ...step.scope }, step.limit);
      return { expired: { count: expired.length, more } };
    }
    case 'rehydrate': {
      const { items, more } = await gate.rehydrate({ tenantId: ctx.tenantId, ...step.scope }, step.page);
      return { page: { count: items.length, more, statuses: items.map(({ entry }) => entry.status) } };
    }
  }
}

/** What must hold of every filing, whether or not the fixture says so. */
async function checkCard(
  stage: Stage,
  gate: Gate,
  card: EvidenceCard,
  entryId: string,
  tenantId: string,
): Promise<void> {
  stage.validate('evidence-card-request', card);
  const entry = await gate.get(entryId, { tenantId });
  if (!entry) return stage.note(differs('the filed entry is on the Docket', true, false));
  const accepted = acceptedState(entry);
  stage.note([
    ...differs('card.docketId', entry.entryId, card.docketId),
    ...differs('card.requiredBy', entry.expiresAt, card.requiredBy),
    ...differs('card.protocolVersion', entry.protocolVersion, card.protocolVersion),
    ...differs('card.blocked', entry.blocked, card.blocked),
    ...differs('card.aggregateConfidence', accepted.aggregateConfidence, card.affidavit.aggregateConfidence),
    ...differs('card.populatedConfidence', accepted.populatedConfidence, card.populatedConfidence),
    ...differs('card.emptyFieldCount', accepted.emptyFieldCount, card.emptyFieldCount),
    ...(card.blocked ? differs('card.requiresConfirmation', false, card.requiresConfirmation) : []),
  ]);
}
