import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { quoteName, quoteString } from '../../sql/print/quote.js';
import { dotted, sameTable } from '../declarations/bound-write.js';
import type { RowChange } from './row-change.js';
import { askPolicy, type Target } from './rows.js';
import { conditionOf, quoteTable, type Statement, selectFrom } from './statements.js';

/** The stored columns that an update sets. Null for a delete. */
type Sets = readonly string[] | null;

const setsOf = ({ cells }: RowChange): Sets => cells?.map(({ column }) => column.stored) ?? null;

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

/** `condition` is SQL over a row named `alias`. Whether it holds is given as a last column, of 1 or 0. */
function childrenOf(
  { dialect }: Target,
  parents: Rows,
  { child, link }: Cascade,
  alias = 'child',
): (columns: readonly string[], condition?: string) => Statement {
  const name = quoteName(alias, dialect);
  const parentName = alias.toLowerCase() === 'parent' ? 'other_parent' : 'parent';
  const of = (table: string, column = ''): string => `${table}.${quoteName(column, dialect)}`;
  // The parent's column comes first, since SQLite follows a foreign key by the parent's collation.
  const joined = link.columns.map(
    (column, index) => `${of(parentName, link.referencedColumns[index])} = ${of(name, column)}`,
  );
  const [parent, parameters] = parents(link.referencedColumns);
  return (columns, condition) => {
    const outputs = columns.map((column) => of(name, column));
    if (condition) outputs.push(`CASE WHEN ${condition} THEN 1 ELSE 0 END`);
    return [
      `SELECT ${outputs.join(', ') || '1'} FROM (${parent}) ${parentName} JOIN ${quoteTable(child, dialect)} ${name} ON ${joined.join(' AND ')}`,
      parameters,
    ];
  };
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
  for (const cascade of cascadesFrom(catalog, change.table, setsOf(change))) {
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

/** Whether a cascade would, at any depth, reach a row that the caller cannot see. */
export async function reachesHiddenRows(
  target: Target,
  catalog: Catalog,
  change: RowChange,
  access: Access,
): Promise<boolean> {
  const seen = new Set<string>();
  async function reaches(table: CatalogTable, sets: Sets, parents: Rows): Promise<boolean> {
    for (const cascade of cascadesFrom(catalog, table, sets)) {
      const { child, link } = cascade;
      const policy = access.policyOf(child);
      const children = childrenOf(target, parents, cascade, policy.alias);
      const names = [...child.primaryKey, ...child.uniqueKeys.flat()];
      const rows = await askPolicy(target, children(names, conditionOf(policy, target.dialect)));
      const seenBefore = seen.size;
      for (const row of rows) {
        if (policy.closure || Number(row.at(-1)) !== 1) return true;
        seen.add(JSON.stringify([dotted(child), link.columns, row]));
      }
      // Rows can refer to each other in a ring.
      if (seen.size > seenBefore && (await reaches(child, sets && link.columns, children))) return true;
    }
    return false;
  }
  return access.hasRowRules && reaches(change.table, setsOf(change), rowOf(target, change));
}
