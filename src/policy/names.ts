// The names that a policy prints.
import type { Schema } from '../sql/bind/schema.js';
import { type CatalogColumn, splitCatalog, type TableName } from '../sql/catalog.js';
import { column, identifier, table } from '../sql/syntax/build.js';
import type { ColumnRef, Identifier, TableRef } from '../sql/syntax/tree.js';

/** Each table's row is known to its policy by this and a number. */
export const ROW_ALIAS = 'policy_row_';

/** The parts of a name that no CTE or search path can give another meaning. */
export function printedName({ catalog, spec }: Schema, { schema, name }: TableName): string[] {
  const path = spec.names.schemasHoldCatalogs ? splitCatalog(schema) : [schema];
  if (!catalog) return [...path, spec.names.unquotedSpelling(name)];
  const lacksDatabase = spec.policy.namesDatabase && path.length === 1;
  return lacksDatabase && catalog.database ? [catalog.database, schema, name] : [...path, name];
}

/** A name that is spelt as stored, for a tree that will be bound. */
export const storedName = (name: string, { names }: Schema['spec']): Identifier => ({
  name,
  key: names.key(name),
  quote: '',
  start: 0,
});

export function scanOf(schema: Schema, name: TableName, alias: string): TableRef {
  const ref = table(
    printedName(schema, name).map((part) => identifier(part)),
    0,
  );
  ref.alias = { name: identifier(alias), columns: [] };
  return ref;
}

export const columnOfRow = (alias: string, name: string): ColumnRef =>
  column([identifier(alias), identifier(name)]);

/** The column that a contract means: exactly, or else in any case. */
export const columnNamed = (columns: readonly CatalogColumn[], name: string): CatalogColumn | undefined =>
  columns.find((each) => each.name === name) ??
  columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
