// An executed entry holds all that its inverse needs, so an undo is filed from the Docket alone.
import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { EntryView, PreparedField, Proposal } from '../../gate/requests.js';
import { deriveId } from '../../protocol/canonical.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { chainOf, type TagClaim } from '../../protocol/provenance.js';
import { acceptedCells, DELETED_FIELD, storeAttachment, type WriteAttachment } from '../attachment.js';
import { askPeople, deletedField, kindOf, operationFor } from '../filing.js';
import { likenessOf } from '../likeness.js';
import { cellsLeftBy, outcomeOf } from '../outcome.js';
import { sideEffectWarnings } from '../side-effects.js';
import { type Cell, cellsFrom, valuesOf } from '../values/column-spec.js';
import { tryNormalise } from '../values/normalise.js';

/** The values that the inverse puts back. */
function restoredCells(entry: DocketEntry, attachment: WriteAttachment): Cell[] {
  if (attachment.operation === 'create') return [];
  return attachment.operation === 'delete'
    ? [...attachment.key, ...attachment.row].filter(({ column }) => !column.computed)
    : acceptedCells(entry, attachment).map(({ column, previous }) => ({ column, value: previous }));
}

/** Why an executed entry has no exact inverse, or null if it has one. */
export function whyNoUndo(view: EntryView, attachment: WriteAttachment | null): string | null {
  if (!attachment) return 'Only a declared write can be undone. A host filed this entry, and runs it itself.';
  const { operation, withheld } = attachment;
  if (operation === 'create' && !outcomeOf(view)?.row)
    return 'No record was kept of the row that it created: its key is unknown, or it is too large.';
  if (operation === 'delete' && withheld.length > 0)
    return `The row cannot be put back whole: the contract blocks ${withheld.join(', ')}, so no copy was kept.`;
  for (const { column, value } of restoredCells(view.entry, attachment)) {
    const normal = tryNormalise(value, column);
    if (normal instanceof UnfitValue)
      return `The old value cannot be written back exactly: ${column.name} ${normal.message}.`;
  }
  return null;
}

function inverseOf(view: EntryView, done: WriteAttachment): Partial<WriteAttachment> {
  if (done.operation === 'update') return {};
  if (done.operation === 'delete')
    return {
      operation: 'create',
      key: [],
      row: [],
      rowColumns: done.row.map(({ column }) => column),
      cascade: false,
      cascades: [],
    };
  const outcome = outcomeOf(view);
  return {
    operation: 'delete',
    key: cellsFrom(done.keyColumns, outcome?.key),
    row: cellsFrom(done.rowColumns, outcome?.row),
    rowColumns: [],
    cascades: done.cascade ? 'any' : [],
  };
}

export interface UndoRequest {
  readonly reviewer: string;
  readonly reason: string | null;
  readonly at: string;
}

/** The inverse's attachment, as yet with no proposer. */
export function undoRecord(view: EntryView, done: WriteAttachment): WriteAttachment {
  const columns = restoredCells(view.entry, done).map(({ column }) => column);
  const namingHiddenRows = done.undoes === null ? done.namingHiddenRows : [];
  return {
    ...done,
    ...inverseOf(view, done),
    proposer: null,
    undoes: view.entry.entryId,
    fields: columns,
    fixed: columns
      .filter(
        ({ type, stored }) => (type.family === 'other' && !type.element) || namingHiddenRows.includes(stored),
      )
      .map(({ name }) => name),
    mayBeHidden: { before: done.mayBeHidden.after, after: done.mayBeHidden.before },
    namingHiddenRows,
    citations: [],
    sources: [],
    oncePer: [],
  };
}

export function undoProposal(
  view: EntryView,
  done: WriteAttachment,
  { reviewer, reason, at }: UndoRequest,
): Proposal {
  const { entry, labels, links } = view;
  const { entryId, tenantId, toolName } = entry;
  const restored = restoredCells(entry, done);
  const attachment = { ...undoRecord(view, done), proposer: reviewer, reason };
  const claim: TagClaim = {
    source: 'External',
    confidence: 1,
    note: `As it was before Docket entry ${entryId}`,
    at,
    binding: { kind: 'external-ref', ref: { system: 'docket', recordId: entryId } },
  };
  const restore = ({ column, value }: Cell): PreparedField => ({
    name: column.name,
    kind: kindOf(column),
    value,
    provenance: chainOf(claim),
    isMandatory: !column.nullable,
  });
  const isDelete = attachment.operation === 'delete';
  const fields = isDelete ? [deletedField(claim)] : restored.map(restore);
  const previousValues: Record<string, Json> = isDelete
    ? { [DELETED_FIELD]: false }
    : valuesOf(cellsLeftBy(view, done));
  const hadCascade = done.operation === 'delete' && (done.cascades === 'any' || done.cascades.length > 0);
  return {
    // Two reviewers who ask at once derive the same id, and so file one undo.
    entryId: deriveId({ tenantId, undoes: entryId, attempt: links.undos.length }),
    toolName,
    undoes: entryId,
    operation: operationFor(attachment, fields),
    operationLabel: 'undo',
    fields,
    previousValues,
    warnings: [
      ...sideEffectWarnings(attachment),
      ...(hadCascade ? ['Rows that the delete removed or changed in other tables are not restored.'] : []),
    ],
    policies: [askPeople(attachment, '')],
    attachment: storeAttachment(attachment),
    labels: { ...labels, proposer: reviewer, likeness: likenessOf(labels.queue, attachment, restored) },
  };
}
