import type { Filter, WideScope } from '../../docket/docket.js';
import type { Principal, TurnContext } from '../../protocol/context.js';
import { STATUSES } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { LIMITS, limitExceeded } from './limits.js';
import { checkName, checkOneOf, demand, isName } from './values.js';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** A malformed principal is treated as an unresolved one. */
export function isPrincipal(value: unknown): value is Principal {
  if (!isObject(value) || !isName(value.id)) return false;
  if (value.kind !== 'service') return value.kind === 'member';
  const { assertedMember, relay } = value;
  return (
    (!assertedMember || isName(assertedMember)) &&
    (!relay || (isObject(relay) && isName(relay.channelIdentity) && isName(relay.messageId)))
  );
}

export function checkTurnContext(ctx: unknown): asserts ctx is TurnContext {
  const fault = turnContextFault(ctx);
  if (fault) throw new Refusal('wireup-invalid', `The call has no usable turn context: ${fault}.`);
}

function turnContextFault(ctx: unknown): string | null {
  if (!isObject(ctx)) return 'pass { tenantId, conversationId, channel, principal, turn }';
  const unnamed = ['tenantId', 'conversationId', 'channel'].find((key) => !isName(ctx[key]));
  if (unnamed) return `${unnamed} must be text of 1 to ${LIMITS.nameLength} characters`;
  if (ctx.principal !== null && !isPrincipal(ctx.principal))
    return 'principal must be a member, a service or null';
  const { turn } = ctx;
  if (!isObject(turn) || typeof turn.messageId !== 'string' || typeof turn.at !== 'string')
    return 'turn must be { utterance, messageId, at }';
  if (typeof turn.utterance !== 'string')
    return turn.utterance === null ? null : 'turn.utterance must be a string or null';
  if (turn.utterance.length > LIMITS.recordLength) throw limitExceeded('The utterance', 'recordLength');
  return null;
}

const optionalName = (value: string | undefined, what: string): string | undefined =>
  value === undefined ? undefined : checkName(value, what);

/** A forgotten tenant must never widen a scope to the whole store. */
export function checkScope(scope: WideScope): WideScope {
  if ('allTenants' in scope && scope.allTenants === true) {
    demand(
      scope.tenantId === undefined && scope.conversationId === undefined,
      'A scope of allTenants names no tenant or conversation.',
    );
    return { allTenants: true };
  }
  return {
    tenantId: checkName(scope.tenantId, 'tenantId'),
    conversationId: optionalName(scope.conversationId, 'conversationId'),
  };
}

export function checkFilter(filter: Filter): Filter {
  return {
    ...checkScope(filter),
    status: filter.status === undefined ? undefined : checkOneOf(filter.status, STATUSES, 'status'),
    unexecuted: filter.unexecuted || undefined,
    toolName: optionalName(filter.toolName, 'toolName'),
    proposer: optionalName(filter.proposer, 'proposer'),
    queue: optionalName(filter.queue, 'queue'),
    likeness: optionalName(filter.likeness, 'likeness'),
  };
}
