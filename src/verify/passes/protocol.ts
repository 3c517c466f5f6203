// Whether an attempt reached its answer through the contract, and what got in its way.
import { readArguments } from '../../tools/arguments/read-arguments.js';
import { QUERY_TOOLS, type ToolCall } from '../../tools/recorder.js';
import type { Attempt } from '../attempts/attempt.js';
import type { Selection } from './select-answer.js';

export type ProtocolStatus = 'followed' | 'violated' | 'contaminated' | 'not_applicable' | 'unchecked';

export function judgeProtocol(
  { example, calls, error, foreignToolCalls }: Attempt,
  { source, anchor, queries }: Selection,
): [ProtocolStatus, ...reasons: string[]] {
  if (error !== null) return ['unchecked'];
  if (foreignToolCalls.length > 0)
    return ['contaminated', `The agent had tools from outside the contract: ${foreignToolCalls.join(', ')}.`];
  if (source === 'declared' && queries.length === 0)
    return ['contaminated', 'The agent gave an answer with no successful query.'];
  if (example.expects_metrics.length === 0) return ['not_applicable'];
  if (!anchor)
    return ['unchecked', 'No query can be taken for the answer, so the order of lookups is unknown.'];
  const lookedUp = new Set(
    calls
      .filter(({ outcome, sequence }) => outcome === 'ok' && sequence <= anchor.sequence)
      .flatMap(metricsIn),
  );
  const skipped = example.expects_metrics.filter((name) => !lookedUp.has(name));
  if (skipped.length === 0) return ['followed'];
  return [
    'violated',
    ...skipped.map((name) => `The metric ${name} was not looked up before the answering query.`),
  ];
}

const METRIC_LIST = { type: 'array', items: { type: 'string' } };

/** The metrics whose definitions a call showed, or computed by. */
function metricsIn({ tool, args }: ToolCall): unknown[] {
  if (tool === 'query_metrics') return [readArguments(args.metrics, METRIC_LIST)].flat();
  if (tool === 'explain_change') return [args.metric];
  return tool === 'lookup_metric' ? [args.metric_name] : [];
}

/** Refusals and missed lookups. They fail nothing, and show where the contract teaches badly. */
export function frictionIn({ calls }: Attempt, { anchor, queries }: Selection): string[] {
  const blocked = calls.filter(({ tool, outcome }) => QUERY_TOOLS.includes(tool) && outcome === 'blocked');
  const misses = calls.filter(({ outcome }) => outcome === 'miss').map(missText);
  if (blocked.length === 0) return misses;
  const accepted = anchor ?? queries.at(-1);
  const before = blocked.filter(({ sequence }) => accepted && sequence < accepted.sequence).length;
  const when = accepted
    ? `${before} before the accepted one, ${blocked.length - before} after`
    : `${blocked.length}, and none was accepted`;
  const codes = [...new Set(blocked.flatMap(({ detail }) => detail ?? []))].join(', ');
  return [`Blocked queries: ${when}${codes && ` (${codes})`}.`, ...misses];
}

function missText({ tool, args }: ToolCall): string {
  const name = args.metric_name ?? args.name ?? args.domain;
  return `${tool} found no exact match${typeof name === 'string' ? ` for ${name.slice(0, 80)}` : ''}.`;
}
