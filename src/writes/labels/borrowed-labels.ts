// A row with no name of its own goes by the rows that it refers to: "order of Ana Silva".
import type { Contract } from '../../contract/contract.js';
import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { isObscured, type Reference } from '../declarations/bound-write.js';
import { referencesOf } from '../declarations/references.js';
import { labelColumns, labelFrom, listedFor } from './label-columns.js';

const MOST_LENDERS = 3;

/** The references that lead to a name, at once or past `hops` tables that have none. None if the table has its own. */
export function lenders(
  naming: { readonly contract: Contract; readonly access: Access; readonly catalog: Catalog },
  table: CatalogTable,
  references: readonly Reference[],
  hops: number,
): Reference[] {
  const { contract, access, catalog } = naming;
  const isNamed = (each: CatalogTable): boolean => labelColumns(contract, access, each).length > 0;
  if (isNamed(table) || listedFor(contract, table)) return [];
  const leadsToName = (to: CatalogTable): boolean =>
    isNamed(to) || (hops > 0 && lenders(naming, to, referencesOf(to, [], catalog), hops - 1).length > 0);
  const placeOf = ({ columns }: Reference): number =>
    table.columns.findIndex(({ name }) => name === columns.at(-1));
  return references
    .filter(({ columns }) => !columns.some((name) => isObscured(access, table, name)))
    .filter(({ referents: [to] }) => to && leadsToName(to.table))
    .sort((one, other) => placeOf(one) - placeOf(other))
    .slice(0, MOST_LENDERS);
}

const singularOf = ({ name }: CatalogTable): string =>
  name
    .replaceAll('_', ' ')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<![sui])s$/, '');

/** With a borrower it says what the row is, so that an order does not pass for its customer. */
export function borrowedLabel(
  borrower: CatalogTable | null,
  parts: readonly (string | null)[],
): string | null {
  const names = [...new Set(parts.filter((part) => part !== null))].join(' · ');
  return borrower && names ? labelFrom([singularOf(borrower), 'of', names]) : names || null;
}
