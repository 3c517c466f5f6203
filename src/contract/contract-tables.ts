// Matches the table names in a contract with the tables of a catalog, whoever the caller is.
import { groupBy } from '../common/collections.js';
import {
  type Catalog,
  type CatalogColumn,
  type CatalogTable,
  couldBeView,
  DOCKET_SCHEMA,
  fullName,
  LEDGER_TABLE,
  splitCatalog,
  type TableName,
} from '../sql/catalog.js';
import { splitColumn } from './access-section.js';
import type { AllowedTables, Contract, Rule } from './contract.js';

/** Each table is one object: the catalog's or, with no catalog, that of its first declaration. */
export interface ContractTables {
  readonly all: readonly TableName[];
  /** A contract may spell out the database that the catalog's own names leave implied. */
  withoutDatabase(schema: string): string;
  /** Exactly, or else the only one that matches in any case. */
  find(name: TableName): TableName | null;
  /** All that `schema.table` or `schema.*` matches, in any case. */
  named(written: string): readonly TableName[];
  /** For one of `all`. Undefined with no catalog. */
  stored(table: TableName): CatalogTable | undefined;
  columnsOf(name: TableName): readonly CatalogColumn[] | null;
  /** The tables with their partitions and heirs. */
  withDescendants(tables: Iterable<TableName>): ReadonlySet<TableName>;
  /** The same, and the parents that show their rows. */
  familyOf(tables: Iterable<TableName>): ReadonlySet<TableName>;
  /** The tables that the chosen `allowed_tables` entries open. */
  granted(chosen: (entry: AllowedTables) => boolean): ReadonlySet<TableName>;
  /** The family of the tables that a rule names. */
  governedBy(rule: Rule): ReadonlySet<TableName>;
  governs(rule: Rule, table: TableName): boolean;
  /** The ledger, and the Docket where it shares a PostgreSQL database. No contract can open them. */
  isOurs(table: TableName): boolean;
}

export const ruleNamesTable = (rule: Rule): boolean => rule.table !== null && rule.table !== '*';

const dotted = (table: TableName): string => fullName(table).toLowerCase();

