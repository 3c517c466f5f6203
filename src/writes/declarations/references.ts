// The ways in which a table's row names another: its foreign keys, and the contract's `through`.

import type { Route } from '../../policy/table-policy.js';
import { type Catalog, type CatalogTable, fullName, keysOf, type TableName } from '../../sql/catalog.js';
import { findNamed, type Reference, type Referent, sameTable } from './bound-write.js';

interface Link extends Referent {
  readonly from: readonly string[];
}

const tableIn = ({ tables }: Catalog, name: TableName): CatalogTable[] =>
  tables.filter((table) => sameTable(table, name));

/** The table, and then those that it is a partition or an heir of. */
const lineOf = (catalog: Catalog, table: CatalogTable): CatalogTable[] => [
  table,
  ...table.parents.flatMap((parent) => tableIn(catalog, parent)).flatMap((parent) => lineOf(catalog, parent)),
];

const storedNames = (table: CatalogTable, names: readonly string[]): string[] =>
  names.flatMap((name) => findNamed(table.columns, name, (column) => column.name)?.name ?? []);

function linkOf(
  table: CatalogTable,
  from: readonly string[],
  parent: CatalogTable,
  to: readonly string[],
): Link[] {
  const link = { from: storedNames(table, from), table: parent, columns: storedNames(parent, to) };
  return link.from.length === from.length && link.columns.length === from.length ? [link] : [];
}

const pairsOf = ({ from, columns }: Link): string =>
  JSON.stringify(from.map((name, index) => [name, columns[index]]).sort());

const idOf = (link: Link): string => JSON.stringify([fullName(link.table), pairsOf(link)]);

const distinct = (links: readonly Link[]): Link[] => [
  ...new Map(links.map((link) => [idOf(link), link])).values(),
];

/** The catalog lists a key for a table and for its partitions, and the row is in only one of those. */
function holderOf(catalog: Catalog, link: Link, links: readonly Link[]): CatalogTable {
  const line = lineOf(catalog, link.table);
  const kin = links
    .filter((other) => pairsOf(other) === pairsOf(link))
    .map((other) => lineOf(catalog, other.table))
    .filter((other) => other.some((each) => line.includes(each)));
  const lowest = kin.filter(([table]) => !kin.some((other) => other.slice(1).some((each) => each === table)));
  const common = (lowest[0] ?? line).filter((each) => lowest.every((other) => other.includes(each)));
  const isKeyed = (table: CatalogTable): boolean =>
    keysOf(table).some((key) => key.every((name) => link.columns.includes(name)));
  return common.findLast(isKeyed) ?? common[0] ?? link.table;
}

function declaredLinks(catalog: Catalog, table: CatalogTable): Link[] {
  const links = table.foreignKeys.flatMap(({ columns, references, referencedColumns }): Link[] => {
    const parent = findNamed(catalog.tables, fullName(references), fullName);
    return parent
      ? linkOf(table, columns, parent, referencedColumns)
      : [{ from: storedNames(table, columns), table: unseen(references), columns: referencedColumns }];
  });
  return distinct(links.map((link) => ({ ...link, table: holderOf(catalog, link, links) })));
}

/** A table that the reading role cannot see. No row of it is ever found. */
const unseen = (name: TableName): CatalogTable => ({
  ...name,
  kind: 'table',
  columns: [],
  primaryKey: [],
  uniqueKeys: [],
  foreignKeys: [],
  parents: [],
  transactional: true,
});

const routeLinks = (catalog: Catalog, { table, pairs }: Route): Link[] =>
  tableIn(catalog, table).map((parent) => ({
    from: pairs.map(({ column }) => column),
    table: parent,
    columns: pairs.map(({ target }) => target),
  }));

export function referencesOf(table: CatalogTable, routes: readonly Route[], catalog: Catalog): Reference[] {
  const declared = declaredLinks(catalog, table);
  const undeclared = distinct(routes.flatMap((route) => routeLinks(catalog, route))).filter(
    (link) => !declared.some((each) => idOf(each) === idOf(link)),
  );
  // Entries that lead from the same columns to several tables grant their union.
  const byColumns = new Map<string, Reference>();
  for (const link of undeclared) {
    const id = JSON.stringify(link.from);
    byColumns.set(id, { columns: link.from, referents: [...(byColumns.get(id)?.referents ?? []), link] });
  }
  return [...declared.map((link) => ({ columns: link.from, referents: [link] })), ...byColumns.values()];
}
