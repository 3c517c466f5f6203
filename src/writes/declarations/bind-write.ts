import { UnfitValue } from '../../codecs/codec.js';
import { SetupError } from '../../common/setup-error.js';
import type { Contract, DeclaredWrite, WriteField } from '../../contract/contract.js';
import { policyReach, type Reach, type ReachOf } from '../../policy/reach.js';
import { type Catalog, type CatalogTable, fullName } from '../../sql/catalog.js';
import { type ColumnSpec, specOf } from '../values/column-spec.js';
import { tryNormalise } from '../values/normalise.js';
import { bindField, checkType } from './bind-field.js';
import type { BoundWrite } from './bound-write.js';
import { CatalogNames } from './catalog-names.js';
import { referencesOf } from './references.js';

export type Binding =
  | { readonly write: BoundWrite; readonly faults?: undefined }
  | { readonly write?: undefined; readonly faults: readonly string[] };

const KEY_FIELD: WriteField = {
  required: true,
  description: null,
  evidence_from: null,
  require_evidence: false,
  source: null,
  currency: null,
};

const bindings = new WeakMap<Contract, WeakMap<Catalog, ReadonlyMap<string, Binding>>>();

/** Each of the contract's writes, by name, as it fits this catalog. */
export function bindWrites(contract: Contract, catalog: Catalog): ReadonlyMap<string, Binding> {
  const byCatalog = bindings.get(contract) ?? new WeakMap<Catalog, ReadonlyMap<string, Binding>>();
  const bound = byCatalog.get(catalog) ?? bindEach(contract, catalog);
  bindings.set(contract, byCatalog.set(catalog, bound));
  return bound;
}

/** Every write, or a `SetupError` with each way in which a declaration does not fit the database. */
export function bindAll(contract: Contract, catalog: Catalog): BoundWrite[] {
  const bound = [...bindWrites(contract, catalog)];
  const lines = bound.flatMap(([name, { faults = [] }]) => faults.map((fault) => `${name}: ${fault}`));
  if (lines.length === 0) return bound.flatMap(([, { write }]) => write ?? []);
  const heading = `The writes of ${contract.file ?? contract.name} do not fit the database.`;
  throw new SetupError([heading, ...lines].join(lines.length === 1 ? ' ' : '\n  '));
}

function bindEach(contract: Contract, catalog: Catalog): Map<string, Binding> {
  const reachOf = policyReach(contract, catalog);
  return new Map(contract.writes.map((write) => [write.name, bindWrite(write, reachOf, catalog)]));
}

function bindWrite(declaration: DeclaredWrite, reachOf: ReachOf, catalog: Catalog): Binding {
  const names = new CatalogNames(catalog);
  const table = names.table(declaration.table ?? '');
  if (!table) return { faults: names.faults };
  if (table.kind !== 'table') names.fault(`${fullName(table)} is a view. Write to the table under it.`);
  else if (!table.transactional)
    names.fault(
      `${fullName(table)} has no transactions, so a write to it could not be made to happen once. Move it to an engine such as InnoDB.`,
    );

  const key = bindKey(declaration, table, names);
  const isCreate = declaration.operation === 'create';
  // A new row's key is a field like any other, unless the database generates it.
  const keyFields = (isCreate ? key : [])
    .filter(({ name }) => !Object.hasOwn(declaration.fields, name))
    .filter(({ stored }) => table.columns.some((each) => each.name === stored && !isFilled(each)))
    .map(({ name }) => [name, KEY_FIELD] as const);
  const fields = [...keyFields, ...Object.entries(declaration.fields)].flatMap(
    ([name, field]) => bindField(name, field, declaration, table, names) ?? [],
  );
  const reach = reachOf(table);
  const write: BoundWrite = {
    declaration,
    table,
    key: isCreate ? [] : key,
    keyColumns: key.length > 0 ? key : ownKey(table, catalog),
    fields,
    references: referencesOf(table, reach.routes, catalog),
  };
  checkColumns(write, names);
  if (isCreate) checkCompleteness(write, reach, names);
  return names.faults.length > 0 ? { faults: names.faults } : { write };
}

const isFilled = (column: CatalogTable['columns'][number]): boolean => column.hasDefault || column.generated;

const uniqueKeys = (table: CatalogTable): (readonly string[])[] =>
  [table.primaryKey, ...table.uniqueKeys].filter((columns) => columns.length > 0);

function bindKey({ key }: DeclaredWrite, table: CatalogTable, names: CatalogNames): ColumnSpec[] {
  const columns = key.flatMap((name) => {
    const column = names.column(table, name);
    if (!column) return [];
    checkType(column, names);
    return [{ ...specOf(column, names.catalog.dialect, name), nullable: false }];
  });
  const isUnique = uniqueKeys(table).some((unique) =>
    unique.every((name) => columns.some(({ stored }) => stored === name)),
  );
  if (key.length > 0 && columns.length === key.length && !isUnique) {
    const choices = uniqueKeys(table).map((unique) => `[${unique.join(', ')}]`);
    names.fault(
      `The key [${key.join(', ')}] is not unique in ${fullName(table)}. ${choices.length > 0 ? `Use ${choices.join(' or ')}` : 'Give the table a primary key'}.`,
    );
  }
  return columns;
}

function ownKey(table: CatalogTable, { dialect }: Catalog): ColumnSpec[] {
  const [unique = []] = uniqueKeys(table);
  return table.columns.filter(({ name }) => unique.includes(name)).map((column) => specOf(column, dialect));
}

function checkColumns({ declaration, key, fields }: BoundWrite, names: CatalogNames): void {
  const columns = [...key, ...fields.map(({ column }) => column)];
  for (const [index, column] of columns.entries()) {
    const earlier = columns.slice(0, index).find(({ stored }) => stored === column.stored);
    if (earlier) names.fault(`${earlier.name} and ${column.name} are the same column. Keep one.`);
  }
  for (const { id, when } of declaration.standing_orders)
    for (const column of columns) {
      const condition = when[column.name];
      if (condition?.in === null && !['integer', 'decimal', 'float'].includes(column.type.family))
        names.fault(`Standing Order ${id} gives ${column.name} a range, but it is not a number.`);
      for (const listed of condition?.in ?? []) {
        const normal = tryNormalise(String(listed), column);
        if (normal instanceof UnfitValue)
          names.fault(`Standing Order ${id} lists ${listed} for ${column.name}, which ${normal.message}.`);
      }
    }
}

function checkCompleteness(
  { table, declaration }: BoundWrite,
  { heldColumns }: Reach,
  names: CatalogNames,
): void {
  const given = [...declaration.key, ...Object.keys(declaration.fields), ...heldColumns].map((name) =>
    name.toLowerCase(),
  );
  for (const column of table.columns)
    if (!column.nullable && !isFilled(column) && !given.includes(column.name.toLowerCase()))
      names.fault(`A new row needs a value for ${column.name}, which has no default. Add it to fields.`);
}