export function contractTables(contract: Contract, catalog: Catalog | null): ContractTables {
  const entries = contract.semantic.allowed_tables;
  const byName = new Map<string, TableName[]>();
  for (const table of catalog?.tables ?? [...entries.flatMap(namedIn), ...namedByAccess(contract)]) {
    const alike = byName.get(dotted(table));
    if (!alike) byName.set(dotted(table), [table]);
    else if (catalog) alike.push(table);
  }
  const all = [...byName.values()].flat();
  const bySchema = groupBy(all, ({ schema }) => [schema.toLowerCase()]);
  const stored = new Map((catalog?.tables ?? []).map((table) => [table as TableName, table]));

  function withoutDatabase(schema: string): string {
    const [database, own] = splitCatalog(schema);
    const isImplied = database.toLowerCase() === catalog?.database?.toLowerCase();
    return own !== undefined && isImplied && !bySchema.has(schema.toLowerCase()) ? own : schema;
  }

  function find(given: TableName): TableName | null {
    if (stored.has(given)) return given;
    const name = { schema: withoutDatabase(given.schema), name: given.name };
    const alike = byName.get(dotted(name)) ?? [];
    const exact = alike.find((table) => table.schema === name.schema && table.name === name.name);
    const only = alike.length === 1 && alike[0]?.name.length === name.name.length ? alike[0] : undefined;
    return exact ?? only ?? null;
  }

  function named(written: string): readonly TableName[] {
    const { table: schema, column: name } = splitColumn(written.toLowerCase());
    const own = withoutDatabase(schema);
    return (name === '*' ? bySchema.get(own) : byName.get(`${own}.${name}`)) ?? [];
  }

  const parentsOf = (table: TableName): TableName[] =>
    (stored.get(table)?.parents ?? []).flatMap((parent) => find(parent) ?? []);
  const children = new Map<TableName, TableName[]>();
  for (const table of all)
    for (const parent of parentsOf(table)) {
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push(table);
    }
  const withDescendants = (tables: Iterable<TableName>): Set<TableName> =>
    closure(tables, (table) => children.get(table) ?? []);
  const familyOf = (tables: Iterable<TableName>): Set<TableName> =>
    closure(withDescendants(tables), parentsOf);

  const governed = new Map<Rule, ReadonlySet<TableName>>();
  function governedBy(rule: Rule): ReadonlySet<TableName> {
    const tables = governed.get(rule) ?? familyOf(named(rule.table ?? '*'));
    governed.set(rule, tables);
    return tables;
  }

  const isOurs = ({ schema, name }: TableName): boolean =>
    name.toLowerCase() === LEDGER_TABLE || (catalog?.dialect === 'postgres' && schema === DOCKET_SCHEMA);
  const tablesIn = (entry: AllowedTables): TableName[] => namedIn(entry).flatMap((name) => find(name) ?? []);
  const inGroups = new Set(entries.flatMap(tablesIn));
  const vouchedFor = new Set(namedByAccess(contract).flatMap((name) => find(name) ?? []));
  const takesViews = !hidesRowsOrColumns(contract);

  function inSchema(schema: string): TableName[] {
    const alike = catalog ? named(`${schema}.*`) : [];
    const schemas = new Set(alike.map((table) => table.schema));
    return alike.filter(
      (table) =>
        (schemas.size === 1 || table.schema === schema) &&
        (takesViews || !couldBeView(stored.get(table)) || vouchedFor.has(table)),
    );
  }

  function granted(chosen: (entry: AllowedTables) => boolean): ReadonlySet<TableName> {
    const groups = entries.filter(chosen);
    const byName = new Set(groups.flatMap(tablesIn));
    // A table's named group wins over a wildcard, which must not open a parent that shows its rows either.
    const kept = closure(
      [...inGroups].filter((table) => !byName.has(table)),
      parentsOf,
    );
    const tables = new Set(
      groups.flatMap((group) =>
        group.tables.includes('*') ? [...inSchema(group.schema), ...tablesIn(group)] : tablesIn(group),
      ),
    );
    // A wildcard does not open the partitions of a table that is closed to the caller.
    const open = (table: TableName): boolean =>
      byName.has(table) || (tables.has(table) && !kept.has(table) && parentsOf(table).every(open));
    return new Set([...tables].filter((table) => open(table) && !isOurs(table)));
  }

  return {
    all,
    withoutDatabase,
    find,
    named,
    stored: (table) => stored.get(table),
    columnsOf: (name) => stored.get(find(name) ?? name)?.columns ?? null,
    withDescendants,
    familyOf,
    granted,
    governedBy,
    governs: (rule, table) =>
      !ruleNamesTable(rule) || governedBy(rule).has(table) || rule.table?.toLowerCase() === dotted(table),
    isOurs,
  };
}

const namedIn = ({ schema, tables }: AllowedTables): TableName[] =>
  tables.filter((name) => name !== '*').map((name) => ({ schema, name }));

function namedByAccess({ access: { rows = [], shared = [] } = {} }: Contract): TableName[] {
  const ends = rows.flatMap(({ through = {} }) =>
    Object.values(through).map((each) => splitColumn(each).table),
  );
  return [...rows.map(({ table }) => table), ...ends, ...shared]
    .map(splitColumn)
    .filter(({ column }) => column !== '*')
    .map(({ table: schema, column: name }) => ({ schema, name }));
}

function hidesRowsOrColumns({ semantic, access }: Contract): boolean {
  if (access?.rows || access?.masks?.length) return true;
  return semantic.rules.some(
    ({ enforcement, query_check: check }) =>
      enforcement === 'block' &&
      (check?.required_filter || check?.required_filter_values || check?.blocked_columns?.length),
  );
}

function closure(start: Iterable<TableName>, next: (table: TableName) => TableName[]): Set<TableName> {
  const reached = new Set(start);
  for (const table of reached) for (const other of next(table)) reached.add(other);
  return reached;
}
