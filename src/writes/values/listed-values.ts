// The values that a policy holds a column to. An entry carries them, so that a correction which is sure to
// fail is refused with only the Docket at hand. The database still judges the whole condition.

import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { CatalogTable } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { type Cell, type ColumnSpec, cellStoredIn, specOf } from './column-spec.js';
import { withoutCurrency } from './money.js';
import { sameValue, tryNormalise } from './normalise.js';

export interface ListedValues {
  readonly column: ColumnSpec;
  readonly values: readonly Json[];
}

export function listedValuesOf({ rows }: TablePolicy, table: CatalogTable, dialect: Dialect): ListedValues[] {
  return table.columns.flatMap((stored) => {
    const listed = rows?.listedValues.get(stored.name);
    if (!listed || stored.type.family === 'other') return [];
    const column = specOf(stored, dialect);
    const values = listed.map((value) => tryNormalise(value, column));
    return [{ column, values: values.filter((value): value is Json => !(value instanceof UnfitValue)) }];
  });
}

/** The first list that one of `cells` is outside of. */
export function brokenList(lists: readonly ListedValues[], cells: readonly Cell[]): ListedValues | undefined {
  return lists.find(({ column, values }) => {
    const cell = cellStoredIn(cells, column.stored);
    return cell && !values.some((allowed) => sameValue(allowed, withoutCurrency(cell.value, cell.column)));
  });
}
