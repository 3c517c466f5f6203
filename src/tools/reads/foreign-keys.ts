import type { Access } from '../../policy/access.js';
import type { CatalogTable, ForeignKey } from '../../sql/catalog.js';

/** The keys whose two ends the caller may read. One to a partitioned table is given once, not for each partition. */
export function visibleForeignKeys(access: Access, table: CatalogTable): ForeignKey[] {
  return table.foreignKeys.filter(
    ({ columns, references, referencedColumns }) =>
      access.canRead(references) &&
      !access.isPartOfReadable(references) &&
      !columns.some((column) => access.isBlocked(table, column)) &&
      !referencedColumns.some((column) => access.isBlocked(references, column)),
  );
}

export function hasForeignKeys(access: Access): boolean {
  return access.tables.some((name) => {
    const table = access.stored(name);
    return table !== undefined && visibleForeignKeys(access, table).length > 0;
  });
}
