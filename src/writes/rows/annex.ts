// The rows of a step of many are kept apart from the entry, which every list and decision reads. The Affidavit
// holds their digest.
import type { Json } from '../../common/json.js';
import type { FiledStep, SourceReading } from '../attachment.js';
import type { RowLabels } from '../labels/named-row.js';
import type { Grade } from '../review/set-view.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { NONE, type Row, type RowCell, type Step } from './row.js';

interface Rarities {
  readonly notes?: RowLabels | undefined;
  /** For each of the step's sources, the value that was found and then those that were matched. */
  readonly sources?: readonly (readonly Json[] | null)[] | undefined;
}

/** `before` is a deleted row's own columns. `grades` has a letter for each field, or a dash for one that is not set. */
type StoredRow = readonly [key: Json[], after: Json[], before: Json[], grades: string, more?: Rarities];

const LETTERS: Readonly<Record<Grade, string>> = {
  source: 's',
  cited: 'c',
  rule: 'r',
  words: 'w',
  restored: 'u',
  corrected: 'p',
  query: 'q',
  agent: 'a',
};

const GRADES = new Map(Object.entries(LETTERS).map(([grade, letter]) => [letter, grade as Grade]));

const plain = (cells: readonly Cell[]): Json[] => cells.map(({ value }) => value);

const withValues = (columns: readonly ColumnSpec[], values: readonly Json[]): Cell[] =>
  columns.map((column, index) => ({ column, value: values[index] ?? null }));

function storeRow({ fields, operation, sources }: FiledStep, row: Row): StoredRow {
  const cells = fields.map(({ name }) => row.cells.find(({ column }) => column.name === name));
  const stored = [
    plain(row.key),
    cells.map((cell) => cell?.value ?? null),
    operation === 'update' ? cells.map((cell) => cell?.previous ?? null) : plain(row.held),
    cells.map((cell) => (cell ? LETTERS[cell.grade] : '-')).join(''),
  ] as const;
  if (!row.notes && sources.length === 0) return stored;
  const readings = sources.map(({ field }) => {
    const reading = row.sources.find((each) => each.field === field);
    return reading ? plain([reading.found, ...reading.match]) : null;
  });
  return [...stored, { notes: row.notes, sources: readings.length > 0 ? readings : undefined }];
}

function readingsOf({ sources }: FiledStep, stored: NonNullable<Rarities['sources']>): SourceReading[] {
  return sources.flatMap((source, index) => {
    const [value = null, ...matched] = stored[index] ?? [];
    const match = source.match.map((cell, position) => ({ ...cell, value: matched[position] ?? null }));
    return stored[index] ? [{ ...source, found: { ...source.found, value }, match }] : [];
  });
}

function readRow(filed: FiledStep, [key, after, before, grades, more]: StoredRow, number: number): Row {
  const { operation, fields } = filed;
  const cells: RowCell[] = [];
  for (let index = 0; index < fields.length; index++) {
    const grade = GRADES.get(grades.charAt(index));
    const column = fields[index] as ColumnSpec;
    if (grade) cells.push({ column, value: after[index] ?? null, previous: before[index] ?? null, grade });
  }
  return {
    number,
    key: key.length > 0 ? withValues(filed.keyColumns, key) : NONE,
    cells,
    held: operation === 'delete' ? withValues(filed.rowColumns, before) : NONE,
    sources: more?.sources ? readingsOf(filed, more.sources) : NONE,
    notes: more?.notes,
  };
}

/** Undefined where every step has one row. */
export function annexOf(steps: readonly Step[]): string | undefined {
  if (!steps.some(({ filed }) => filed.many)) return undefined;
  return JSON.stringify(
    steps.map(({ filed, rows }) => (filed.many ? rows.map((row) => storeRow(filed, row)) : [])),
  );
}

/** As proposed, for each step. One of one row has none here. */
export function rowsInAnnex(steps: readonly FiledStep[], annex: string): Row[][] {
  const stored: StoredRow[][] = JSON.parse(annex);
  return steps.map((filed, index) =>
    (stored[index] ?? []).map((row, place) => readRow(filed, row, place + 1)),
  );
}
