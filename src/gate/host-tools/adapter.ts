import type { TurnContext } from '../../protocol/context.js';
import type { Blocked, Status } from '../../protocol/entry.js';
import type { Gate } from '../gate.js';
import { checkTurnContext } from '../input/context.js';
import type { HostTool, ToolResult } from './host-tool.js';

/** What a framework must hand to each call of a gated tool, read or write. */
export interface CallContext {
  readonly turn: TurnContext;
}

/** All that a model is told of a write. It holds no field's value. */
export interface FiledForReview {
  readonly outcome: 'filed-for-review';
  readonly entryId: string;
  readonly status: Status;
  readonly requiresConfirmation: boolean;
  readonly fields: readonly string[];
  readonly blocked: Blocked | null;
  readonly note: string;
}

const NOTES: Readonly<Record<Status, string>> = {
  pending: 'Nothing is written yet. A person must approve this proposal first.',
  approved: 'Nothing is written by this call. The proposal is approved, and the host carries it out, once.',
  rejected: 'Nothing is written. This proposal was rejected.',
  expired: 'Nothing is written. This proposal expired before anyone decided it.',
  withdrawn: 'Nothing is written. This proposal was withdrawn.',
};

const BLOCKED_NOTE = 'Nothing is written. This proposal is blocked, and nobody can approve it.';

/**
 * Calls a tool through the gate, as a framework's adapter does. Unless `context` is a `CallContext`, it
 * throws `wireup-invalid` before any of the host's code runs.
 */
export async function callGated<Args>(
  gate: Gate,
  tool: HostTool<Args>,
  args: Args,
  context: unknown,
): Promise<ToolResult> {
  const turn = typeof context === 'object' && context !== null && 'turn' in context ? context.turn : null;
  checkTurnContext(turn);
  return gate.wrap(tool, turn).execute(args);
}

/** What a model may be given: a read's result, an error, or a `FiledForReview`. */
export function modelOutputOf(result: ToolResult & { readonly kind: 'write' }): FiledForReview;
export function modelOutputOf(result: ToolResult): unknown;
export function modelOutputOf(result: ToolResult): unknown {
  if (result.kind === 'read') return result.result;
  if (result.kind === 'error') return { outcome: 'error', code: result.code, message: result.message };
  const { entryId, status, card } = result;
  return {
    outcome: 'filed-for-review',
    entryId,
    status,
    requiresConfirmation: card.requiresConfirmation,
    fields: card.affidavit.fields.map((field) => field.name),
    blocked: card.blocked,
    note: card.blocked ? BLOCKED_NOTE : NOTES[status],
  } satisfies FiledForReview;
}
