// A read as an agent sees it: under its budget, and worded for a model.
import type { JsonObject } from '../../common/json.js';
import type { Finding } from '../../guard/verdict.js';
import type { Budget, Remaining } from '../../reads/budget.js';
import { errorCode, isBlameless } from '../../reads/error-code.js';
import type { ReadOutcome, ReadRequest } from '../../reads/read-outcome.js';
import { refuse } from '../define-tool.js';
import { alreadyRecorded } from '../record-refusal.js';
import { ofRows } from '../replies/fitted-tool.js';
import type { ToolCode, ToolContext, ToolResult } from '../tool.js';
import { bulleted, findingJson, noticesJson, noticesText } from './findings-text.js';
import type { ReadContext } from './read-context.js';
import { filteredJson, firstRowsJson, resultJson } from './result-json.js';

export const remainingLine = (remaining: Remaining): string => `\nRemaining: ${JSON.stringify(remaining)}`;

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

type Request = Required<Pick<ReadRequest, 'sql' | 'origin'>>;

export type ChargedRows = Extract<ReadOutcome, { kind: 'rows' }> & { readonly remaining: Remaining };

export type ChargedRead =
  | { readonly rows: ChargedRows; readonly refusal?: never }
  | { readonly rows: null; readonly refusal: ToolResult };

interface Wording {
  /** It goes into the reply before the rows. */
  readonly heading?: JsonObject;
  /** It introduces the guard's violations. */
  readonly blockedTitle?: string | undefined;
  /** How to ask for less, where the agent wrote no SQL. */
  readonly advice?: string;
}

export async function budgetedRead(
  context: ReadContext,
  request: Request,
  call: ToolContext,
  wording: Wording = {},
): Promise<ToolResult> {
  const spent = await budgetRefusal(context.budget);
  if (spent) return spent;
  const { rows, refusal } = await runCharged(context, request, call, wording.blockedTitle);
  return rows ? rowsReply(context, rows, wording) : refusal;
}

/** Runs a query, and charges its cost or a retry. The caller has seen that some budget is left. */
export async function runCharged(
  { reader, caller, budget }: ReadContext,
  request: Request,
  { signal, overMcp }: ToolContext,
  blockedTitle?: string,
): Promise<ChargedRead> {
  const outcome = await reader.run({ ...request, caller, signal });
  if (outcome.kind === 'rows') {
    const { remaining } = await budget.charge({ costUsd: outcome.plan?.costUsd ?? 0 });
    return { rows: { ...outcome, remaining: budget.told(remaining, overMcp) } };
  }
  const blameless = outcome.kind === 'error' && isBlameless(outcome.fault);
  const state = await (blameless ? budget.state() : budget.charge({ retries: 1 }));
  const remaining = budget.told(state.remaining, overMcp);
  const refusal =
    outcome.kind === 'error'
      ? failedRead(errorCode(outcome.fault), outcome.message, remaining)
      : blockedRead(
          outcome.violations,
          remaining,
          outcome.stage === 'result' ? 'Result check violations' : blockedTitle,
        );
  return { rows: null, refusal: alreadyRecorded(refusal) };
}

export function rowsReply(
  { rowFormat }: ReadContext,
  read: ChargedRows,
  { heading = {}, advice }: Wording,
): ToolResult {
  const { query, result, remaining } = read;
  const replyOf = (rows: JsonObject): ToolResult => {
    const reply = { ...heading, ...rows, ...filteredJson(query), session: { remaining } };
    return {
      text: noticesText(read) + JSON.stringify(reply),
      data: { ...reply, ...noticesJson(read) },
      ...(query.relativeTime !== null && { relativeTime: query.relativeTime }),
    };
  };
  return ofRows(replyOf(resultJson(result, rowFormat)), result.rows.length, (count) =>
    replyOf(firstRowsJson(result, count, rowFormat, advice)),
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
