// A read as an agent sees it: under its budget, and worded for a model.
import type { JsonObject } from '../../common/json.js';
import type { Finding } from '../../guard/verdict.js';
import type { Budget, Remaining } from '../../reads/budget.js';
import { errorCode } from '../../reads/error-code.js';
import type { ReadRequest } from '../../reads/read-outcome.js';
import { refuse } from '../define-tool.js';
import { alreadyRecorded } from '../record-refusal.js';
import { ofRows } from '../replies/fitted-tool.js';
import type { ToolCode, ToolContext, ToolResult } from '../tool.js';
import { bulleted, findingJson, noticesJson, noticesText } from './findings-text.js';
import type { ReadContext } from './read-context.js';
import { filteredJson, firstRowsJson, resultJson } from './result-json.js';

const remainingLine = (remaining: Remaining): string => `\nRemaining: ${JSON.stringify(remaining)}`;

/** The refusal for a spent budget, or null while some is left. */
export async function budgetRefusal(budget: Budget): Promise<ToolResult | null> {
  const { exceeded, remaining } = await budget.state();
  if (exceeded === null) return null;
  return refuse(
    'blocked',
    'budget-exceeded',
    `BLOCKED — Session limit exceeded: ${exceeded}${remainingLine(budget.told(remaining))}`,
  );
}

/** `heading` goes into the reply before the rows. `blockedTitle` introduces the guard's violations. */
export async function budgetedRead(
  { reader, caller, budget, rowFormat }: ReadContext,
  request: Required<Pick<ReadRequest, 'sql' | 'origin'>>,
  { signal, overMcp }: ToolContext,
  { heading = {}, blockedTitle }: { heading?: JsonObject; blockedTitle?: string } = {},
): Promise<ToolResult> {
  const spent = await budgetRefusal(budget);
  if (spent) return spent;
  const outcome = await reader.run({ ...request, caller, signal });
  if (outcome.kind !== 'rows') {
    // Neither a cancelled call nor an outage is the agent's mistake.
    const blameless =
      outcome.kind === 'error' && (outcome.fault === 'cancelled' || outcome.fault === 'connection');
    const state = await (blameless ? budget.state() : budget.charge({ retries: 1 }));
    const remaining = budget.told(state.remaining, overMcp);
    return alreadyRecorded(
      outcome.kind === 'error'
        ? failedRead(errorCode(outcome.fault), outcome.message, remaining)
        : blockedRead(
            outcome.violations,
            remaining,
            outcome.stage === 'result' ? 'Result check violations' : blockedTitle,
          ),
    );
  }
  const { query, result, plan } = outcome;
  const remaining = budget.told((await budget.charge({ costUsd: plan?.costUsd ?? 0 })).remaining, overMcp);
  const replyOf = (rows: JsonObject): ToolResult => {
    const reply = { ...heading, ...rows, ...filteredJson(query), session: { remaining } };
    return {
      text: noticesText(outcome) + JSON.stringify(reply),
      data: { ...reply, ...noticesJson(outcome) },
      ...(query.relativeTime !== null && { relativeTime: query.relativeTime }),
    };
  };
  return ofRows(replyOf(resultJson(result, rowFormat)), result.rows.length, (count) =>
    replyOf(firstRowsJson(result, count, rowFormat)),
  );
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
