// What every tool call goes through: a span, the record of a refusal, the recorder, and a net for failures.
import type { CallLog } from '../audit/call-log.js';
import { inSpan } from '../common/span.js';
import { EngineError } from '../engines/engine-error.js';
import type { Caller } from '../policy/caller.js';
import { StorageError } from '../stores/storage-error.js';
import { refuse } from './define-tool.js';
import { recordRefusal } from './record-refusal.js';
import type { CallObserver, Tool, ToolResult } from './tool.js';

export interface Supervision {
  readonly caller: Caller;
  readonly log: CallLog;
  readonly recorder: CallObserver | undefined;
  readonly onError: (error: unknown) => void;
  /** A refusal to give instead of calling the tool, or null. */
  readonly before: (() => Promise<ToolResult | null>) | null;
}

export function supervised(tool: Tool, supervision: Supervision): Tool {
  const { caller, log, recorder, onError, before } = supervision;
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
        // A refusal can quote a value, so it too is withheld if it cannot be recorded.
        const result = await recordRefusal(log, { caller, tool: tool.name, input }, answered).then(
          () => answered,
          failed,
        );
        span.setAttribute('countersign.outcome', result.refusal?.kind ?? 'ok');
        if (result.refusal) span.setAttribute('countersign.refusal.code', result.refusal.code);
        recorder?.record(tool.name, input, result);
        return result;
      }),
  };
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
  if (
    error instanceof EngineError &&
    (error.fault === 'timeout' || error.fault === 'cancelled' || error.fault === 'busy')
  )
    return refuse('error', error.fault, error.message);
  return refuse('error', 'internal-error', "The gateway failed. The cause is in its operator's log.");
}
