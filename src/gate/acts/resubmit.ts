import { readRow } from '../../docket/row-rules.js';
import { operationOf } from '../../protocol/affidavit.js';
import { prefilledFields } from '../../protocol/amendments.js';
import type { TurnContext } from '../../protocol/context.js';
import { Refusal } from '../../protocol/refusal.js';
import { file } from '../filing/file.js';
import type { Filed, FilingOptions, Proposal } from '../requests.js';
import { changeRow } from '../rows.js';
import type { Call } from '../wiring.js';
import { admit } from './admission.js';

export async function resubmit(
  call: Call,
  entryId: string,
  ctx: TurnContext,
  options: FilingOptions,
): Promise<Filed> {
  const { row: found } = await admit(call, entryId, ctx, 'resubmit');
  // Lapsing first shuts out a decision still in flight, so the entry and its successor cannot both be approved.
  const old = await changeRow(call, found, (row) => {
    const { status } = readRow(row, call.now);
    if (status !== 'expired')
      throw new Refusal(
        'decision-not-pending',
        `Entry ${entryId} is ${status}, and only an expired entry is resubmitted.`,
        { status },
      );
    return row.entry.status === 'pending' && !row.lapsed ? { kind: 'lapse', at: call.at } : null;
  });

  const { entry } = old;
  const canProject = options.previousValues !== undefined || call.wiring.projection.length > 0;
  if (!canProject && entry.affidavit.fields.some((field) => field.previousValue !== null))
    throw new Refusal(
      'wireup-invalid',
      'Resubmitting an update needs fresh previous values: wire a projection, or pass previousValues.',
    );
  const proposal: Proposal = {
    ...options,
    toolName: entry.toolName,
    operation: operationOf(entry.affidavit),
    fields: prefilledFields(entry),
    conversationTurn: entry.affidavit.conversationTurn ?? undefined,
    attachment: options.attachment === undefined ? old.attachment : options.attachment,
    annex:
      options.annex ?? (await call.wiring.docket.annex?.(entry.tenantId, entryId, 'filing')) ?? undefined,
    labels: { ...old.labels, ...options.labels },
    onceKeys: options.onceKeys ?? old.onceKeys,
    undoes: old.links.undoes ?? undefined,
  };
  return file(call, proposal, { ...ctx, conversationId: entry.conversationId }, old);
}
