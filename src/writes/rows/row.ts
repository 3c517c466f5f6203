// A change set in memory: steps of rows, alike whether an entry keeps them in its Affidavit or in its annex.
import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { TagClaim } from '../../protocol/provenance.js';
import { type FiledStep, ruleOf, type SourceReading } from '../attachment.js';
import type { RowLabels } from '../labels/named-row.js';
import type { Grade } from '../review/set-view.js';
import { resultOf } from '../values/amounts.js';
import type { Cell } from '../values/column-spec.js';

/** Its value is `{ add }` in a relative field, and `{ now }` or `{ from }` in one that the executor fills. */
export interface RowCell extends Cell {
  /** What the row held when the write was proposed. */
  readonly previous: Json;
  readonly grade: Grade;
  /** The grade in the protocol's terms, while the cell is being filed. */
  readonly claim?: TagClaim | undefined;
  /** What a reviewer's correction replaced. */
  readonly proposed?: Json;
}

export interface Row {
  /** Its place in its step, from 1. */
  readonly number: number;
  /** As stored. Empty for a new row, and for a call. */
  readonly key: readonly Cell[];
  /** What it sets, in the order of its step's fields. */
  readonly cells: readonly RowCell[];
  /** What a delete removes. */
  readonly held: readonly Cell[];
  readonly sources: readonly SourceReading[];
  /** For reviewers. */
  readonly notes?: RowLabels | undefined;
}

export interface Step {
  readonly filed: FiledStep;
  readonly rows: readonly Row[];
}

export const NONE: readonly never[] = [];

export function isFilledLater(filed: Pick<FiledStep, 'rules'>, field: string): boolean {
  const { now, from } = ruleOf(filed, field);
  return now === true || from !== undefined;
}

/** What the row would be given if it ran at once, less what only the executor can know. */
export function knownCells(filed: Pick<FiledStep, 'rules'>, { cells }: Pick<Row, 'cells'>): Cell[] {
  return cells.flatMap((cell): Cell[] => {
    const { column, value, previous } = cell;
    if (isFilledLater(filed, column.name)) return [];
    if (!ruleOf(filed, column.name).relative) return [cell];
    const result = resultOf(previous, value, column);
    return result === null || result instanceof UnfitValue ? [] : [{ column, value: result }];
  });
}

/** Equal for rows that set the same columns, which one statement can serve. */
export const shapeOf = (cells: readonly Cell[] | null): string =>
  cells?.length === 1
    ? (cells[0]?.column.stored ?? '')
    : (cells ?? []).map(({ column }) => column.stored).join('\0');

/** Where a fault or a failure is, to open a sentence. */
export function placeOf(step: string | null, rows: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && run[1] + 1 === row) run[1] = row;
    else runs.push([row, row]);
  }
  const list = runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
  const named = `row${rows.length > 1 ? 's' : ''} ${list}`;
  return step === null ? `R${named.slice(1)}` : `Step ${step}${rows.length > 0 ? `, ${named}` : ''}`;
}
