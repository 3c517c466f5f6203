// An agent that has read a mask must not write it over the real value.
import type { TablePolicy } from '../../policy/table-policy.js';
import { askPolicy, type Target } from '../target/rows.js';
import { selectOver } from '../target/statements.js';
import type { Cell } from '../values/column-spec.js';
import { HAS_SHAPE, isStarred } from '../values/mask-shapes.js';
import { sameValue, storedValue } from '../values/normalise.js';
import { WriteRefusal } from '../write-refusal.js';

function refusal({ column }: Cell): WriteRefusal {
  const message = `${column.name} is masked for you, and this value looks like its mask. Leave it out, or give the real value.`;
  return new WriteRefusal('blocked', 'masked-value', message, { field: column.name });
}

export function refuseMaskShapes({ masks }: TablePolicy, given: readonly Cell[]): void {
  for (const cell of given) {
    const mask = masks.get(cell.column.stored.toLowerCase())?.entry.mask;
    if (mask && (isStarred(cell.value) || (typeof mask === 'string' && HAS_SHAPE[mask](cell.value))))
      throw refusal(cell);
  }
}

/** The contract's own expression has no known shape, so it is run on the row. */
export async function refuseOwnMasks(
  target: Target,
  policy: TablePolicy,
  key: readonly Cell[],
  given: readonly Cell[],
): Promise<void> {
  for (const cell of given) {
    const mask = policy.masks.get(cell.column.stored.toLowerCase());
    if (!mask || typeof mask.entry.mask === 'string') continue;
    const [[shown = null] = []] = await askPolicy(
      target,
      selectOver(target.dialect, policy, mask.value, key),
    );
    // The expression need not have the column's type, and an agent may send a number as text.
    const forms = [shown, typeof shown === 'number' ? String(shown) : shown];
    if (forms.some((form) => sameValue(storedValue(form, cell.column), cell.value))) throw refusal(cell);
  }
}
