// The ways in which a table's row belongs to a row of another: chains of foreign keys.
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { referencesOf } from '../declarations/references.js';

export interface Hop {
  readonly from: readonly string[];
  readonly table: CatalogTable;
  readonly to: readonly string[];
}

const MOST_HOPS = 3;
const MOST_PATHS = 8;

export const hopsFrom = (table: CatalogTable, catalog: Catalog): Hop[] =>
  referencesOf(table, [], catalog).flatMap(({ columns, referents }) =>
    referents
      .filter((each) => each.table.columns.length > 0)
      .map((each) => ({ from: columns, table: each.table, to: each.columns })),
  );

/** The shortest first. None passes a table twice. */
export function pathsBetween(start: CatalogTable, end: CatalogTable, catalog: Catalog): Hop[][] {
  const found: Hop[][] = [];
  const seen = new Set([start, end]);
  let paths: Hop[][] = [[]];
  for (let length = 0; length < MOST_HOPS && start !== end; length++) {
    const longer = paths.flatMap((path) =>
      hopsFrom(path.at(-1)?.table ?? start, catalog).map((hop) => [...path, hop]),
    );
    const tableAt = (path: Hop[]): CatalogTable => (path.at(-1) as Hop).table;
    found.push(...longer.filter((path) => tableAt(path) === end));
    paths = longer.filter((path) => !seen.has(tableAt(path)));
    for (const path of paths) seen.add(tableAt(path));
  }
  return found.slice(0, MOST_PATHS);
}
