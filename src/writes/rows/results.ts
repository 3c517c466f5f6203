// What an outcome says of each row.

import { groupsOf } from '../../common/collections.js';
import { inStep } from '../../contract/declared-write.js';
import { ruleOf } from '../attachment.js';
import {
  type Executed,
  type Outcome,
  outcomeOf,
  parseOutcome,
  type RowFacts,
  type RowOutcome,
} from '../outcome.js';
import type { Cell } from '../values/column-spec.js';
import type { Annexes } from './accepted.js';
import { isFilledLater, type Row, type Step } from './row.js';

/** Of each step, in the outcome that every list of entries reads. */
const ROWS_BESIDE_ENTRY = 20;

/** The outcome as the Docket keeps it. */
export function splitOutcome(outcome: Outcome): { readonly brief: Outcome; readonly annex?: string } {
  const { rows: all = [] } = outcome;
  const steps = groupsOf(all, ({ step }) => step ?? '');
  const annex = JSON.stringify(outcome);
  const isSmall = annex.length < 100_000;
  if (all.length === 0 || (isSmall && steps.every(({ length }) => length <= ROWS_BESIDE_ENTRY)))
    return { brief: outcome };
  const first = steps.flatMap((rows) => rows.slice(0, ROWS_BESIDE_ENTRY)).map(({ row: _, ...rest }) => rest);
  const fits = JSON.stringify(first).length < 100_000;
  const rows = fits
    ? first
    : first.map(({ changes, altered: _, ...rest }) => ({ ...rest, ...(changes && { changes: [] }) }));
  return { brief: { ...outcome, rows, rowCount: all.length }, annex };
}

/** With all its rows. */
export async function wholeOutcome(gate: Annexes, view: Executed): Promise<Outcome | null> {
  const brief = outcomeOf(view);
  if (brief?.rowCount === undefined) return brief;
  return parseOutcome((await gate.annex(view.entry.entryId, 'result', view.entry)) ?? '');
}

export type FactsOf = (step: string | null, row: number) => RowFacts | undefined;

export function factsIn(outcome: Outcome | null): FactsOf {
  const rows: readonly RowOutcome[] =
    outcome?.rows ?? (outcome ? [{ ...outcome, step: null, number: 1 }] : []);
  const byPlace = new Map(rows.map((each) => [inStep(each.step, String(each.number)), each]));
  return (step, row) => byPlace.get(inStep(step, String(row)));
}

/** What an executed row left in the columns that it set. A relative field keeps its `{ add }`. */
export function cellsLeft(
  { filed }: Pick<Step, 'filed'>,
  { cells }: Row,
  outcome: Outcome | null,
  facts?: RowFacts,
): Cell[] {
  return cells.map(({ column, value }) => {
    const { name } = column;
    const change = ruleOf(filed, name).relative
      ? undefined
      : facts?.altered?.find(({ field }) => field === name);
    if (change) return { column, value: change.found };
    return {
      column,
      value: isFilledLater(filed, name) ? (outcome?.filled?.[inStep(filed.name, name)] ?? null) : value,
    };
  });
}
