// An entry's rows, as its reviewer accepted them.
import { isSetNull } from '../../codecs/json.js';
import type { JsonObject } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import { type Field, isCleared } from '../../protocol/affidavit.js';
import { sha256 } from '../../protocol/canonical.js';
import { acceptedState, type DocketEntry } from '../../protocol/entry.js';
import type { Tag } from '../../protocol/provenance.js';
import type { FiledStep, WriteAttachment } from '../attachment.js';
import { WriteFailure } from '../outcome.js';
import type { Grade } from '../review/set-view.js';
import { rowsInAnnex } from './annex.js';
import type { Row, RowCell, Step } from './row.js';

/** The field that binds a step's many rows. A reviewer's changes to them amend it. */
export const ROWS_FIELD = '(rows)';

export type RowsValue = {
  readonly count: number;
  /** Of the entry's annex. */
  readonly digest: string;
  readonly leftOut?: readonly number[];
  /** By row, and then by column. */
  readonly corrections?: Readonly<Record<string, JsonObject>>;
};

export function gradeOf({ source, binding }: Tag, { sources }: FiledStep, field: string): Grade {
  if (binding?.kind === 'reviewer-act') return 'corrected';
  if (source === 'Computed') return 'rule';
  if (source === 'Conversation') return 'words';
  if (binding?.kind !== 'external-ref') return 'agent';
  if (binding.ref.system === 'docket') return 'restored';
  return sources.some((each) => each.field === field) ? 'source' : 'cited';
}

export const acceptedField = (entry: DocketEntry, { name }: FiledStep, column: string): Field | undefined =>
  acceptedState(entry).fields.find((field) => field.name === inStep(name, column));

/** What a step of one row sets. */
export function acceptedCells(entry: DocketEntry, filed: FiledStep): RowCell[] {
  return (filed.many ? [] : filed.fields).flatMap((column) => {
    const field = acceptedField(entry, filed, column.name);
    if (!field || isCleared(field)) return [];
    const grade = gradeOf(field.provenance.current, filed, column.name);
    return [
      { column, value: isSetNull(field.value) ? null : field.value, previous: field.previousValue, grade },
    ];
  });
}

export const rowsValueOf = (entry: DocketEntry, filed: FiledStep): RowsValue | null =>
  filed.many && ((acceptedField(entry, filed, ROWS_FIELD)?.value ?? null) as RowsValue | null);

export function corrected(row: Row, values: JsonObject | undefined): Row {
  if (!values) return row;
  const cells = row.cells.map((cell): RowCell => {
    if (!Object.hasOwn(values, cell.column.name)) return cell;
    return { ...cell, value: values[cell.column.name] ?? null, grade: 'corrected', proposed: cell.value };
  });
  return { ...row, cells };
}

/** Throws a `WriteFailure` unless it is the one that the Affidavit swears to. */
export function checkAnnex(entry: DocketEntry, steps: readonly FiledStep[], annex: string): void {
  const digest = sha256(annex);
  if (steps.some((filed) => filed.many && rowsValueOf(entry, filed)?.digest !== digest))
    throw new WriteFailure('record-damaged');
}

/** Each step with all its rows, those that were left out too. Without the annex, a step of many has none. */
export function correctedSteps(entry: DocketEntry, { steps }: WriteAttachment, annex: string | null): Step[] {
  if (annex !== null) checkAnnex(entry, steps, annex);
  const stored = annex === null ? [] : rowsInAnnex(steps, annex);
  return steps.map((filed, index) => {
    const { many, key, row: held, sources, notes } = filed;
    if (!many)
      return { filed, rows: [{ number: 1, key, cells: acceptedCells(entry, filed), held, sources, notes }] };
    const corrections = rowsValueOf(entry, filed)?.corrections;
    const rows = stored[index] ?? [];
    return { filed, rows: corrections ? rows.map((row) => corrected(row, corrections[row.number])) : rows };
  });
}

/** What is to be written. Throws a `WriteFailure` if the annex is not the one that the Affidavit swears to. */
export function acceptedSteps(entry: DocketEntry, attachment: WriteAttachment, annex: string | null): Step[] {
  return correctedSteps(entry, attachment, annex).map(({ filed, rows }) => {
    const leftOut = new Set(rowsValueOf(entry, filed)?.leftOut);
    return { filed, rows: leftOut.size > 0 ? rows.filter(({ number }) => !leftOut.has(number)) : rows };
  });
}

export interface Annexes {
  annex(
    entryId: string,
    part: 'filing' | 'result',
    ctx: { readonly tenantId: string },
  ): Promise<string | null>;
}

/** Null for an entry that needs none. One that is lost reads as damaged. */
export async function annexFor(
  gate: Annexes,
  entry: DocketEntry,
  { steps }: WriteAttachment,
): Promise<string | null> {
  return steps.some(({ many }) => many) ? ((await gate.annex(entry.entryId, 'filing', entry)) ?? '') : null;
}

export const loadSteps = async (
  gate: Annexes,
  entry: DocketEntry,
  attachment: WriteAttachment,
): Promise<Step[]> => acceptedSteps(entry, attachment, await annexFor(gate, entry, attachment));
