import type { Tombstone } from '../../docket/row.js';
import type { EntryView } from '../../gate/requests.js';
import { type Caller, inScope } from '../../policy/caller.js';
import { deriveId } from '../../protocol/canonical.js';
import type { Catalog } from '../../sql/catalog.js';
import type { WriteCaller, WriteContext } from '../context.js';
import { bindWrite } from '../declarations/bind-write.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { claimsDigest } from '../filing.js';
import { readRoutines } from '../target/routines.js';
import { valuesOf } from '../values/column-spec.js';
import { WriteRefusal } from '../write-refusal.js';
import { type GivenStep, readArguments, type WriteRequest } from './arguments.js';
import { Faults } from './faults.js';
import { prepareFiling } from './file-set.js';
import { gather } from './gather.js';
import type { GivenRow } from './given-row.js';
import { refuseIfOvertaken } from './resend.js';

export interface Proposed {
  readonly found: EntryView | Tombstone;
  /** False when the same call had been filed before. */
  readonly created: boolean;
  readonly warnings: readonly string[];
}

/** The write as it fits the database now, if the caller may propose it. */
export async function writeFor(
  { contract, reader, writer }: WriteContext,
  toolName: string,
  caller: Caller,
): Promise<{ readonly write: BoundWrite; readonly catalog: Catalog; readonly faults: Faults }> {
  const declaration = contract.writes.find(({ name }) => name === toolName);
  if (!declaration || !inScope(declaration, caller))
    throw new WriteRefusal('blocked', 'write-not-allowed', `You may not propose ${toolName}.`);
  const catalog = await reader.catalog();
  const { write } = bindWrite(contract, declaration, catalog, await readRoutines(writer, [declaration]));
  if (write)
    return { write, catalog, faults: new Faults(Boolean(declaration.steps ?? declaration.max_rows)) };
  const message = `The database has changed, and ${toolName} no longer fits it. The contract needs mending.`;
  throw new WriteRefusal('error', 'schema-changed', message);
}

const ofRow = ({ key, values, expect }: GivenRow): object => ({
  key: valuesOf(key),
  values: valuesOf(values),
  ...(expect.length > 0 && { expect: valuesOf(expect) }),
});

/** What makes two calls the same: a query, and not the rows that it finds. */
function substanceOf(given: readonly GivenStep[]): object {
  const [only, ...others] = given.map(({ step, rows: [row, ...more], query }) => ({
    step: step.declaration.name ?? undefined,
    ...(!row ? { query } : more.length > 0 ? { rows: [row, ...more].map(ofRow) } : ofRow(row)),
  }));
  return { ...only, ...(others.length > 0 && { others }) };
}

export async function propose(
  context: WriteContext,
  toolName: string,
  agent: WriteCaller,
  request: WriteRequest,
): Promise<Proposed> {
  const { reader, gate, clock, queue } = context;
  const { caller, budget } = agent;
  const { principal, tenant: tenantId } = caller;
  const { requestId = null, numbersMayBeRounded, utterance, signal } = request;
  const { write, catalog, faults } = await writeFor(context, toolName, caller);
  const access = reader.cachedAccess(caller);
  const given = readArguments(write, request, { access, faults, numbersMayBeRounded });
  const notes = [...new Set(given.flatMap(({ rows }) => rows.flatMap(({ warnings }) => warnings)))];

  const conversationId = agent.conversationId ?? deriveId({ principal });
  const claims = claimsDigest(caller);
  const entryId = deriveId({
    queue,
    tenantId,
    conversationId,
    principal,
    claims,
    toolName,
    ...substanceOf(given),
    requestId,
  });
  const earlier = faults.isEmpty && (await gate.find(entryId, { tenantId }));
  if (earlier) {
    await refuseIfOvertaken(context, access, given, earlier, requestId !== null);
    return { found: earlier, created: false, warnings: notes };
  }

  const gathering = {
    context,
    toolName,
    catalog,
    access,
    faults,
    budget,
    utterance,
    signal,
    at: clock.now().toISOString(),
  };
  const gathered = await gather(gathering, given);
  const file = prepareFiling(gathering, write, gathered, {
    entryId,
    conversationId,
    reason: request.reason?.trim() || null,
  });
  const filed = await file();
  return { found: filed, created: filed.created, warnings: [...gathered.warnings, ...notes] };
}
