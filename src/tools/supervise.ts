// What every tool call goes through: a span, the audit log, the recorder, and a net for failures.
import type { AuditLog } from '../audit/audit-log.js';
import { claimsDetail } from '../audit/claims-detail.js';
import type { JsonObject } from '../common/json.js';
import { inSpan } from '../common/span.js';
import { EngineError } from '../engines/engine-error.js';
import type { Caller } from '../policy/caller.js';
import { StorageError } from '../stores/storage-error.js';
import { refuse } from './define-tool.js';
import type { CallObserver, Tool, ToolResult } from './tool.js';

export interface Supervision {
  readonly caller: Caller;
  readonly contractDigest: string;
  readonly audit: AuditLog | null;
  readonly recorder: CallObserver | undefined;
  readonly onError: (error: unknown) => void;
  /** A refusal to give instead of calling the tool, or null. */
  readonly before: (() => Promise<ToolResult | null>) | null;
}

const MAX_AUDITED_TEXT = 20_000;
const AUDITED_ARGUMENTS = ['sql', 'schema', 'table'];

export function supervised(tool: Tool, supervision: Supervision): Tool {
  const { recorder, onError, before } = supervision;
  const failed = (error: unknown): ToolResult => {
    onError(error);
    return failure(error);
  };
  return {
    ...tool,
    call: (input, context) =>
      inSpan('countersign.tool', { 'gen_ai.tool.name': tool.name }, async (span) => {
        const attempt = async (): Promise<ToolResult> =>
          (before && (await before())) || tool.call(input, context);
        const answered = await attempt().catch(failed);
        // Rows are withheld if their reading cannot be recorded.
        const result = await record(tool, input, answered, supervision).then(() => answered, failed);
        span.setAttribute('countersign.outcome', result.refusal?.kind ?? 'ok');
        if (result.refusal) span.setAttribute('countersign.refusal.code', result.refusal.code);
        recorder?.record(tool.name, input, result);
        return result;
      }),
  };
}

async function record(
  tool: Tool,
  input: unknown,
  { refusal, data }: ToolResult,
  supervision: Supervision,
): Promise<void> {
  const { audit, caller, contractDigest } = supervision;
  const { principal, tenant } = caller;
  const rowCount = data?.row_count;
  if (!audit || (!refusal && rowCount === undefined)) return;
  const outcome: JsonObject = refusal ? { ...refusal } : { rowCount: rowCount ?? null };
  const detail = { tool: tool.name, ...auditedArguments(input), ...outcome, ...claimsDetail(caller) };
  await audit.record({ kind: refusal ? 'refusal' : 'read', tenant, principal, contractDigest, detail });
}

/** A refused write's values are not among them. */
function auditedArguments(input: unknown): JsonObject {
  const audited: Record<string, string | number> = {};
  for (const name of AUDITED_ARGUMENTS) {
    const value: unknown = Reflect.get(Object(input), name);
    if (typeof value !== 'string') continue;
    audited[name] = value.slice(0, MAX_AUDITED_TEXT);
    if (value.length > MAX_AUDITED_TEXT) audited[`${name}Length`] = value.length;
  }
  return audited;
}

/** The operator gets the error itself; the agent only learns whether trying again can help. */
function failure(error: unknown): ToolResult {
  if (error instanceof StorageError)
    return refuse(
      'error',
      'docket-unavailable',
      "The gateway's own store is unavailable. Send the same call again later.",
    );
  if (error instanceof EngineError && error.fault === 'connection')
    return refuse(
      'error',
      'database-unavailable',
      'The database is unavailable. Send the same call again later.',
    );
  if (error instanceof EngineError && (error.fault === 'timeout' || error.fault === 'cancelled'))
    return refuse('error', error.fault, error.message);
  return refuse('error', 'internal-error', "The gateway failed. The cause is in its operator's log.");
}
