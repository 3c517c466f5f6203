// How a write's steps and fields, as they are declared now, differ from what an entry would do.

import { inStep } from '../../contract/declared-write.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { fullName } from '../../sql/catalog.js';
import { type FieldRule, type FiledStep, ruleOf, type WriteAttachment } from '../attachment.js';
import { acceptedCells, rowsValueOf } from '../rows/accepted.js';
import { breachOf } from '../values/bounds.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { isFilled } from './bound-write.js';
import { type FieldTerms, type StepTerms, sourceId, type WriteTerms } from './terms.js';

/** As it was proposed. */
const sourceOf = ({ affidavit }: DocketEntry, filed: FiledStep, { name }: ColumnSpec): string | undefined =>
  affidavit.fields.find((field) => field.name === inStep(filed.name, name))?.provenance.current.source;

function targetChange(
  entry: DocketEntry,
  filed: FiledStep,
  terms: StepTerms,
  isUndo: boolean,
): string | null {
  const { operation, keyColumns, cascades, mayBeHidden } = filed;
  // Undoing a create is a delete, and the reverse.
  const isInverse =
    isUndo && [operation, terms.operation].every((each) => each === 'create' || each === 'delete');
  if (fullName(filed.table) !== fullName(terms.table))
    return operation === 'call' ? 'It now runs something else.' : 'It now writes to another table.';
  if (operation !== terms.operation && !isInverse) return `It is now a ${terms.operation}.`;
  if (cascades !== 'any' && cascades.length > 0 && !terms.cascade) return 'It may no longer cascade.';
  if (mayBeHidden.after && !terms.mayLeave) return "Its row may no longer leave the proposer's rows.";
  if (isUndo) return null;
  const key = operation === 'create' ? [] : keyColumns;
  if (key.length !== terms.key.length || !key.every(({ stored }) => terms.key.includes(stored)))
    return 'It now finds its row by another key.';
  if (terms.onlyIf !== filed.onlyIf) return 'Its only_if has changed.';
  const { count = 1, leftOut = [] } = rowsValueOf(entry, filed) ?? {};
  return count - leftOut.length > terms.maxRows ? `Its max_rows is now ${terms.maxRows}.` : null;
}

function evidenceChange(
  entry: DocketEntry,
  filed: FiledStep,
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
  const grade = sourceOf(entry, filed, column);
  const isCitedWell = [
    ...filed.citations.flatMap(({ speaksFor }) => speaksFor),
    ...(filed.many?.vouchers ?? []),
  ].some((each) => each.field === name && field.evidenceFrom?.includes(each.column?.toLowerCase() ?? ''));
  const lacksEvidence = grade === 'Inferred' || (grade === 'External' && field.evidenceFrom && !isCitedWell);
  return lacksEvidence ? `${name} now needs evidence that this entry lacks.` : null;
}

const fillerOf = ({ relative, fixed, now, from }: FieldRule): string =>
  JSON.stringify({ relative, fixed, now, from });

/** The executor holds each of many rows to the bounds. */
function fieldChange(
  entry: DocketEntry,
  filed: FiledStep,
  { fields }: StepTerms,
  isUndo: boolean,
): string | null {
  // Putting a deleted row back sets columns that no declaration lists.
  if (isUndo && filed.operation !== 'update') return null;
  const cells = acceptedCells(entry, filed);
  for (const column of filed.many ? filed.fields : cells.map((cell) => cell.column)) {
    const { name } = column;
    const field = fields.find(({ stored }) => stored === column.stored);
    const rule = ruleOf(filed, name);
    const isFromRowRules = sourceOf(entry, filed, column) === 'Computed' && !isFilled(rule);
    if (!field && !isFromRowRules) return `${name} is no longer one of its fields.`;
    if (field && field.currency !== column.currency) return `${name} now has another currency.`;
    if (!field || isUndo) continue;
    if (fillerOf(field.rule) !== fillerOf(rule)) return `${name} now gets its value in another way.`;
    const cell = rule.relative || isFilled(rule) ? undefined : cells.find((each) => each.column === column);
    const breach = cell && breachOf(cell.value, column, field.rule.bounds);
    const change = breach ? `${name} now ${breach}.` : evidenceChange(entry, filed, column, field);
    if (change) return change;
  }
  const isSet = ({ stored, required }: FieldTerms): boolean =>
    filed.many
      ? filed.fields.some(
          (column) => column.stored === stored && (!required || filed.required.includes(column.name)),
        )
      : cells.some(({ column, value }) => column.stored === stored && value !== null);
  const isNeeded = ({ required, rule }: FieldTerms): boolean =>
    required || rule.fixed !== undefined || rule.now === true;
  const missing = isUndo ? undefined : fields.find((field) => isNeeded(field) && !isSet(field));
  return missing ? `It must now set ${missing.stored}.` : null;
}

export function stepsChange(
  entry: DocketEntry,
  { steps, undoes }: WriteAttachment,
  terms: WriteTerms,
): string | null {
  const isUndo = undoes !== null;
  const names = steps.map(({ name }) => name);
  const declared = terms.steps.filter(({ name, optional }) => names.includes(name) || !(optional || isUndo));
  if (
    declared.length !== steps.length ||
    (!isUndo && declared.some(({ name }, index) => name !== names[index]))
  )
    return 'Its steps have changed.';
  for (const filed of steps) {
    const own = declared.find(({ name }) => name === filed.name) as StepTerms;
    const change = targetChange(entry, filed, own, isUndo) ?? fieldChange(entry, filed, own, isUndo);
    if (change) return filed.name === null ? change : `Step ${filed.name}: ${change}`;
  }
  return null;
}
