import type { Contract } from '../../contract/contract.js';
import type { DeclaredStep, WriteField } from '../../contract/declared-write.js';
import { Unbound } from '../../policy/compile/compiler.js';
import { bindRowTest } from '../../policy/compile/row-test.js';
import type { Reach, ReachOf } from '../../policy/reach.js';
import { type Catalog, type CatalogTable, fullName, keysOf } from '../../sql/catalog.js';
import { type ColumnSpec, specOf } from '../values/column-spec.js';
import { bindField, checkType } from './bind-field.js';
import type { BoundStep } from './bound-write.js';
import type { CatalogNames } from './catalog-names.js';
import { referencesOf } from './references.js';

const KEY_FIELD: WriteField = {
  required: true,
  description: null,
  evidence_from: null,
  require_evidence: false,
  source: null,
  currency: null,
};

export function bindStep(
  declaration: DeclaredStep,
  contract: Contract,
  reachOf: ReachOf,
  names: CatalogNames,
): BoundStep | undefined {
  const { catalog } = names;
  const table = names.table(declaration.table);
  if (!table) return undefined;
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
    .filter(({ stored }) => table.columns.some((each) => each.name === stored && !needsNoValue(each)))
    .map(({ name }) => [name, KEY_FIELD] as const);
  const fields = [...keyFields, ...Object.entries(declaration.fields)].flatMap(
    ([name, field]) => bindField(name, field, declaration, table, names) ?? [],
  );
  const reach = reachOf(table);
  const step: BoundStep = {
    declaration,
    table,
    key: isCreate ? [] : key,
    keyColumns: key.length > 0 ? key : ownKey(table, catalog),
    fields,
    references: referencesOf(table, reach.routes, catalog),
    onlyIf: bindCondition(declaration, contract, table, names),
    routine: null,
  };
  checkColumns(step, names);
  if (isCreate) checkCompleteness(step, reach, names);
  return step;
}

function bindCondition(
  { only_if: sql }: DeclaredStep,
  contract: Contract,
  table: CatalogTable,
  names: CatalogNames,
): BoundStep['onlyIf'] {
  try {
    return sql === null ? null : bindRowTest(contract, names.catalog, table, sql);
  } catch (error) {
    if (!(error instanceof Unbound)) throw error;
    return names.fault(`only_if: ${error.message} ${error.remedy}`) ?? null;
  }
}

const needsNoValue = (column: CatalogTable['columns'][number]): boolean =>
  column.hasDefault || column.generated;

function bindKey({ key }: DeclaredStep, table: CatalogTable, names: CatalogNames): ColumnSpec[] {
  const columns = key.flatMap((name) => {
    const column = names.column(table, name);
    if (!column) return [];
    checkType(column, names);
    return [{ ...specOf(column, names.catalog.dialect, name), nullable: false }];
  });
  const isUnique = keysOf(table).some((unique) =>
    unique.every((name) => columns.some(({ stored }) => stored === name)),
  );
  if (key.length > 0 && columns.length === key.length && !isUnique) {
    const choices = keysOf(table).map((unique) => `[${unique.join(', ')}]`);
    names.fault(
      `The key [${key.join(', ')}] is not unique in ${fullName(table)}. ${choices.length > 0 ? `Use ${choices.join(' or ')}` : 'Give the table a primary key'}.`,
    );
  }
  return columns;
}

function ownKey(table: CatalogTable, { dialect }: Catalog): ColumnSpec[] {
  const [unique = []] = keysOf(table);
  return table.columns.filter(({ name }) => unique.includes(name)).map((column) => specOf(column, dialect));
}

function checkColumns({ key, fields }: BoundStep, names: CatalogNames): void {
  const columns = [...key, ...fields.map(({ column }) => column)];
  for (const [index, column] of columns.entries()) {
    const earlier = columns.slice(0, index).find(({ stored }) => stored === column.stored);
    if (earlier) names.fault(`${earlier.name} and ${column.name} are the same column. Keep one.`);
  }
}

function checkCompleteness(
  { table, declaration }: BoundStep,
  { heldColumns }: Reach,
  names: CatalogNames,
): void {
  const given = [...declaration.key, ...Object.keys(declaration.fields), ...heldColumns].map((name) =>
    name.toLowerCase(),
  );
  for (const column of table.columns)
    if (!column.nullable && !needsNoValue(column) && !given.includes(column.name.toLowerCase()))
      names.fault(
        `A new row needs a value for ${column.name}, which has no default. Add it to fields, with "generated: true" if a trigger fills it.`,
      );
}
