// Finds tables by an engine's rules for case and search path. Built once for each catalog.

import type { Catalog, CatalogTable, TableName } from '../catalog.js';
import type { Dialect } from '../dialect.js';
import type { DialectSpec } from '../dialects/dialect-spec.js';
import { dialectSpec } from '../dialects/index.js';
import type { Identifier } from '../syntax/tree.js';
import type { Relation } from './bound-query.js';
import { addOutput, newRelation, openRelation } from './relation.js';

export interface Schema {
  readonly dialect: Dialect;
  readonly spec: DialectSpec;
  readonly catalog: Catalog | null;
  readonly userFunctions: ReadonlySet<string>;
  /** For comparing the names of tables, CTEs and their aliases. */
  tableKey(name: Identifier): string;
  findTable(parts: readonly Identifier[]): TableName | null;
  columnsOf(table: TableName | null): Relation;
}

export const isSystemColumn = (key: string, dialect: Dialect): boolean =>
  dialectSpec(dialect).names.systemColumns.includes(key);

/** `declared` stands in for the tables where there is no catalog. */
export function createSchema(
  dialect: Dialect,
  catalog: Catalog | null,
  declared: readonly TableName[],
): Schema {
  const spec = dialectSpec(dialect);
  const { names } = spec;
  const caseMatters = names.onlyTablesKeepCase && !catalog?.foldsTableNames;
  const storedKey = (name: string): string => (caseMatters ? name : names.key(name));
  const tableKey = (name: Identifier): string => (caseMatters ? name.name : name.key);
  const schemas = new Map<string, Map<string, TableName>>();
  const byBareName = new Map<string, TableName | null>();

  function register(table: TableName, spell: (name: string) => string): void {
    const [schema, name] = [storedKey(spell(table.schema)), storedKey(spell(table.name))];
    const tables = schemas.get(schema) ?? new Map<string, TableName>();
    schemas.set(schema, tables.set(name, table));
    byBareName.set(name, byBareName.has(name) && byBareName.get(name) !== table ? null : table);
  }

  for (const table of catalog?.tables ?? declared) {
    if (!catalog) register(table, names.unquotedSpelling);
    register(table, (name) => name);
  }

  const searchPath = (catalog?.searchPath ?? names.defaultSchemas).map(storedKey);
  // A query that is checked in another dialect than the database's cannot be expected to know its name.
  const presumesName = catalog?.dialect !== dialect;
  const isThisDatabase = (key: string): boolean =>
    (catalog?.database !== undefined && key === storedKey(catalog.database)) ||
    (presumesName && (key === names.defaultDatabase || (!catalog && names.reachesOneDatabase)));

  function onSearchPath(name: string): TableName | null {
    for (const schema of searchPath) {
      const table = schemas.get(schema)?.get(name);
      if (table) return table;
    }
    return catalog ? null : (byBareName.get(name) ?? null);
  }

  function findTable(parts: readonly Identifier[]): TableName | null {
    const keys = parts.map(tableKey);
    const name = keys.pop() ?? '';
    const [first, second] = keys;
    if (first === undefined) return onSearchPath(name);
    // A contract names another project or database as `schema: project.dataset`.
    const table = schemas.get(keys.join('.'))?.get(name);
    if (table) return table;
    if (keys.length > 2 || !isThisDatabase(first)) return null;
    if (second !== undefined) return schemas.get(second)?.get(name) ?? null;
    return names.databaseMayOmitSchema ? onSearchPath(name) : null;
  }

  const stored = new Map<TableName | null, CatalogTable>(catalog?.tables.map((table) => [table, table]));
  const relations = new Map<CatalogTable, Relation>();

  function columnsOf(name: TableName | null): Relation {
    const table = stored.get(name);
    if (!table) return openRelation();
    const relation = relations.get(table) ?? tableRelation(table, spec);
    relations.set(table, relation);
    return relation;
  }

  return {
    dialect,
    spec,
    catalog,
    userFunctions: new Set(catalog?.userFunctions),
    tableKey,
    findTable,
    columnsOf,
  };
}

/** How the engine would store a name that was declared without quotes. */
export const unquotedSpelling = (name: string, dialect: Dialect): string =>
  dialectSpec(dialect).names.unquotedSpelling(name);

function tableRelation(table: CatalogTable, { names }: DialectSpec): Relation {
  const relation = newRelation(null);
  for (const column of table.columns)
    addOutput(relation, column.name, names.key(column.name), column, column.hidden);
  for (const name of names.systemColumns) addOutput(relation, name, name, null, true);
  return relation;
}
