import { callerOf } from '../policy/caller.js';
import { Budget, DEFAULT_IDLE_SECONDS } from '../reads/budget.js';
import { budgetKey } from '../reads/budget-key.js';
import { tokenMeter } from '../reads/token-meter.js';
import { callByName } from '../tools/call-by-name.js';
import { guardedTool } from '../tools/guarded-tool.js';
import { systemPrompt } from '../tools/prompt/system-prompt.js';
import { budgetRefusal } from '../tools/reads/budgeted-read.js';
import { readTools } from '../tools/reads/read-tools.js';
import { semanticTools } from '../tools/semantic/semantic-tools.js';
import { type Supervision, supervised } from '../tools/supervise.js';
import type { Runtime } from './runtime.js';
import type { Session, SessionOptions } from './session.js';

export function openSession(runtime: Runtime, options: SessionOptions = {}): Session {
  const { contract, reader, layer, clock, storage, settings } = runtime;
  const { conversationId, rowFormat = 'compact' } = options;
  const caller = callerOf(contract, options);
  if (rowFormat !== 'compact' && rowFormat !== 'records')
    throw new TypeError('rowFormat must be "compact" or "records".');

  const access = reader.cachedAccess(caller);
  const budget = new Budget({
    contract,
    clock,
    store: runtime.budgets,
    key: budgetKey(contract.name, caller, conversationId),
    idleSeconds: settings.budgetIdleSeconds ?? DEFAULT_IDLE_SECONDS,
  });
  const supervision: Supervision = {
    caller,
    contractDigest: runtime.digest,
    audit: settings.auditReads === false ? null : storage.audit,
    recorder: options.recorder,
    onError: runtime.onError,
    before: options.budgetEveryTool ? async () => budgetRefusal(await budget.state()) : null,
  };
  const reads = { reader, layer, caller, budget, rowFormat };
  const tools = [
    ...readTools(reads, layer.viewFor(access).metrics.length > 0),
    ...semanticTools({
      layer,
      access,
      currentAccess: () => reader.cachedAccess(caller),
      clock,
      staleAfterDays: settings.staleAfterDays,
    }),
    ...runtime.writeTools({ caller, conversationId, budget }),
  ].map((tool) => supervised(tool, supervision));

  return {
    principal: caller.principal,
    tenant: caller.tenant,
    // Copies, so that a host which changes them does not change what the policy sees.
    roles: [...caller.roles],
    attributes: structuredClone(caller.attributes),
    tools,
    get prompt() {
      return systemPrompt(layer, reader.cachedAccess(caller), options.prompt);
    },
    call: (name, input, context) => callByName(tools, name, input, context),
    guard: (tool) => supervised(guardedTool(tool, reads), supervision),
    ...tokenMeter(budget),
    remaining: async () => (await budget.state()).remaining,
  };
}
