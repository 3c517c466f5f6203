import type { Json } from '../../common/json.js';
import { inSpan } from '../../common/span.js';
import type { FieldSchema, Operation } from '../../protocol/affidavit.js';
import type { TurnContext } from '../../protocol/context.js';
import { findInUtterance, valueText } from '../../protocol/presence.js';
import { merge, mintTag, type Tag } from '../../protocol/provenance.js';
import { checkTag } from '../input/evidence.js';
import { checkOneOf, demand, own } from '../input/values.js';
import type { InferenceReport, Intercepted } from '../ports.js';
import type { PreparedField } from '../requests.js';
import type { Call } from '../wiring.js';

/** Asks the interceptors, then inference, and keeps the best evidence for each field. */
export async function gatherFields(
  { wiring, at }: Call,
  operation: Operation,
  schema: FieldSchema,
  ctx: TurnContext,
): Promise<PreparedField[]> {
  const fields = new Map<string, PreparedField>();
  const offer = (name: string, value: Json, tag: Tag): void => {
    const held = fields.get(name);
    const provenance = held?.provenance ? merge(held.provenance, tag) : { current: tag, prior: [] };
    fields.set(name, { name, value: held && provenance.current !== tag ? held.value : value, provenance });
  };

  for (const interceptor of wiring.interceptors ?? []) {
    const resolved = await interceptor.resolve(operation, ctx);
    for (const [name, found] of Object.entries(resolved ?? {}))
      offer(name, found.value, interceptedTag(name, found, at));
  }

  const { inference } = wiring;
  const reports =
    inference && (await inSpan('countersign.infer', {}, async () => inference.infer(ctx.turn, schema)));
  for (const name of operation.fields) {
    const report = own(reports, name);
    if (report && valueText(report.value) !== null)
      offer(name, report.value, inferredTag(name, report, ctx.turn.utterance, at));
  }
  return [...fields.values()];
}

function interceptedTag(
  name: string,
  { source, confidence, binding, evidence }: Intercepted,
  at: string,
): Tag {
  checkOneOf(source, ['External', 'Computed'], `The source that an interceptor gave "${name}"`);
  demand(
    binding?.kind === 'external-ref' || binding?.kind === 'computation-ref',
    `An interceptor must bind "${name}" with an external-ref or a computation-ref.`,
  );
  return checkTag({ source, confidence, binding, note: evidence ?? null, at }, name);
}

function inferredTag(
  name: string,
  report: InferenceReport,
  utterance: string | null,
  at: string,
): Tag<'Conversation' | 'Inferred'> {
  const binding = utterance === null ? null : findInUtterance(report.value, utterance, report.utteranceSpan);
  const isPresent = utterance === null ? report.presence === 'literal' : binding !== null;
  const { confidence } = report;
  return isPresent
    ? mintTag({
        source: 'Conversation',
        confidence,
        note: `Literally present in the turn: ${name}`,
        at,
        binding,
      })
    : mintTag({ source: 'Inferred', confidence, note: `Inferred from the turn: ${name}`, at });
}
