import { inStep, MOST_ROWS } from '../../contract/declared-write.js';
import { folded } from '../../docket/search/words.js';
import type { EntryView } from '../../gate/requests.js';
import { readAttachment } from '../attachment.js';
import { uncorrected } from '../labels/named-row.js';
import type { Outcome } from '../outcome.js';
import { type Annexes, annexFor, correctedSteps, rowsValueOf } from '../rows/accepted.js';
import { factsIn, wholeOutcome } from '../rows/results.js';
import { isFilledLater, type Step } from '../rows/row.js';
import { valuesOf } from '../values/column-spec.js';
import { ReviewError } from './review-error.js';
import { stepNamed } from './row-amendments.js';
import type { CellView, RowsPage, RowsQuery, RowView } from './set-view.js';

const DEFAULT_PAGE_SIZE = 100;

function rowViews({ filed, rows }: Step, leftOut: ReadonlySet<number>, outcome: Outcome | null): RowView[] {
  const factsOf = factsIn(outcome);
  return rows.map(({ number, key, cells, held, notes = {} }) => {
    const facts = factsOf(filed.name, number);
    const shown = cells.map(
      ({ column: { name }, value, previous: before, proposed, grade }): [string, CellView] => {
        const after = isFilledLater(filed, name)
          ? (outcome?.filled?.[inStep(filed.name, name)] ?? null)
          : value;
        return [name, { before, after, ...(proposed !== undefined && { proposed }), grade }];
      },
    );
    return {
      row: number,
      key: key.length > 0 ? valuesOf(key) : (outcome?.code === 'applied' && facts?.key) || null,
      label: notes.label ?? null,
      labels: uncorrected(notes, cells).labels ?? {},
      cells: Object.fromEntries(shown),
      deleted: filed.operation === 'delete' ? valuesOf(held) : null,
      leftOut: leftOut.has(number),
      stale: facts?.changes ? { missing: facts.missing === true, changes: facts.changes } : null,
    };
  });
}

const holds = (value: unknown, text: string): boolean =>
  typeof value === 'object'
    ? Object.values(value ?? {}).some((each) => holds(each, text))
    : value !== undefined && folded(String(value)).includes(text);

const KEEPS: Readonly<Record<NonNullable<RowsQuery['only']>, (row: RowView) => boolean>> = {
  stale: ({ stale }) => stale !== null,
  'left-out': ({ leftOut }) => leftOut,
  corrected: ({ cells }) => Object.values(cells).some(({ grade }) => grade === 'corrected'),
};

export async function pageOfRows(gate: Annexes, view: EntryView, query: RowsQuery): Promise<RowsPage> {
  const { offset = 0, limit = DEFAULT_PAGE_SIZE, only } = query;
  if (![offset, limit].every(Number.isSafeInteger) || offset < 0 || limit < 1 || limit > MOST_ROWS)
    throw new ReviewError('invalid-request', `limit must be from 1 to ${MOST_ROWS}, and offset at least 0.`);
  const attachment = readAttachment(view.attachment);
  if (!attachment) throw new ReviewError('invalid-request', 'This entry has no rows: a host filed it.');
  const filed = stepNamed(attachment, query.step);
  const [annex, outcome] = await Promise.all([
    annexFor(gate, view.entry, attachment),
    wholeOutcome(gate, view),
  ]);
  const step = correctedSteps(view.entry, attachment, annex).find((each) => each.filed === filed) as Step;
  const leftOut = new Set(rowsValueOf(view.entry, filed)?.leftOut);
  const wanted = query.rows && new Set(query.rows);
  const rows = wanted ? step.rows.filter(({ number }) => wanted.has(number)) : step.rows;
  const text = folded(query.search?.trim() ?? '');
  if (!text && !only)
    return {
      rows: rowViews({ filed, rows: rows.slice(offset, offset + limit) }, leftOut, outcome),
      total: rows.length,
    };
  const matching = rowViews({ filed, rows }, leftOut, outcome).filter((row, index) => {
    const values = Object.values(row.cells).map(({ before, after, proposed }) => [before, after, proposed]);
    return (
      (!only || KEEPS[only](row)) &&
      (!text || holds([row.key, values, row.deleted, rows[index]?.notes], text))
    );
  });
  return { rows: matching.slice(offset, offset + limit), total: matching.length };
}
