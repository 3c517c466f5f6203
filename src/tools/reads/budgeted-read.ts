// A read as an agent sees it: under its budget, and worded for a model.
import type { JsonObject } from '../../common/json.js';
import type { Finding } from '../../guard/verdict.js';
import type { BudgetState, Remaining } from '../../reads/budget.js';
import type { ReadRequest } from '../../reads/read-outcome.js';
import { refuse } from '../define-tool.js';
import type { ToolCode, ToolResult } from '../tool.js';
import { bulleted, findingJson, noticesJson, noticesText } from './findings-text.js';
import type { ReadContext } from './read-context.js';
import { errorCode, filteredJson, resultJson } from './result-json.js';

const remainingLine = (remaining: Remaining): string => `\nRemaining: ${JSON.stringify(remaining)}`;

/** The refusal for a spent budget, or null while some is left. */
export function budgetRefusal({ exceeded, remaining }: BudgetState): ToolResult | null {
  if (exceeded === null) return null;
  return refuse(
    'blocked',
    'budget-exceeded',
    `BLOCKED — Session limit exceeded: ${exceeded}${remainingLine(remaining)}`,
  );
}

/** `heading` goes into the reply before the rows. `blockedTitle` introduces the guard's violations. */
export async function budgetedRead(
  { reader, budget, rowFormat }: ReadContext,
  request: ReadRequest,
  { heading = {}, blockedTitle }: { heading?: JsonObject; blockedTitle?: string } = {},
): Promise<ToolResult> {
  const spent = budgetRefusal(await budget.state());
  if (spent) return spent;
  const outcome = await reader.run(request);
  if (outcome.kind !== 'rows') {
    // Neither a cancelled call nor an outage is the agent's mistake.
    const blameless =
      outcome.kind === 'error' && (outcome.fault === 'cancelled' || outcome.fault === 'connection');
    const { remaining } = await (blameless ? budget.state() : budget.charge({ retries: 1 }));
    if (outcome.kind === 'error') return failedRead(errorCode(outcome.fault), outcome.message, remaining);
    return blockedRead(
      outcome.violations,
      remaining,
      outcome.stage === 'result' ? 'Result check violations' : blockedTitle,
    );
  }
  const { remaining } = await budget.charge({ costUsd: outcome.plan?.costUsd ?? 0 });
  const reply = {
    ...heading,
    ...resultJson(outcome.result, rowFormat),
    ...filteredJson(outcome.query),
    session: { remaining },
  };
  const { relativeTime } = outcome.query;
  return {
    text: noticesText(outcome) + JSON.stringify(reply),
    data: { ...reply, ...noticesJson(outcome) },
    ...(relativeTime !== null && { relativeTime }),
  };
}

export function failedRead(code: ToolCode, message: string, remaining: Remaining): ToolResult {
  return refuse('error', code, `BLOCKED — Query execution failed: ${message}${remainingLine(remaining)}`);
}

export function blockedRead(
  violations: readonly Finding[],
  remaining: Remaining,
  title = 'Violations',
): ToolResult {
  const text = `BLOCKED — ${title}:\n${bulleted(violations)}${remainingLine(remaining)}`;
  return refuse('blocked', violations[0]?.code ?? 'internal-error', text, {
    violations: violations.map(findingJson),
  });
}
