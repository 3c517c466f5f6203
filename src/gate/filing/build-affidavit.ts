import type { JsonObject } from '../../common/json.js';
import {
  type Affidavit,
  confidenceOf,
  FIELD_KINDS,
  type Field,
  hollowness,
} from '../../protocol/affidavit.js';
import type { TurnContext } from '../../protocol/context.js';
import { chainOf } from '../../protocol/provenance.js';
import { Refusal } from '../../protocol/refusal.js';
import { PROTOCOL_VERSION } from '../../protocol/version.js';
import { checkChain } from '../input/evidence.js';
import { checkFieldValue, checkJson } from '../input/json.js';
import { checkDistinct } from '../input/proposal.js';
import { checkOneOf, demand, own } from '../input/values.js';
import type { FilingFacts } from '../ports.js';
import type { PreparedField, Proposal } from '../requests.js';
import type { Call } from '../wiring.js';
import { gatherFields } from './gather.js';

/** Gathers the evidence for a proposal, and refuses one that swears to nothing. */
export async function buildAffidavit(
  call: Call,
  proposal: Proposal,
  ctx: TurnContext,
  facts: FilingFacts,
): Promise<Affidavit> {
  const { operation, schema, toolName } = proposal;
  const evidence = proposal.fields ?? (schema && (await gatherFields(call, operation, schema, ctx)));
  if (!evidence)
    throw new Refusal('wireup-invalid', `The proposal of "${toolName}" needs a schema or prepared fields.`);
  const previous = await previousValues(call, proposal, ctx, facts);
  const fields = buildFields(proposal, evidence, previous, call.at);

  const reason = hollowness(fields);
  if (reason) {
    call.emit('affidavit.refused.substance', {
      'gen_ai.tool.name': toolName,
      'gen_ai.conversation.id': ctx.conversationId,
      'affidavit.field_count': fields.length,
      reason,
    });
    throw new Refusal('substance-refused', `Nothing was filed for "${toolName}": ${reason}.`);
  }
  const affidavit: Affidavit = {
    protocolVersion: PROTOCOL_VERSION,
    operationType: operation.kind,
    entityType: operation.entityType,
    entityId: operation.entityId,
    fields,
    ...confidenceOf(fields),
    conversationTurn: proposal.conversationTurn ?? null,
    createdAt: proposal.createdAt ?? call.at,
  };
  checkJson(affidavit, 'The Affidavit', 'recordLength');
  return affidavit;
}

async function previousValues(
  call: Call,
  proposal: Proposal,
  ctx: TurnContext,
  facts: FilingFacts,
): Promise<JsonObject | null> {
  if (proposal.operation.kind === 'create') return null;
  if (proposal.previousValues) return proposal.previousValues;
  for (const source of call.wiring.projection) {
    const values = await source.previousValues(proposal.operation, ctx, facts);
    if (values) return values;
  }
  return null;
}

function buildFields(
  { operation, schema }: Proposal,
  evidence: readonly PreparedField[],
  previous: JsonObject | null,
  at: string,
): Field[] {
  const proposed = new Set(operation.fields);
  const names = evidence.map((field) => field.name);
  checkDistinct(names, 'prepared');
  for (const name of names)
    demand(proposed.has(name), `There is evidence for "${name}", which the operation does not propose.`);

  const given = new Map(evidence.map((field) => [field.name, field]));
  const declared = new Map(schema?.fields.map((field) => [field.name, field]));
  return operation.fields.map((name) => {
    const field = given.get(name);
    const previousValue = own(previous, name) ?? null;
    checkJson(previousValue, `The previous value of "${name}"`, 'valueLength');
    return {
      name,
      kind: checkOneOf(
        field?.kind ?? declared.get(name)?.kind ?? 'text',
        FIELD_KINDS,
        `The kind of "${name}"`,
      ),
      value: field ? checkFieldValue(field.value, name) : null,
      previousValue,
      provenance: field?.provenance
        ? checkChain(field.provenance, name)
        : chainOf({ source: 'Empty', confidence: 0, note: 'Provenance unknown', at }),
      isMandatory: Boolean(field?.isMandatory ?? declared.get(name)?.required),
    };
  });
}
