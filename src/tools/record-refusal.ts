// The record of a call that was refused before any query ran, or after the reader had recorded its queries.
import type { CallLog } from '../audit/call-log.js';
import type { Caller } from '../policy/caller.js';
import type { ToolResult } from './tool.js';

/** The codes, beside the guard's, whose messages quote no stored or proposed value. */
const QUOTES_NO_VALUE: ReadonlySet<string> = new Set([
  'blocked-column',
  'budget-exceeded',
  'busy',
  'cancelled',
  'database-error',
  'database-unavailable',
  'docket-unavailable',
  'evidence-blocked',
  'evidence-not-one-row',
  'evidence-required',
  'internal-error',
  'invalid-arguments',
  'key-blocked',
  'no-reviewer',
  'no-rows-granted',
  'row-not-found',
  'schema-changed',
  'table-closed',
  'table-not-allowed',
  'timeout',
  'would-cascade',
  'write-not-allowed',
]);

const recorded = new WeakSet<ToolResult>();

/** Marks a reply that only puts into words a query's outcome, which has its record. */
export function alreadyRecorded(result: ToolResult): ToolResult {
  recorded.add(result);
  return result;
}

export async function recordRefusal(
  log: CallLog,
  call: { readonly caller: Caller; readonly tool: string; readonly input: unknown },
  result: ToolResult,
): Promise<void> {
  const { refusal, text, data } = result;
  if (!refusal || recorded.has(result)) return;
  const { caller, tool, input } = call;
  const violation: unknown = Array.isArray(data?.violations) ? data.violations[0] : undefined;
  const message = textAt(violation, 'message') ?? (QUOTES_NO_VALUE.has(refusal.code) ? text : null);
  await log({
    caller,
    tool,
    // A refused write's values are not among them.
    sql: textAt(input, 'sql'),
    schema: textAt(input, 'schema'),
    table: textAt(input, 'table'),
    refusal: { ...refusal, rule: textAt(violation, 'rule'), message },
  });
}

function textAt(holder: unknown, name: string): string | undefined {
  const value: unknown = Reflect.get(Object(holder), name);
  return typeof value === 'string' ? value : undefined;
}
