// What an agent may do about an entry after proposing it.
import { isTombstone, type Labels, type Tombstone } from '../docket/row.js';
import type { EntryView } from '../gate/requests.js';
import { waitingEntries } from '../gate/waiting-entries.js';
import type { Caller } from '../policy/caller.js';
import type { WriteCaller, WriteContext } from './context.js';
import type { EntryWatch } from './entry-watch.js';
import { agentPrincipal, claimsDigest } from './filing.js';
import { WriteRefusal } from './write-refusal.js';
import { statusForAgent, type WriteStatus } from './write-status.js';

/** An approved write takes moments to run, so its outcome is awaited this long even unasked. */
const EXECUTION_GRACE_MS = 2000;

export interface Wait {
  readonly waitMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

function isOwn(found: EntryView | Tombstone, caller: Caller, queue: string): boolean {
  const isCallers = ({ proposer, claims }: Pick<Labels, 'proposer' | 'claims'>): boolean =>
    proposer === caller.principal && claims === claimsDigest(caller);
  return isTombstone(found)
    ? isCallers(found)
    : isCallers(found.labels) && found.labels.queue === queue && found.links.undoes === null;
}

async function ownEntry(
  { gate, queue }: WriteContext,
  { caller }: WriteCaller,
  entryId: string,
): Promise<EntryView | Tombstone> {
  const found = await gate.find(entryId, { tenantId: caller.tenant });
  if (found && isOwn(found, caller, queue)) return found;
  throw new WriteRefusal('error', 'entry-not-found', 'You have proposed no write with this entryId.');
}

export async function ownWaiting(
  context: WriteContext,
  caller: Caller,
  conversationId: string,
): Promise<WriteStatus[]> {
  const views = await waitingEntries(context.gate, { tenantId: caller.tenant, conversationId });
  const own = views.filter((view) => isOwn(view, caller, context.queue));
  return Promise.all(own.map((view) => statusForAgent(context, view, caller)));
}

export async function awaitStatus(
  context: WriteContext,
  watch: EntryWatch,
  agent: WriteCaller,
  entryId: string,
  { waitMs, signal }: Wait,
): Promise<WriteStatus> {
  const read = async (): Promise<WriteStatus> =>
    statusForAgent(context, await ownEntry(context, agent, entryId), agent.caller);
  const patience = ({ execution, expiresAt }: WriteStatus, spentMs: number): number => {
    if (execution === 'unexecuted') return (waitMs ?? EXECUTION_GRACE_MS) - spentMs;
    if (expiresAt === undefined) return 0;
    // Nothing announces a deadline until the sweeper passes.
    const untilExpiry = Math.max(1, Date.parse(expiresAt) - context.clock.now().getTime());
    return Math.min((waitMs ?? 0) - spentMs, untilExpiry);
  };
  return watch.until(entryId, read, patience, signal);
}

export async function withdrawOwn(
  context: WriteContext,
  agent: WriteCaller,
  entryId: string,
  reason: string,
): Promise<WriteStatus> {
  const { principal, tenant: tenantId } = agent.caller;
  const view = await ownEntry(context, agent, entryId);
  const { status } = isTombstone(view) ? view : view.entry;
  if (status !== 'withdrawn')
    await context.gate.withdraw(entryId, { reason }, { tenantId, principal: agentPrincipal(principal) });
  return statusForAgent(context, await ownEntry(context, agent, entryId), agent.caller);
}
