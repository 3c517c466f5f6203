import { callerOf } from '../policy/caller.js';
import { Budget, DEFAULT_IDLE_SECONDS } from '../reads/budget.js';
import { budgetKey } from '../reads/budget-key.js';
import { DEFAULT_READ_LIMITS } from '../reads/read-limits.js';
import { tokenMeter } from '../reads/token-meter.js';
import { callByName } from '../tools/call-by-name.js';
import { guardedTool } from '../tools/guarded-tool.js';
import { metricQueryTools } from '../tools/metrics/metric-query-tools.js';
import { systemPrompt } from '../tools/prompt/system-prompt.js';
import { budgetRefusal } from '../tools/reads/budgeted-read.js';
import { readTools } from '../tools/reads/read-tools.js';
import { counted } from '../tools/replies/counted-tool.js';
import { fitted } from '../tools/replies/fitted-tool.js';
import { DEFAULT_REPLY_TOKENS } from '../tools/replies/room.js';
import { semanticTools } from '../tools/semantic/semantic-tools.js';
import { type Supervision, supervised } from '../tools/supervise.js';
import type { Tool } from '../tools/tool.js';
import { recordUnknownCall } from '../tools/unknown-call.js';
import type { GatewayOptions } from './gateway-options.js';
import type { Runtime } from './runtime.js';
import type { Session, SessionOptions } from './session.js';

export function openSession(runtime: Runtime, options: SessionOptions = {}): Session {
  const { contract, reader, log, layer, clock, settings, onError } = runtime;
  const { conversationId, rowFormat = 'compact' } = options;
  const caller = callerOf(contract, options);
  if (rowFormat !== 'compact' && rowFormat !== 'records')
    throw new TypeError('rowFormat must be "compact" or "records".');

  const access = reader.cachedAccess(caller);
  const budget = new Budget({
    contract,
    clock,
    store: runtime.storage.budgets,
    key: budgetKey(contract.name, caller, conversationId),
    idleSeconds: settings.budgetIdleSeconds ?? DEFAULT_IDLE_SECONDS,
  });
  const supervision: Supervision = {
    caller,
    log,
    recorder: options.recorder,
    onError,
    before: options.budgetEveryTool ? () => budgetRefusal(budget) : null,
  };
  const offered = (tool: Tool): Tool => {
    const sized = fitted(supervised(tool, supervision), replyTokens(settings));
    return contract.resources?.token_budget == null ? sized : counted(sized, budget, onError);
  };
  const onUnknown = (name: string): Promise<void> =>
    recordUnknownCall(log, contract, caller, name).catch(onError);
  const reads = { reader, log, layer, caller, budget, rowFormat };
  const hasMetrics = layer.viewFor(access).metrics.length > 0;
  const tools = [
    ...readTools(reads, hasMetrics),
    ...(hasMetrics ? metricQueryTools(reads) : []),
    ...semanticTools({
      layer,
      access,
      currentAccess: () => reader.cachedAccess(caller),
      clock,
      staleAfterDays: settings.staleAfterDays,
    }),
    ...runtime.writeTools({ caller, conversationId, budget }),
  ].map(offered);

  return {
    principal: caller.principal,
    tenant: caller.tenant,
    // Copies, so that a host which changes them does not change what the policy sees.
    roles: [...caller.roles],
    attributes: structuredClone(caller.attributes),
    tools,
    get prompt() {
      return systemPrompt(
        layer,
        reader.cachedAccess(caller),
        options.prompt,
        runtime.target.engine.estimatesCost,
      );
    },
    conversation: runtime.storage.conversation({
      tenantId: caller.tenant,
      conversationId,
      // Messages hold what this caller read. With no principal, its claims are all that tells it from another.
      owner: caller.principal === null ? caller.key : JSON.stringify(caller.principal),
      waiting: async (id) => (await runtime.writes?.waiting(caller, id)) ?? [],
    }),
    call: (name, input, context) => callByName(tools, onUnknown, name, input, context),
    recordUnknownCall: onUnknown,
    guard: (tool) => offered(guardedTool(tool, reads)),
    ...tokenMeter(budget),
    remaining: async () => (await budget.state()).remaining,
  };
}

/** An operator who sets a cap on results, and not to lower it, means replies of that size. */
function replyTokens({ maxReplyTokens, maxRows = 0, maxBytes = 0 }: GatewayOptions): number {
  const wantsLarge = maxRows >= DEFAULT_READ_LIMITS.maxRows || maxBytes >= DEFAULT_READ_LIMITS.maxBytes;
  return maxReplyTokens ?? (wantsLarge ? Number.POSITIVE_INFINITY : DEFAULT_REPLY_TOKENS);
}
