import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { quoteName, quoteString } from '../../sql/print/quote.js';
import { dotted, sameTable } from '../declarations/bound-write.js';
import type { Cell } from '../values/column-spec.js';
import { admits, rowRulesOf } from './row-rules.js';
import { cellsOf, type Target } from './rows.js';
import { quoteTable, type Statement, selectFrom } from './statements.js';

/** The stored columns that an update sets. Null for a delete. */
type Sets = readonly string[] | null;

export interface RowChange {
  readonly table: CatalogTable;
  readonly key: readonly Cell[];
  readonly sets: Sets;
}

interface Cascade {
  readonly child: CatalogTable;
  readonly link: CatalogTable['foreignKeys'][number];
}

/** A query for some columns of a set of rows. */
type Rows = (columns: readonly string[]) => Statement;

/** The foreign keys that carry a change in this table on to other rows. */
export function cascadesFrom({ tables }: Catalog, table: CatalogTable, sets: Sets): Cascade[] {
  return tables.flatMap((child) =>
    child.foreignKeys
      .filter((link) => sameTable(link.references, table))
      .filter((link) =>
        sets
          ? link.cascadesOnUpdate && sets.some((name) => link.referencedColumns.includes(name))
          : link.cascadesOnDelete,
      )
      .map((link) => ({ child, link })),
  );
}

function childrenOf({ dialect }: Target, parents: Rows, { child, link }: Cascade): Rows {
  const of = (alias: string, column = ''): string => `${alias}.${quoteName(column, dialect)}`;
  // The parent's column comes first, since SQLite follows a foreign key by the parent's collation.
  const joined = link.columns.map(
    (column, index) => `${of('parent', link.referencedColumns[index])} = ${of('child', column)}`,
  );
  const [parent, parameters] = parents(link.referencedColumns);
  return (columns) => [
    `SELECT ${columns.map((column) => of('child', column)).join(', ') || '1'} FROM (${parent}) parent JOIN ${quoteTable(child, dialect)} child ON ${joined.join(' AND ')}`,
    parameters,
  ];
}

const rowOf =
  ({ dialect }: Target, { table, key }: RowChange): Rows =>
  (columns) =>
    selectFrom(dialect, table, columns, key);

/** The tables in which a foreign key would make this change delete or alter other rows. */
export async function tablesReachedBy(
  target: Target,
  catalog: Catalog,
  change: RowChange,
): Promise<string[]> {
  const reached: string[] = [];
  for (const cascade of cascadesFrom(catalog, change.table, change.sets)) {
    const [children, parameters] = childrenOf(target, rowOf(target, change), cascade)([]);
    // A cascade reaches rows that row-level security hides from this check, so such a table always counts.
    const mayHide = writesSpec(target.dialect).hasRowSecurity
      ? ` UNION ALL SELECT 1 WHERE pg_catalog.row_security_active(${quoteString(quoteTable(cascade.child, target.dialect), target.dialect)})`
      : '';
    const { rows } = await target.execute(`${children}${mayHide} LIMIT 1`, parameters);
    if (rows.length > 0) reached.push(dotted(cascade.child));
  }
  return reached;
}

/** Whether a cascade would, at any depth, reach a row outside the principal's own. */
export async function leavesRowRules(
  target: Target,
  catalog: Catalog,
  change: RowChange,
  access: Access,
): Promise<boolean> {
  const { dialect } = target;
  const seen = new Set<string>();
  async function leaves(table: CatalogTable, sets: Sets, parents: Rows): Promise<boolean> {
    for (const cascade of cascadesFrom(catalog, table, sets)) {
      const { child, link } = cascade;
      const rules = rowRulesOf(access, child, dialect);
      const ruled = (rules ?? []).map(({ column }) => column);
      const children = childrenOf(target, parents, cascade);
      const names = [...ruled.map(({ stored }) => stored), ...child.primaryKey, ...child.uniqueKeys.flat()];
      const { rows } = await target.execute(...children(names));
      const seenBefore = seen.size;
      for (const row of rows) {
        const cells = cellsOf(ruled, row);
        if (!rules?.every((rule, index) => cells[index] && admits(rule, cells[index]))) return true;
        seen.add(JSON.stringify([dotted(child), link.columns, row]));
      }
      // Rows can refer to each other in a ring.
      if (seen.size > seenBefore && (await leaves(child, sets && link.columns, children))) return true;
    }
    return false;
  }
  return access.hasRowRules && leaves(change.table, change.sets, rowOf(target, change));
}
