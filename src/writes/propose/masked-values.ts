// An agent that has read a mask must not write it over the real value.
import type { TablePolicy } from '../../policy/table-policy.js';
import { printExpression } from '../../sql/print/print.js';
import { findPassing, type Target } from '../target/rows.js';
import { type Cell, cellStoredIn } from '../values/column-spec.js';
import { HAS_SHAPE, isStarred } from '../values/mask-shapes.js';
import { sameValue, storedValue } from '../values/normalise.js';
import type { Draft, Refuse } from './draft.js';

function refuseMask(row: Draft, { column: { name: field } }: Cell, refuse: Refuse): void {
  const message = `${field} is masked for you, and this value looks like its mask. Leave it out, or give the real value.`;
  refuse(row, 'masked-value', message, field, { field });
}

const givenIn = ({ values, fromRules }: Draft): Cell[] => values.filter((cell) => !fromRules.includes(cell));

export function refuseMaskShapes({ masks }: TablePolicy, rows: readonly Draft[], refuse: Refuse): void {
  for (const row of masks.size > 0 ? rows : [])
    for (const cell of givenIn(row)) {
      const mask = masks.get(cell.column.stored.toLowerCase())?.entry.mask;
      if (mask && (isStarred(cell.value) || (typeof mask === 'string' && HAS_SHAPE[mask](cell.value))))
        refuseMask(row, cell, refuse);
    }
}

/** The contract's own expression has no known shape, so it is run on the row. */
export async function refuseOwnMasks(
  target: Target,
  policy: TablePolicy,
  all: readonly Draft[],
  refuse: Refuse,
): Promise<void> {
  const { table, alias, masks } = policy;
  for (const { column, entry, value } of masks.values()) {
    if (typeof entry.mask === 'string') continue;
    const rows = all.filter((row) => cellStoredIn(givenIn(row), column));
    const search = {
      table,
      columns: [],
      expressions: [printExpression(value, target.dialect)],
      where: rows.map(({ key }) => key),
    };
    const found = await findPassing(target, search, { alias, condition: '1 = 1' });
    for (const [index, row] of rows.entries()) {
      const shown = found[index]?.[0]?.[0] ?? null;
      const cell = cellStoredIn(row.values, column) as Cell;
      // The expression need not have the column's type, and an agent may send a number as text.
      const forms = [shown, typeof shown === 'number' ? String(shown) : shown];
      if (forms.some((form) => sameValue(storedValue(form, cell.column), cell.value)))
        refuseMask(row, cell, refuse);
    }
  }
}
