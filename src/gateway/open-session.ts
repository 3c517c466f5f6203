import { callerOf } from '../policy/caller.js';
import { Budget, DEFAULT_IDLE_SECONDS } from '../reads/budget.js';
import { refuse } from '../tools/define-tool.js';
import { systemPrompt } from '../tools/prompt/system-prompt.js';
import { budgetRefusal } from '../tools/reads/budgeted-read.js';
import { readTools } from '../tools/reads/read-tools.js';
import { semanticTools } from '../tools/semantic/semantic-tools.js';
import { guardedTool } from './guarded-tool.js';
import type { Runtime } from './runtime.js';
import type { Session, SessionOptions } from './session.js';
import { type Supervision, supervised } from './supervise.js';

export function openSession(runtime: Runtime, options: SessionOptions = {}): Session {
  const { contract, reader, layer, clock, storage, settings } = runtime;
  const { conversationId, rowFormat = 'compact' } = options;
  const caller = callerOf(contract, { principal: options.principal, tenant: options.tenant });
  const { principal, tenant } = caller;
  if (rowFormat !== 'compact' && rowFormat !== 'records')
    throw new TypeError('rowFormat must be "compact" or "records".');

  const access = reader.cachedAccess(caller);
  const budget = new Budget({
    contract,
    clock,
    store: runtime.budgets,
    key: JSON.stringify([tenant, contract.name, principal, conversationId ?? null]),
    idleSeconds: settings.budgetIdleSeconds ?? DEFAULT_IDLE_SECONDS,
  });
  const supervision: Supervision = {
    principal,
    tenant,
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

  const highestTotals = new Map<string, number>();
  async function recordTokens(count: number): Promise<void> {
    if (!Number.isFinite(count) || count < 0)
      throw new TypeError('A count of tokens must be a number, zero or more.');
    if (count > 0) await budget.charge({ tokens: Math.ceil(count) });
  }

  return {
    principal,
    tenant,
    tools,
    get prompt() {
      return systemPrompt(layer, reader.cachedAccess(caller), options.prompt);
    },
    async call(name, input, context) {
      const tool = tools.find((each) => each.name === name);
      const names = (): string => tools.map((each) => each.name).join(', ');
      return (
        tool?.call(input, context) ??
        refuse('error', 'unknown-tool', `There is no tool named ${name}. The tools are ${names()}.`)
      );
    },
    guard: (tool) => supervised(guardedTool(tool, reads), supervision),
    recordTokens,
    async observeTokens(total, scope = '') {
      const highest = highestTotals.get(scope) ?? 0;
      if (total > highest) highestTotals.set(scope, total);
      await recordTokens(Math.max(0, total - highest));
    },
    remaining: async () => (await budget.state()).remaining,
  };
}
