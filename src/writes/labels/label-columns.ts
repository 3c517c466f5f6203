// The columns that name a table's rows for a reviewer: those that the contract lists, or else a guess.
import type { Json } from '../../common/json.js';
import type { Contract } from '../../contract/contract.js';
import { looksSecret, wordsOf } from '../../contract/starter/sensitive-columns.js';
import type { Access } from '../../policy/access.js';
import { type Catalog, type CatalogColumn, type CatalogTable, fullName } from '../../sql/catalog.js';
import { findNamed, isObscured } from '../declarations/bound-write.js';
import { CatalogNames } from '../declarations/catalog-names.js';

const LONGEST_LABEL = 120;

const PERSON = [/^(?:first|given|fore)name$/, /^(?:last|family|sur)name$/];

/** The likeliest first. `own` is the table's name in the singular, as in `company_name` or Pagila's `city.city`. */
const namesFor = (own: string): string[] => [
  'name',
  'fullname',
  'displayname',
  `${own}name`,
  'title',
  `${own}title`,
  own,
  'label',
  'subject',
  'companyname',
  'username',
];

const spelt = (name: string): string => wordsOf(name).join('');

const singularsOf = (name: string): string[] => [
  name,
  name.replace(/s$/, ''),
  name.replace(/es$/, ''),
  name.replace(/ies$/, 'y'),
];

function guess(table: CatalogTable, usable: readonly CatalogColumn[]): CatalogColumn[] {
  const person = PERSON.flatMap((pattern) => usable.find(({ name }) => pattern.test(spelt(name))) ?? []);
  if (person.length === PERSON.length) return person;
  const choices = singularsOf(spelt(table.name)).map(namesFor);
  const likely = namesFor('').flatMap((_, rank) =>
    usable.filter(({ name }) => choices.some((names) => names[rank] === spelt(name))),
  );
  const unique = usable.filter(({ name }) =>
    table.uniqueKeys.some((key) => key.length === 1 && key[0] === name),
  );
  return [...person, ...likely, ...unique].slice(0, 1);
}

export const listedFor = ({ labels = {} }: Contract, table: CatalogTable): readonly string[] | undefined =>
  findNamed(Object.entries(labels), fullName(table), ([name]) => name)?.[1];

function choose(contract: Contract, access: Access, table: CatalogTable): CatalogColumn[] {
  const listed = listedFor(contract, table);
  if (listed) return listed.flatMap((name) => findNamed(table.columns, name, (column) => column.name) ?? []);
  const usable = table.columns.filter(
    ({ name, type, hidden }) =>
      type.family === 'text' && !hidden && !looksSecret(name) && !isObscured(access, table, name),
  );
  return guess(table, usable);
}

const chosen = new WeakMap<Access, WeakMap<CatalogTable, readonly CatalogColumn[]>>();

export function labelColumns(
  contract: Contract,
  access: Access,
  table: CatalogTable,
): readonly CatalogColumn[] {
  const known = chosen.get(access) ?? new WeakMap<CatalogTable, readonly CatalogColumn[]>();
  const columns = known.get(table) ?? choose(contract, access, table);
  chosen.set(access, known.set(table, columns));
  return columns;
}

/** Each way in which the contract's `labels` do not fit the database. */
export function labelFaults({ labels = {} }: Contract, catalog: Catalog): string[] {
  const names = new CatalogNames(catalog);
  for (const [name, columns] of Object.entries(labels)) {
    const table = names.table(name);
    if (table) for (const column of columns) names.column(table, column);
  }
  return names.faults;
}

export function labelFrom(values: readonly Json[]): string | null {
  const words = values.map((value) =>
    value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value),
  );
  const label = words.join(' ').replace(/\s+/g, ' ').trim();
  const characters = [...label.slice(0, 2 * LONGEST_LABEL + 1)];
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL).join('')}…`
    : label || null;
}
