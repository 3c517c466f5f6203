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

/** A step's values by column, which is quicker to read than by row, and is how an engine takes them. */
export interface StoredColumns {
  readonly key: readonly (readonly Json[])[];
  readonly after: readonly (readonly Json[])[];
  /** Of the fields; or for a delete, of the row's other columns. */
  readonly before: readonly (readonly Json[])[];
  /** For each field, a letter for each row: a dash where the row does not set it. */
  readonly grades: readonly string[];
}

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

function storeColumns({ filed: { fields, operation }, rows }: Step): StoredColumns {
  const across = (part: 'key' | 'held'): Json[][] =>
    (rows[0]?.[part] ?? []).map((_, index) => rows.map((row) => row[part][index]?.value ?? null));
  const cells = fields.map(({ name }) =>
    rows.map((row) => row.cells.find(({ column }) => column.name === name)),
  );
  return {
    key: across('key'),
    after: cells.map((column) => column.map((cell) => cell?.value ?? null)),
    before:
      operation === 'update'
        ? cells.map((column) => column.map((cell) => cell?.previous ?? null))
        : across('held'),
    grades: cells.map((column) => column.map((cell) => (cell ? LETTERS[cell.grade] : '-')).join('')),
  };
}

function raritiesOf({ sources }: FiledStep, row: Row): Rarities | null {
  if (!row.notes && sources.length === 0) return null;
  const readings = sources.map(({ field }) => {
    const reading = row.sources.find((each) => each.field === field);
    return reading ? plain([reading.found, ...reading.match]) : null;
  });
  return { notes: row.notes, sources: readings.length > 0 ? readings : undefined };
}

function readingsOf({ sources }: FiledStep, stored: NonNullable<Rarities['sources']>): SourceReading[] {
  return sources.flatMap((source, index) => {
    const [value = null, ...matched] = stored[index] ?? [];
    const match = source.match.map((cell, position) => ({ ...cell, value: matched[position] ?? null }));
    return stored[index] ? [{ ...source, found: { ...source.found, value }, match }] : [];
  });
}

function readRow(
  filed: FiledStep,
  { key, after, before, grades }: StoredColumns,
  place: number,
  more: Rarities | null,
): Row {
  const cellsIn = (columns: readonly ColumnSpec[], values: StoredColumns['key']): Cell[] =>
    columns.map((column, index) => ({ column, value: values[index]?.[place] ?? null }));
  const cells: RowCell[] = [];
  for (const [index, column] of filed.fields.entries()) {
    const grade = GRADES.get(grades[index]?.charAt(place) ?? '');
    if (grade)
      cells.push({
        column,
        value: after[index]?.[place] ?? null,
        previous: before[index]?.[place] ?? null,
        grade,
      });
  }
  return {
    number: place + 1,
    key: key.length > 0 ? cellsIn(filed.keyColumns, key) : NONE,
    cells,
    held: filed.operation === 'delete' ? cellsIn(filed.rowColumns, before) : NONE,
    sources: more?.sources ? readingsOf(filed, more.sources) : NONE,
    notes: more?.notes,
  };
}

/** JSON on two lines, so that the values can be read alone. Undefined where every step has one row. */
export function annexOf(steps: readonly Step[]): string | undefined {
  if (!steps.some(({ filed }) => filed.many)) return undefined;
  const values = steps.map((step) => step.filed.many && storeColumns(step));
  const rarities = steps.map(({ filed, rows }) => filed.many && rows.map((row) => raritiesOf(filed, row)));
  return `[${JSON.stringify(values)},\n${JSON.stringify(rarities)}]`;
}

/** For each step. One of one row has null. */
export const columnsInAnnex = (annex: string): (StoredColumns | null)[] =>
  JSON.parse(annex.slice(1, annex.indexOf('\n') - 1));

/** As proposed, for each step. One of one row has none here. */
export function rowsInAnnex(steps: readonly FiledStep[], annex: string): Row[][] {
  const [values, rarities]: [(StoredColumns | null)[], ((Rarities | null)[] | null)[]] = JSON.parse(annex);
  return steps.map((filed, index) =>
    (rarities[index] ?? []).map((more, place) => readRow(filed, values[index] as StoredColumns, place, more)),
  );
}
