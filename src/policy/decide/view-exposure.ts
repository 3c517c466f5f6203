// What a view would show a caller that the tables under it do not.
import { type CatalogTable, fullName, type TableName } from '../../sql/catalog.js';
import type { StoredColumn, ViewReads } from '../compile/view-reads.js';

export interface Hidden {
  rows(table: TableName): boolean;
  column(column: StoredColumn): boolean;
}

export interface Exposure {
  /** Why it could show hidden rows, or null. */
  readonly rows: string | null;
  /** Why it could show hidden values, or null. */
  readonly values: string | null;
  /** Its columns whose values come from hidden ones, lower-cased. */
  readonly columns: readonly string[];
}

export const UNREADABLE = 'Its definition is not shown to this role, or cannot be followed.';

export function exposureOf(view: CatalogTable, reads: ViewReads, hidden: Hidden): Exposure {
  const table = reads.tables.find(hidden.rows);
  const column = reads.columns.find(hidden.column);
  const tainted = column ? view.columns.filter((_, index) => reads.sources[index]?.some(hidden.column)) : [];
  return {
    rows: table ? `The view reads ${fullName(table)}, which has hidden rows.` : null,
    values: column ? `The view reads ${fullName(column.table)}.${column.column}, which is hidden.` : null,
    columns: tainted.map(({ name }) => name.toLowerCase()),
  };
}
