// Matches the table names in a contract with the tables of a catalog, whoever the caller is.
import {
  type Catalog,
  type CatalogColumn,
  DOCKET_SCHEMA,
  LEDGER_TABLE,
  type TableName,
} from '../sql/catalog.js';
import type { AllowedTables, Contract, Rule } from './contract.js';

/** Each table is one object: the catalog's or, with no catalog, that of its first declaration. */
export interface ContractTables {
  readonly all: readonly TableName[];
  /** Exactly, or else the only one that matches in any case. */
  find(name: TableName): TableName | null;
  columnsOf(name: TableName): readonly CatalogColumn[] | null;
  /** The tables that the chosen `allowed_tables` entries open. */
  granted(chosen: (entry: AllowedTables) => boolean): ReadonlySet<TableName>;
  /** The tables that a rule names, with their partitions and the parents that show their rows. */
  governedBy(rule: Rule): readonly TableName[];
  governs(rule: Rule, table: TableName): boolean;
}

export const ruleNamesTable = (rule: Rule): boolean => rule.table !== null && rule.table !== '*';

const dotted = (table: TableName): string => `${table.schema}.${table.name}`.toLowerCase();

export function contractTables(contract: Contract, catalog: Catalog | null): ContractTables {
  const { allowed_tables: entries, rules } = contract.semantic;
  const declared = entries.flatMap(({ schema, tables }) =>
    tables.filter((name) => name !== '*').map((name) => ({ schema, name })),
  );
  const byName = new Map<string, TableName[]>();
  for (const table of catalog?.tables ?? declared) {
    const alike = byName.get(dotted(table));
    if (!alike) byName.set(dotted(table), [table]);
    else if (catalog) alike.push(table);
  }
  const all = [...byName.values()].flat();

  function find(name: TableName): TableName | null {
    const alike = byName.get(dotted(name)) ?? [];
    const exact = alike.find((table) => table.schema === name.schema && table.name === name.name);
    const only = alike.length === 1 && alike[0]?.name.length === name.name.length ? alike[0] : undefined;
    return exact ?? only ?? null;
  }

  const stored = new Map((catalog?.tables ?? []).map((table) => [table as TableName, table]));
  const parentsOf = (table: TableName): TableName[] =>
    (stored.get(table)?.parents ?? []).flatMap((parent) => find(parent) ?? []);
  const children = new Map<TableName, TableName[]>();
  for (const table of all)
    for (const parent of parentsOf(table)) {
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push(table);
    }

  const governed = new Map<Rule, ReadonlySet<TableName>>();
  function governedSet(rule: Rule): ReadonlySet<TableName> {
    let tables = governed.get(rule);
    if (!tables) {
      const written = rule.table?.toLowerCase() ?? '*';
      const named = written.endsWith('.*')
        ? all.filter((table) => `${table.schema.toLowerCase()}.*` === written)
        : (byName.get(written) ?? []);
      const below = closure(named, (table) => children.get(table) ?? []);
      tables = closure(below, parentsOf);
      governed.set(rule, tables);
    }
    return tables;
  }

  // A view can show a ruled table, and nothing in the catalog says which.
  const wildcardTakesViews = !rules.some(
    ({ enforcement, query_check: check }) =>
      enforcement === 'block' &&
      (check?.required_filter || check?.required_filter_values || check?.blocked_columns?.length),
  );

  function inSchema(schema: string): TableName[] {
    const alike = [...stored.values()].filter((table) => table.schema.toLowerCase() === schema.toLowerCase());
    const schemas = new Set(alike.map((table) => table.schema));
    return alike.filter(
      (table) =>
        (schemas.size === 1 || table.schema === schema) && (wildcardTakesViews || table.kind === 'table'),
    );
  }

  function granted(chosen: (entry: AllowedTables) => boolean): ReadonlySet<TableName> {
    const named = new Set<TableName>();
    const tables = new Set<TableName>();
    for (const { schema, tables: names } of entries.filter(chosen))
      for (const name of names) {
        const table = name === '*' ? null : find({ schema, name });
        if (table) named.add(table);
        for (const each of name === '*' ? inSchema(schema) : table ? [table] : []) tables.add(each);
      }
    // A wildcard does not open the partitions of a table that is closed to the caller.
    const open = (table: TableName): boolean =>
      named.has(table) || (tables.has(table) && parentsOf(table).every(open));
    return new Set([...tables].filter((table) => open(table) && !isOurs(table, catalog)));
  }

  return {
    all,
    find,
    columnsOf: (name) => stored.get(find(name) ?? name)?.columns ?? null,
    granted,
    governedBy: (rule) => [...governedSet(rule)],
    governs: (rule, table) =>
      !ruleNamesTable(rule) || governedSet(rule).has(table) || rule.table?.toLowerCase() === dotted(table),
  };
}

/** The ledger, and the Docket where it shares a PostgreSQL database. No contract can open them. */
function isOurs({ schema, name }: TableName, catalog: Catalog | null): boolean {
  return name.toLowerCase() === LEDGER_TABLE || (catalog?.dialect === 'postgres' && schema === DOCKET_SCHEMA);
}

function closure(start: Iterable<TableName>, next: (table: TableName) => TableName[]): Set<TableName> {
  const reached = new Set(start);
  for (const table of reached) for (const other of next(table)) reached.add(other);
  return reached;
}
