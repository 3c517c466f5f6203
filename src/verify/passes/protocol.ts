// Whether an attempt reached its answer through the contract, and what got in its way.
import type { ToolCall } from '../../tools/recorder.js';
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
      .filter(
        ({ tool, outcome, sequence }) =>
          tool === 'lookup_metric' && outcome === 'ok' && sequence < anchor.sequence,
      )
      .map(({ args }) => args.metric_name),
  );
  const skipped = example.expects_metrics.filter((name) => !lookedUp.has(name));
  if (skipped.length === 0) return ['followed'];
  return [
    'violated',
    ...skipped.map((name) => `The metric ${name} was not looked up before the answering query.`),
  ];
}

/** Refusals and missed lookups. They fail nothing, and show where the contract teaches badly. */
export function frictionIn({ calls }: Attempt, { anchor, queries }: Selection): string[] {
  const blocked = calls.filter(({ tool, outcome }) => tool === 'run_query' && outcome === 'blocked');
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
