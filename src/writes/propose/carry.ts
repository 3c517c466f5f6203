// What a set that is filed again keeps of the entry that it replaces.
import { UnfitValue } from '../../codecs/codec.js';
import { groupsOf } from '../../common/collections.js';
import type { FiledStep } from '../attachment.js';
import type { Row, RowCell, Step } from '../rows/row.js';
import { type Cell, identityOf } from '../values/column-spec.js';
import { fieldValue } from '../values/field-value.js';
import type { Gathering } from './draft.js';
import type { Faults } from './faults.js';
import type { GivenRow } from './given-row.js';

export interface Reviewed extends Step {
  readonly leftOut: ReadonlySet<number>;
}

const rowsKept = ({ rows, leftOut }: Reviewed): Row[] => rows.filter(({ number }) => !leftOut.has(number));

/** A new row has no key, and is known by the values that its proposer chose. */
function identityIn({ sources }: FiledStep, key: readonly Cell[], values: readonly Cell[]): string {
  const isChosen = (cell: Cell | RowCell): boolean =>
    !('grade' in cell && cell.grade === 'rule') && !sources.some(({ field }) => field === cell.column.name);
  return identityOf(key.length > 0 ? key : values.filter(isChosen));
}

const asProposed = (cell: RowCell): RowCell =>
  cell.proposed === undefined ? cell : { ...cell, value: cell.proposed };

/** Listed rows come back in their order. A query's may not, and two new ones may be alike. */
function finder(step: Reviewed): (given: GivenRow) => Row | undefined {
  const { filed } = step;
  if (!filed.many?.query) {
    const rows = rowsKept(step);
    return ({ number }) => rows[number - 1];
  }
  const nameOf = ({ key, cells }: Row): string => identityIn(filed, key, cells.map(asProposed));
  const alike = new Map(groupsOf(step.rows, nameOf).map((rows) => [nameOf(rows[0] as Row), rows.reverse()]));
  return ({ key, values }) => alike.get(identityIn(filed, key, values))?.pop();
}

/** What a person said of a value still stands, and so does a row's being left out. */
export function carrier(
  steps: readonly Reviewed[],
  entryId: string,
  faults: Faults,
  at: string,
): Gathering['carry'] {
  const binding = { kind: 'external-ref', ref: { system: 'docket', recordId: entryId } } as const;
  const note = `Kept from Docket entry ${entryId}`;
  const vouch = ({ grade }: RowCell): Pick<RowCell, 'grade' | 'claim'> => ({
    grade,
    claim:
      grade === 'words'
        ? { source: 'Conversation', confidence: 0.8, note, at }
        : { source: 'External', confidence: 1, note, at, binding },
  });
  const earlier = new Map(steps.map((step) => [step.filed.name, { ...step, find: finder(step) }]));
  return ({ declaration: { name: step }, fields }, given) => {
    const row = earlier.get(step)?.find(given);
    if (!row) return given;
    if (earlier.get(step)?.leftOut.has(row.number)) return null;
    const kept = row.cells.filter(({ grade }) => grade === 'corrected' || grade === 'words');
    const values = given.values.map((cell): Cell => {
      const { column } = cell;
      const said = kept.find((each) => each.column.name === column.name);
      if (!said) return cell;
      // The column, or its bounds, may have been narrowed since.
      const value = fieldValue(said.value, column, fields.find((each) => each.column === column)?.rule ?? {});
      if (!(value instanceof UnfitValue)) return { column, value };
      const message = `${column.name}, as it was corrected, ${value.message}.`;
      faults.add({ step, row: given.number, field: column.name, code: 'invalid-value', message });
      return cell;
    });
    return { ...given, values, vouched: new Map(kept.map((cell) => [cell.column.name, vouch(cell)])) };
  };
}

/** For a reviewer who has read the first card, and would take the second for the same rows. */
export function rowsChanged(before: readonly Reviewed[], after: readonly Step[]): string[] {
  return before.flatMap((step) => {
    const { filed } = step;
    if (!filed.many) return [];
    const named = (rows: readonly Row[]): string[] =>
      rows.map(({ key, cells }) => identityIn(filed, key, cells));
    const then = named(rowsKept(step));
    const now = named(after.find((each) => each.filed.name === filed.name)?.rows ?? []);
    const known = new Set(then);
    const added = now.filter((name) => !known.has(name)).length;
    const gone = then.length + added - now.length;
    const changes = [gone > 0 && `lacks ${gone} of its rows`, added > 0 && `adds ${added}`].filter(Boolean);
    const subject = filed.name === null ? 'this one' : `step ${filed.name}`;
    return changes.length > 0
      ? `Compared with the entry that it replaces, ${subject} ${changes.join(' and ')}.`
      : [];
  });
}
