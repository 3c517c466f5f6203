import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { dotted, sameTable } from '../declarations/bound-write.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import type { Target } from './rows.js';
import { quoteTable, selectFrom } from './statements.js';

interface RowChange {
  readonly table: CatalogTable;
  readonly key: readonly Cell[];
  /** The columns that an update sets. Null for a delete. */
  readonly sets: readonly ColumnSpec[] | null;
}

/** The tables in which a foreign key would make this change delete or alter other rows. */
export async function tablesReachedBy(
  target: Target,
  catalog: Catalog,
  change: RowChange,
): Promise<string[]> {
  const { table, key, sets } = change;
  const { dialect } = target;
  const reached: string[] = [];
  for (const child of catalog.tables)
    for (const link of child.foreignKeys) {
      if (!sameTable(link.references, table)) continue;
      const cascades = sets
        ? link.cascadesOnUpdate && sets.some(({ stored }) => link.referencedColumns.includes(stored))
        : link.cascadesOnDelete;
      if (!cascades) continue;
      // The parent's column comes first, since SQLite follows a foreign key by the parent's collation.
      const joined = link.columns
        .map((column, index) => {
          const referenced = quoteName(link.referencedColumns[index] ?? '', dialect);
          return `parent.${referenced} = child.${quoteName(column, dialect)}`;
        })
        .join(' AND ');
      const [parent, parameters] = selectFrom(dialect, table, link.referencedColumns, key);
      const { rows } = await target.execute(
        `SELECT 1 FROM (${parent}) parent JOIN ${quoteTable(child, dialect)} child ON ${joined} LIMIT 1`,
        parameters,
      );
      if (rows.length > 0) reached.push(dotted(child));
    }
  return reached;
}
