// An entry outlives any edit of the contract under which the same entry could still have been filed and approved.
import { canonicalValue, inScope } from '../../policy/caller.js';
import { personOf } from '../../protocol/attestation.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { acceptedCells, type ReviewTerms, type WriteAttachment } from '../attachment.js';
import { isProposer } from '../filing.js';
import { WriteFailure } from '../outcome.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { sameTable } from './bound-write.js';
import { type FieldTerms, sourceId, type WriteTerms } from './terms.js';

const gradeOf = ({ affidavit }: DocketEntry, { name }: ColumnSpec): string | undefined =>
  affidavit.fields.find((field) => field.name === name)?.provenance.current.source;

/** The gateway took the value from the proposer's row rules. */
export const isFromRules = (entry: DocketEntry, column: ColumnSpec): boolean =>
  gradeOf(entry, column) === 'Computed';

function targetChange(filed: WriteAttachment, terms: WriteTerms): string | null {
  const { operation, key, undoes, cascades, mayBeHidden } = filed;
  // Undoing a create is a delete, and the reverse.
  const isInverse = undoes !== null && operation !== 'update' && terms.operation !== 'update';
  if (!sameTable(filed.table, terms.table)) return 'It now writes to another table.';
  if (operation !== terms.operation && !isInverse) return `It is now a ${terms.operation}.`;
  const hasSameKey =
    key.length === terms.key.length && key.every(({ column }) => terms.key.includes(column.stored));
  if (undoes === null && !hasSameKey) return 'It now finds its row by another key.';
  if (cascades !== 'any' && cascades.length > 0 && !terms.cascade) return 'It may no longer cascade.';
  return mayBeHidden.after && !terms.mayLeave ? "Its row may no longer leave the proposer's rows." : null;
}

function evidenceChange(
  entry: DocketEntry,
  filed: WriteAttachment,
  column: ColumnSpec,
  field: FieldTerms,
): string | null {
  const { name } = column;
  const read = filed.sources.find((source) => source.field === name);
  const readFrom =
    read &&
    sourceId(
      read.table,
      read.found.column,
      read.match.map((cell) => cell.column),
    );
  if (field.source !== null) return field.source === readFrom ? null : `${name} now has another source.`;
  if (!field.requiresEvidence || read) return null;
  const grade = gradeOf(entry, column);
  const isCitedWell = filed.citations
    .flatMap(({ speaksFor }) => speaksFor)
    .some((each) => each.field === name && field.evidenceFrom?.includes(each.column?.toLowerCase() ?? ''));
  const lacksEvidence = grade === 'Inferred' || (grade === 'External' && field.evidenceFrom && !isCitedWell);
  return lacksEvidence ? `${name} now needs evidence that this entry lacks.` : null;
}

function fieldChange(entry: DocketEntry, filed: WriteAttachment, { fields }: WriteTerms): string | null {
  const isUndo = filed.undoes !== null;
  // Putting a deleted row back sets columns that no declaration lists.
  if (isUndo && filed.operation !== 'update') return null;
  const cells = acceptedCells(entry, filed);
  for (const { column } of cells) {
    const field = fields.find(({ stored }) => stored === column.stored);
    if (!field && !isFromRules(entry, column)) return `${column.name} is no longer one of its fields.`;
    if (field && field.currency !== column.currency) return `${column.name} now has another currency.`;
    const change = field && !isUndo && evidenceChange(entry, filed, column, field);
    if (change) return change;
  }
  const isMissing = ({ stored, required }: FieldTerms): boolean =>
    required && !cells.some(({ column, value }) => column.stored === stored && value !== null);
  const missing = isUndo ? undefined : fields.find(isMissing);
  return missing ? `It must now set ${missing.stored}.` : null;
}

function approversSoFar({ approvals, attestation }: DocketEntry): string[] {
  const by = attestation?.by;
  if (by?.kind === 'member' || by?.kind === 'member-via-relay') return [personOf(by)];
  return approvals?.map(({ approver }) => approver) ?? [];
}

/** Whoever has approved the entry, or still could, may do so under `now`. */
function isReviewEnough(
  entry: DocketEntry,
  { review: then, proposer }: WriteAttachment,
  now: ReviewTerms,
): boolean {
  if (entry.attestation?.by.kind === 'standing-order') return true;
  if (now.approvals > then.approvals) return false;
  if (!now.reviewers && !now.roles) return true;
  const isListed = (name: string): boolean => now.reviewers?.includes(name) === true;
  if (entry.status === 'approved' && approversSoFar(entry).filter(isListed).length >= now.approvals)
    return true;
  return (
    Boolean(then.reviewers ?? then.roles) &&
    (then.reviewers ?? []).every((name) => isListed(name) || isProposer(name, proposer)) &&
    (then.roles ?? []).every((role) => now.roles?.includes(role))
  );
}

function peopleChange(
  entry: DocketEntry,
  filed: WriteAttachment,
  { scope, review }: WriteTerms,
): string | null {
  // A write must stay undoable after its proposer has been shut out.
  if (filed.undoes === null && !inScope(scope, filed)) return 'Its proposer may no longer propose it.';
  return isReviewEnough(entry, filed, review) ? null : 'Who must approve it has changed.';
}

function unfitAttribute(filed: WriteAttachment, { attributes }: WriteTerms): string | undefined {
  return Object.entries(filed.attributes).find(([name, values]) => {
    const declared = Object.hasOwn(attributes, name) ? attributes[name] : undefined;
    if (!declared || (values.length > 1 && !declared.list)) return true;
    return values.some((value) => canonicalValue(value, declared.type) === null);
  })?.[0];
}

/** How the entry would fail under the terms now in force for its write, whatever its row holds. */
export function whyOutdated(
  entry: DocketEntry,
  filed: WriteAttachment,
  terms: WriteTerms | undefined,
): WriteFailure | null {
  if (!terms) return new WriteFailure('declaration-gone');
  const change =
    targetChange(filed, terms) ?? fieldChange(entry, filed, terms) ?? peopleChange(entry, filed, terms);
  if (change) return new WriteFailure('declaration-changed', change);
  const unfit = unfitAttribute(filed, terms);
  return unfit ? new WriteFailure('proposer-unfit', `See ${unfit}.`) : null;
}
