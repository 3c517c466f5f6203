// The few rows of a column that differ from the rest, where a reviewer's eye is best spent.

import { groupsOf } from '../../common/collections.js';
import type { Json } from '../../common/json.js';
import type { OddRow } from '../review/set-view.js';
import { withoutCurrency } from '../values/money.js';
import { showBriefly } from '../values/show-value.js';
import type { RowCell } from './row.js';

export interface Placed {
  readonly row: number;
  readonly cell: RowCell;
  /** With a relative field's amount added. */
  readonly after: Json;
}

const FEWEST_ROWS = 4;
const MOST_SHOWN = 10;
/** The share of rows that makes a rule. */
const USUAL = 0.75;
const FAR = 10;

/** The commonest kind, and the rows of other kinds with the rarest first, if one kind is usual. */
function exceptions(
  placed: readonly Placed[],
  kindOf: (each: Placed) => string,
): [Placed | undefined, Placed[]] {
  const [usual = [], ...others] = groupsOf(placed, kindOf).sort((left, right) => right.length - left.length);
  return usual.length >= USUAL * placed.length ? [usual[0], others.reverse().flat()] : [undefined, []];
}

const flag = (rows: readonly Placed[], why: string): OddRow[] => rows.map(({ row }) => ({ row, why }));

const isEmpty = ({ after }: Placed): boolean => after === null || after === '';

function oddNumbers(placed: readonly Placed[]): OddRow[] {
  const amount = (value: Json, { cell }: Placed): number => Number(withoutCurrency(value, cell.column));
  const change = (each: Placed): number => amount(each.after, each) - amount(each.cell.previous, each);
  const sizes = placed.map((each) => Math.abs(change(each))).sort((left, right) => left - right);
  const median = sizes[sizes.length >> 1] ?? 0;
  const far = placed
    .filter((each) => median > 0 && Math.abs(change(each)) >= FAR * median)
    .sort((left, right) => Math.abs(change(right)) - Math.abs(change(left)));
  const [usual, contrary] = exceptions(placed.filter(change), (each) => String(change(each) > 0));
  const isNew = placed.every(({ cell }) => cell.previous === null);
  return [
    ...flag(far, isNew ? 'It is far larger than most.' : 'It changes far more than most.'),
    ...flag(
      contrary,
      isNew
        ? 'Its sign differs from most.'
        : usual && change(usual) > 0
          ? 'It goes down, and most go up.'
          : 'It goes up, and most go down.',
    ),
  ];
}

/** Runs of letters and of digits count as one each, so that only the marks between them tell. */
const formOf = ({ after }: Placed): string =>
  String(after)
    .replace(/\p{L}+/gu, 'a')
    .replace(/\d+/g, '9')
    .slice(0, 40);

export function oddRows(placed: readonly Placed[], isQuantity: boolean): OddRow[] {
  if (placed.length < FEWEST_ROWS) return [];
  const filled = placed.filter((each) => !isEmpty(each));
  const [sample, otherValues] = exceptions(placed, ({ cell }) => JSON.stringify(cell.value));
  const [model, otherForms] =
    placed[0]?.cell.column.type.family === 'text' ? exceptions(filled, formOf) : [undefined, []];
  const odd = [
    ...flag(
      filled.length >= USUAL * placed.length ? placed.filter(isEmpty) : [],
      'It is left empty, and most are not.',
    ),
    ...(isQuantity ? oddNumbers(filled) : []),
    ...flag(otherValues, `Most rows get ${showBriefly(sample?.cell.value ?? null)}.`),
    ...flag(otherForms, `Its form differs from most, such as ${showBriefly(model?.after ?? null)}.`),
  ];
  return groupsOf(odd, ({ row }) => String(row))
    .slice(0, MOST_SHOWN)
    .flatMap(([first]) => first ?? []);
}
