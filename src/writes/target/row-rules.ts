import type { Json } from '../../common/json.js';
import type { Contract } from '../../contract/contract.js';
import type { Access } from '../../policy/access.js';
import type { CatalogTable } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { type Cell, type ColumnSpec, specOf, UnfitValue } from '../values/column-spec.js';
import { sameValue, tryNormalise } from '../values/normalise.js';
import { withoutCurrency } from '../values/numbers.js';

/** A principal's rows are those whose column holds one of these values. */
export interface RowRule {
  readonly column: ColumnSpec;
  readonly values: readonly Json[];
}

/**
 * Null if the principal has no rows in the table at all. A bare `required_filter` names no values, so it
 * limits no row.
 */
export function rowRulesOf(access: Access, table: CatalogTable, dialect: Dialect): RowRule[] | null {
  const rules: RowRule[] = [];
  for (const filter of access.rowFilters(table)) {
    if (filter.kind === 'required') continue;
    const stored = table.columns.find(({ name }) => name === filter.column);
    if (filter.kind === 'unlisted' || !stored) return null;
    const column = specOf(stored, dialect);
    const values = filter.values
      .map((value) => tryNormalise(String(value), column))
      .filter((value): value is Json => !(value instanceof UnfitValue));
    if (values.length === 0) return null;
    rules.push({ column, values });
  }
  return rules;
}

/** Every column that a rule holds to values, for any table and principal. */
export function ruledColumnsOf({ semantic }: Contract): string[] {
  return semantic.rules.flatMap((rule) => rule.query_check?.required_filter_values?.column ?? []);
}

export function admits({ values }: RowRule, { column, value }: Cell): boolean {
  return values.some((allowed) => sameValue(allowed, withoutCurrency(value, column)));
}

/** The first rule that setting `cells` would break. A new row must set every ruled column. */
export function brokenRule(
  rules: readonly RowRule[],
  cells: readonly Cell[],
  isNewRow: boolean,
): RowRule | undefined {
  return rules.find((rule) => {
    const cell = cells.find(({ column }) => column.stored === rule.column.stored);
    return cell ? !admits(rule, cell) : isNewRow;
  });
}
