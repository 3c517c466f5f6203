// An executed entry holds all that its inverse needs, so an undo is filed from the Docket alone.
import type { EntryView, Proposal } from '../../gate/requests.js';
import { deriveId } from '../../protocol/canonical.js';
import type { TagClaim } from '../../protocol/provenance.js';
import { type FiledStep, isSet, storeAttachment, type WriteAttachment } from '../attachment.js';
import { askPeople } from '../filing.js';
import { likenessOf } from '../likeness.js';
import { type Executed, outcomeOf } from '../outcome.js';
import { type Annexes, acceptedCells, loadSteps } from '../rows/accepted.js';
import { swornTo } from '../rows/affidavit.js';
import { inverseOf, inverseRows } from '../rows/inverse.js';
import { wholeOutcome } from '../rows/results.js';
import { sealed } from '../rows/seal.js';
import { LISTED, whyUnrestorable } from '../rows/summary.js';
import { sideEffectWarnings } from '../side-effects.js';

const NO_RECORD = 'No record was kept of the row that it created: its key is unknown, or it is too large.';

function whyNotStep({ entry }: Executed, filed: FiledStep): string | null {
  const { operation, withheld, many, key, row: held } = filed;
  if (operation === 'call') return 'It runs a procedure, whose effects are not known.';
  if (operation === 'create' && filed.keyColumns.length === 0 && entry.execution !== 'executed')
    return 'The table has no key by which a new row could be found again.';
  if (operation === 'delete' && withheld.length > 0)
    return `The row cannot be put back whole: the contract blocks ${withheld.join(', ')}, so no copy was kept.`;
  return many
    ? many.unrestorable
    : whyUnrestorable(filed, [{ key, held, cells: acceptedCells(entry, filed) }]);
}

/** Why the entry has no exact inverse, or null if it has one. More may be known once it has run. */
export function whyIrreversible(view: Executed, attachment: WriteAttachment | null): string | null {
  if (!attachment) return 'Only a declared write can be undone. A host filed this entry, and runs it itself.';
  const outcome = view.entry.execution === 'executed' ? (outcomeOf(view) ?? {}) : null;
  const creates = attachment.steps.some(({ operation }) => operation === 'create');
  if (
    outcome &&
    ('unrecorded' in outcome || (creates && !(isSet(attachment) ? 'rows' in outcome : 'row' in outcome)))
  )
    return NO_RECORD;
  return attachment.steps.map((filed) => whyNotStep(view, filed)).find((why) => why !== null) ?? null;
}

export interface UndoRequest {
  readonly reviewer: string;
  readonly reason: string | null;
  readonly at: string;
}

const withSteps = (done: WriteAttachment, undoes: string, steps: readonly FiledStep[]): WriteAttachment => ({
  ...done,
  proposer: null,
  undoes,
  steps: steps.toReversed() as [FiledStep, ...FiledStep[]],
  oncePer: [],
});

/** The inverse's attachment, as yet with no proposer and no rows. */
export const undoRecord = ({ entry }: EntryView, done: WriteAttachment): WriteAttachment =>
  withSteps(
    done,
    entry.entryId,
    done.steps.map((filed) => inverseOf(entry, filed, done)),
  );

export async function undoProposal(
  annexes: Annexes,
  view: EntryView,
  done: WriteAttachment,
  { reviewer, reason, at }: UndoRequest,
): Promise<Proposal> {
  const { entry, labels, links } = view;
  const { entryId, tenantId, toolName } = entry;
  const claim: TagClaim = {
    source: 'External',
    confidence: 1,
    note: `As it was before Docket entry ${entryId}`,
    at,
    binding: { kind: 'external-ref', ref: { system: 'docket', recordId: entryId } },
  };
  const outcome = await wholeOutcome(annexes, view);
  const inverse = (await loadSteps(annexes, entry, done)).map((step) => {
    const rows = inverseRows(step, outcome, claim);
    const filed = inverseOf(entry, step.filed, done);
    // Every row that set a column may have been left out.
    const fields = filed.fields.filter(({ name }) =>
      rows.some(({ cells }) => cells.some(({ column }) => column.name === name)),
    );
    return sealed({ filed: { ...filed, fields }, rows }, step.filed.many && LISTED);
  });
  const attachment = {
    ...withSteps(
      done,
      entryId,
      inverse.map(({ filed }) => filed),
    ),
    proposer: reviewer,
    reason,
  };
  const steps = inverse.toReversed();
  const hadCascade = done.steps.some(
    ({ operation, cascades }) => operation === 'delete' && (cascades === 'any' || cascades.length > 0),
  );
  return {
    // Two reviewers who ask at once derive the same id, and so file one undo.
    entryId: deriveId({ tenantId, undoes: entryId, attempt: links.undos.length }),
    toolName,
    undoes: entryId,
    ...swornTo(steps, () => claim),
    operationLabel: 'undo',
    warnings: [
      ...sideEffectWarnings(attachment.steps),
      ...(hadCascade ? ['Rows that the delete removed or changed in other tables are not restored.'] : []),
    ],
    policies: [askPeople(attachment, '')],
    attachment: storeAttachment(attachment),
    labels: { ...labels, proposer: reviewer, likeness: likenessOf(labels.queue, steps) },
  };
}
