import type { Tombstone } from '../../docket/row.js';
import type { EntryView } from '../../gate/requests.js';
import { inScope } from '../../policy/caller.js';
import { deriveId } from '../../protocol/canonical.js';
import { storeAttachment } from '../attachment.js';
import type { WriteCaller, WriteContext } from '../context.js';
import { bindWrites } from '../declarations/bind-write.js';
import { agentPrincipal, claimsDigest, hasEnoughApprovers, operationFor, turnOf } from '../filing.js';
import { likenessOf } from '../likeness.js';
import { onceKeys } from '../once-keys.js';
import { sideEffectWarnings } from '../side-effects.js';
import { valuesOf } from '../values/column-spec.js';
import { WriteRefusal } from '../write-refusal.js';
import { readArguments, type WriteRequest } from './arguments.js';
import { gather } from './gather.js';
import { refuseIfOvertaken } from './resend.js';
import { choosePolicy } from './standing-orders.js';

export interface Proposed {
  readonly found: EntryView | Tombstone;
  /** False when the same call had been filed before. */
  readonly created: boolean;
  readonly warnings: readonly string[];
}

export async function propose(
  context: WriteContext,
  toolName: string,
  agent: WriteCaller,
  request: WriteRequest,
): Promise<Proposed> {
  const { contract, contractDigest, reader, gate, clock, queue } = context;
  const { caller } = agent;
  const { principal, tenant: tenantId } = caller;
  const declaration = contract.writes.find(({ name }) => name === toolName);
  if (!declaration || !inScope(declaration, caller))
    throw new WriteRefusal('blocked', 'write-not-allowed', `You may not propose ${toolName}.`);
  const catalog = await reader.catalog();
  const write = bindWrites(contract, catalog).get(toolName)?.write;
  if (!write) {
    const message = `The database has changed, and ${toolName} no longer fits it. The contract needs mending.`;
    throw new WriteRefusal('error', 'schema-changed', message);
  }

  const given = readArguments(write, request);
  const conversationId = agent.conversationId ?? deriveId({ principal });
  const claims = claimsDigest(caller);
  const entryId = deriveId({
    queue,
    tenantId,
    conversationId,
    principal,
    ...(claims && { claims }),
    toolName,
    key: valuesOf(given.key),
    values: valuesOf(given.values),
    requestId: request.requestId ?? null,
  });
  const earlier = await gate.find(entryId, { tenantId });
  if (earlier) {
    await refuseIfOvertaken(context, write, caller, given, earlier);
    return { found: earlier, created: false, warnings: [] };
  }

  const now = clock.now();
  const at = now.toISOString();
  const gathered = await gather(
    context,
    { write, catalog, caller, budget: agent.budget, at },
    given,
    request,
  );
  const { attachment, fields, values, fromRules, citationWarnings } = gathered;
  if (!hasEnoughApprovers(attachment)) {
    const message = 'Too few reviewers could approve this write, since its proposer never can.';
    throw new WriteRefusal('blocked', 'no-reviewer', message);
  }
  const candidate = { queue, toolName, attachment, values, fromRules, now };
  const filed = await gate.file(
    {
      entryId,
      toolName,
      operation: operationFor(attachment, fields),
      operationLabel: attachment.operation,
      fields,
      previousValues: gathered.previousValues,
      warnings: [...sideEffectWarnings(attachment), ...citationWarnings],
      policies: [choosePolicy(declaration.standing_orders, candidate)],
      attachment: storeAttachment(attachment),
      labels: {
        queue,
        proposer: principal,
        contractDigest,
        likeness: likenessOf(queue, attachment, values),
        ...(claims && { claims }),
      },
      onceKeys: onceKeys(candidate, attachment, values),
      maxPending: declaration.max_pending,
    },
    turnOf(tenantId, conversationId, agentPrincipal(principal), at),
  );
  return { found: filed, created: filed.created, warnings: citationWarnings };
}
