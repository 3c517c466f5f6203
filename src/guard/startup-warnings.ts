import type { Contract, Rule } from '../contract/contract.js';
import { type ContractTables, ruleNamesTable } from '../contract/contract-tables.js';
import type { Catalog } from '../sql/catalog.js';
import { fullName } from './report.js';

const LENIENT =
  "Lenient mode is on: an unlisted principal passes required_filter_values, an anonymous caller skips scoped rules, and one table's required_filter covers the tables joined to it.";

/** What is likely a mistake in how a contract meets its database. It is for the operator, never the agent. */
export function startupWarnings(
  contract: Contract,
  catalog: Catalog | null,
  tables: ContractTables,
  lenient: boolean,
): string[] {
  const { allowed_tables: entries, rules } = contract.semantic;
  const warnings = lenient ? [LENIENT] : [];
  if (entries.length === 0) warnings.push('allowed_tables is empty, so no table can be read.');
  for (const { schema, tables: names } of entries)
    for (const name of names) {
      if (name === '*' && !catalog)
        warnings.push(`The wildcard of schema ${schema} matches nothing without a database.`);
      else if (name !== '*' && !tables.find({ schema, name }))
        warnings.push(`Allowed table ${schema}.${name} is not in the database.`);
    }
  if (catalog) for (const rule of rules) warnings.push(...ruleWarnings(rule, tables));
  return [...new Set(warnings)];
}

function ruleWarnings(rule: Rule, tables: ContractTables): string[] {
  const named = ruleNamesTable(rule);
  const governed = named ? tables.governedBy(rule) : [...tables.granted(() => true)];
  if (named && governed.length === 0)
    return [`Rule ${rule.name} names ${rule.table}, which is not in the database.`];
  const holders = (name: string) =>
    governed.flatMap((table) =>
      (tables.columnsOf(table) ?? [])
        .filter((column) => column.name.toLowerCase() === name.toLowerCase())
        .map((column) => ({ table, column })),
    );
  const check = rule.query_check;
  const pinned = check?.required_filter_values?.column;
  const columns = [pinned, check?.required_filter, ...(check?.blocked_columns ?? [])].flatMap(
    (name) => name ?? [],
  );
  const missing = columns.filter((name) => holders(name).length === 0);
  const loose = pinned ? holders(pinned).filter(({ column }) => column.type.comparesLoosely) : [];
  return [
    ...missing.map(
      (name) =>
        `Rule ${rule.name} names the column ${name}, which ${named ? `${rule.table} does not have` : 'no allowed table has'}.`,
    ),
    ...loose.map(
      ({ table, column }) =>
        `${fullName(table)}.${column.name} ignores case or accents, so rule ${rule.name} cannot tell apart values that differ only in those. Give the column a binary collation.`,
    ),
  ];
}
