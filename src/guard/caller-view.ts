import type { Rule } from '../contract/contract.js';
import { ruleNamesTable } from '../contract/contract-tables.js';
import { type Access, type AccessOptions, accessFor, type TableRules } from '../policy/access.js';
import type { TableName } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';
import { columnKeys } from './filters/scan-column.js';

/** One caller's access, laid out for quick look-ups. Tables are the objects that the binder gives. */
export interface CallerView {
  readonly access: Access;
  /** Undefined for a table that the caller may not read. */
  readable(table: TableName): TableRules | undefined;
  /** The keys of the columns that the caller's row rules say a table has. */
  presumed(table: TableName): readonly string[];
  /** The caller's rules that have no table, or one of these. */
  rulesFor(tables: readonly TableName[]): readonly Rule[];
}

export function viewFor(options: AccessOptions, dialect: Dialect): CallerView {
  const access = accessFor(options);
  const rules = new Map<TableName, TableRules | undefined>();

  function readable(table: TableName): TableRules | undefined {
    if (!rules.has(table)) rules.set(table, access.canRead(table) ? access.rulesOn(table) : undefined);
    return rules.get(table);
  }

  return {
    access,
    readable,
    presumed: (table) => readable(table)?.filters.flatMap(({ column }) => columnKeys(column, dialect)) ?? [],
    rulesFor: (tables) =>
      access.rules.filter(
        (rule) => !ruleNamesTable(rule) || tables.some((table) => readable(table)?.rules.includes(rule)),
      ),
  };
}
