// What an agent is told of its entry's rows and values. A field of a step is named `step.column`.

import { groupsOf } from '../common/collections.js';
import type { Json, JsonObject } from '../common/json.js';
import { inStep } from '../contract/declared-write.js';
import type { EntryView } from '../gate/requests.js';
import type { Access } from '../policy/access.js';
import { isSet, type WriteAttachment } from './attachment.js';
import { mayRead } from './declarations/bound-write.js';
import type { Outcome } from './outcome.js';
import { type Annexes, annexFor, correctedSteps, rowsValueOf } from './rows/accepted.js';
import { wholeOutcome } from './rows/results.js';
import { placeOf, type Row, type Step } from './rows/row.js';
import { type ColumnSpec, valuesOf } from './values/column-spec.js';

/** The numbers of all the rows are always given. */
const MOST_ROWS_LISTED = 100;

/** A row by its place among those that were filed, and by its key where the agent may read that. */
type RowStatus = {
  readonly step?: string;
  readonly row: number;
  readonly key?: JsonObject;
  readonly values?: JsonObject;
};

type RowList = { readonly count: number; readonly which: string; readonly rows: readonly RowStatus[] };

export type RowsStatus = {
  /** The values that a reviewer set, where the agent may read their columns. */
  readonly corrections?: JsonObject;
  /** Corrected too, but in columns that the agent may not read. */
  readonly correctionsWithheld?: readonly string[];
  /** Fields that a reviewer took out of the write. */
  readonly notWritten?: readonly string[];
  /** Fields that the database stored otherwise than it was given them, where the agent may read them. */
  readonly alteredByDatabase?: readonly string[];
  /** A created row's key. */
  readonly key?: JsonObject;
  /** Of a set: how many rows were filed, and how many of its queries' were dropped as unchanged. */
  readonly rowCount?: number;
  readonly unchanged?: number;
  readonly leftOut?: RowList;
  /** Those of many rows that a reviewer corrected, with the values that the agent may read. */
  readonly correctedRows?: RowList;
  readonly created?: RowList;
  /** The rows that made it fail. */
  readonly failedRows?: RowList;
};

function listOf(rows: readonly RowStatus[]): RowList | undefined {
  const which = groupsOf(rows, ({ step }) => step ?? '').map((group) =>
    placeOf(
      group[0]?.step ?? null,
      group.map(({ row }) => row),
    ),
  );
  return rows.length > 0
    ? { count: rows.length, which: which.join('; '), rows: rows.slice(0, MOST_ROWS_LISTED) }
    : undefined;
}

const unlessEmpty = (names: readonly string[]): string[] | undefined =>
  names.length > 0 ? [...new Set(names)] : undefined;

interface StepStatus
  extends Record<'withheld' | 'notWritten' | 'altered', readonly string[]>,
    Record<'leftOut' | 'correctedRows' | 'created' | 'failed', readonly RowStatus[]> {
  readonly corrections: readonly (readonly [string, Json])[];
  readonly key: JsonObject | undefined;
}

function ofStep(view: EntryView, { filed, rows }: Step, outcome: Outcome | null, access: Access): StepStatus {
  const isReadable = ({ stored }: ColumnSpec): boolean =>
    filed.operation === 'call' || mayRead(access, filed.table, stored);
  const nameOf = ({ name }: ColumnSpec): string => inStep(filed.name, name);
  const showsKey = filed.keyColumns.length > 0 && filed.keyColumns.every(isReadable);
  const placed = (row: number, key: JsonObject | undefined): RowStatus => ({
    ...(filed.name !== null && { step: filed.name }),
    row,
    ...(showsKey && key && Object.keys(key).length > 0 && { key }),
  });
  const correctedIn = ({ cells }: Row): Row['cells'] => cells.filter(({ grade }) => grade === 'corrected');
  const corrected = rows.flatMap(correctedIn);
  const leftOut = new Set(rowsValueOf(view.entry, filed)?.leftOut);
  const facts = outcome?.rows?.filter(({ step }) => step === filed.name) ?? [];
  const altered = (outcome?.rows ? facts : [outcome])
    .flatMap((each) => each?.altered ?? [])
    .map(({ field }) => field);
  const named = facts.map(({ number, key }) => placed(number, key));
  return {
    corrections: filed.many
      ? []
      : corrected.flatMap(({ column, value }) =>
          isReadable(column) ? [[nameOf(column), value] as const] : [],
        ),
    withheld: corrected.flatMap(({ column }) => (isReadable(column) ? [] : nameOf(column))),
    notWritten: filed.many
      ? []
      : filed.fields.filter((column) => !rows[0]?.cells.some((cell) => cell.column === column)).map(nameOf),
    altered: filed.fields.filter((column) => isReadable(column) && altered.includes(column.name)).map(nameOf),
    leftOut: rows
      .filter(({ number }) => leftOut.has(number))
      .map(({ number, key }) => placed(number, valuesOf(key))),
    correctedRows: (filed.many ? rows : [])
      .filter((row) => correctedIn(row).length > 0)
      .map((row) => ({
        ...placed(row.number, valuesOf(row.key)),
        values: valuesOf(correctedIn(row).filter(({ column }) => isReadable(column))),
      })),
    created: outcome?.code === 'applied' && filed.operation === 'create' ? named : [],
    failed: outcome?.code === 'applied' ? [] : named,
    key: showsKey && outcome?.code === 'applied' ? outcome.key : undefined,
  };
}

export async function rowsStatus(
  gate: Annexes,
  view: EntryView,
  attachment: WriteAttachment,
  access: Access,
): Promise<RowsStatus> {
  const { entry } = view;
  const isAmended = attachment.steps.some(
    (filed) => rowsValueOf(entry, filed)?.leftOut ?? rowsValueOf(entry, filed)?.corrections,
  );
  const outcome = await wholeOutcome(gate, view);
  const annex =
    isAmended && outcome?.code !== 'record-damaged' ? await annexFor(gate, entry, attachment) : null;
  const steps = correctedSteps(entry, attachment, annex).map((step) => ofStep(view, step, outcome, access));
  const corrections = steps.flatMap((step) => step.corrections);
  const total = (count: (many: WriteAttachment['steps'][0]['many']) => number): number | undefined =>
    (isSet(attachment) && attachment.steps.reduce((sum, { many }) => sum + count(many), 0)) || undefined;
  const status = {
    rowCount: total((many) => many?.count ?? 1),
    unchanged: total((many) => many?.unchanged ?? 0),
    alteredByDatabase: unlessEmpty(steps.flatMap((step) => step.altered)),
    corrections: corrections.length > 0 ? Object.fromEntries(corrections) : undefined,
    correctionsWithheld: unlessEmpty(steps.flatMap((step) => step.withheld)),
    notWritten: unlessEmpty(steps.flatMap((step) => step.notWritten)),
    key: steps[0]?.key,
    leftOut: listOf(steps.flatMap((step) => step.leftOut)),
    correctedRows: listOf(steps.flatMap((step) => step.correctedRows)),
    created: listOf(steps.flatMap((step) => step.created)),
    failedRows: listOf(steps.flatMap((step) => step.failed)),
  };
  return Object.fromEntries(Object.entries(status).filter(([, value]) => value !== undefined));
}
