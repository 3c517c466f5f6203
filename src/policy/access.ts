// What one caller may see. Every tool asks here, so that all apply the same contract.

import type { Contract, FilterValue, Rule } from '../contract/contract.js';
import { type ContractTables, contractTables, ruleNamesTable } from '../contract/contract-tables.js';
import type { Catalog, CatalogColumn, TableName } from '../sql/catalog.js';
import { type Caller, inScope } from './caller.js';

/** A condition that every scan of a table needs. */
export type RowFilter = {
  readonly rule: Rule;
  /** As the database spells it, where the catalog has it. */
  readonly column: string;
} & (
  | { readonly kind: 'values'; readonly values: readonly FilterValue[] }
  /** `required_filter`: some condition on the column is needed, and no values are known. */
  | { readonly kind: 'required' }
  /** The rule lists no values for the caller, who so gets no rows. */
  | { readonly kind: 'unlisted' }
);

/** What one rule keeps from the caller in one table. */
export interface ColumnBlock {
  readonly rule: Rule;
  /** Lower-cased. It has the computed columns that read a blocked one, and names that the table lacks. */
  readonly columns: ReadonlySet<string>;
}

/** The caller's rules that bear on one table, at every level of enforcement. */
export interface TableRules {
  readonly rules: readonly Rule[];
  readonly filters: readonly RowFilter[];
  readonly blocks: readonly ColumnBlock[];
}

export interface Access {
  readonly caller: Caller;
  /** The readable tables, spelt as stored. With no catalog, the declared names. */
  readonly tables: readonly TableName[];
  /** The rules that bind the caller, less those on a table that it cannot read. */
  readonly rules: readonly Rule[];
  /** A `block` rule requires a filter of this caller. */
  readonly hasRowRules: boolean;
  /** A `block` rule keeps a column from this caller. */
  readonly hasColumnRules: boolean;
  /** The readable table that a user means by this name: exactly, or else in any case. */
  findTable(table: TableName): TableName | null;
  canRead(table: TableName): boolean;
  /** By a `block` rule. The column's case is ignored. */
  isBlocked(table: TableName, column: string): boolean;
  /** By `block` rules: spelt as stored or, with no catalog, lower-cased. */
  blockedColumns(table: TableName): readonly string[];
  /** Of `block` rules. */
  rowFilters(table: TableName): readonly RowFilter[];
  rulesOn(table: TableName): TableRules;
}

export interface AccessOptions {
  readonly contract: Contract;
  readonly catalog: Catalog | null;
  readonly caller: Caller;
  readonly lenient?: boolean | undefined;
}

export function accessFor(options: AccessOptions): Access {
  const { contract, catalog, caller, lenient = false } = options;
  const { principal } = caller;
  const known = contractTables(contract, catalog);
  const binding = contract.semantic.rules.filter(
    (rule) => inScope(rule, caller) || (principal === null && !lenient),
  );
  const readable = known.granted((entry) => inScope(entry, caller));
  const cache = new Map<TableName, TableRules>();

  function findTable(name: TableName): TableName | null {
    const table = known.find(name);
    return table && readable.has(table) ? table : null;
  }

  function rulesOn(name: TableName): TableRules {
    const table = known.find(name);
    if (!table) return tableRules(name, binding, known, principal, lenient);
    const rules = cache.get(table) ?? tableRules(table, binding, known, principal, lenient);
    cache.set(table, rules);
    return rules;
  }

  const blocks = (table: TableName): readonly ColumnBlock[] => rulesOn(table).blocks.filter(enforced);
  const isBlocked = (table: TableName, column: string): boolean =>
    blocks(table).some((block) => block.columns.has(column.toLowerCase()));
  const tables = [...readable];
  const rules = binding.filter(
    (rule) => !ruleNamesTable(rule) || known.governedBy(rule).some((table) => readable.has(table)),
  );
  const blocking = binding.filter((rule) => rule.enforcement === 'block');

  return {
    caller,
    tables,
    rules,
    hasRowRules: blocking.some((rule) => rowFilter(rule, principal, lenient) !== null),
    hasColumnRules: blocking.some((rule) => rule.query_check?.blocked_columns?.length),
    findTable,
    canRead: (table) => findTable(table) !== null,
    isBlocked,
    blockedColumns: (table) =>
      known
        .columnsOf(table)
        ?.map((column) => column.name)
        .filter((name) => isBlocked(table, name)) ?? [
        ...new Set(blocks(table).flatMap((block) => [...block.columns])),
      ],
    rowFilters: (table) => rulesOn(table).filters.filter(enforced),
    rulesOn,
  };
}

const enforced = ({ rule }: { readonly rule: Rule }): boolean => rule.enforcement === 'block';

function tableRules(
  table: TableName,
  binding: readonly Rule[],
  known: ContractTables,
  principal: string | null,
  lenient: boolean,
): TableRules {
  const columns = known.columnsOf(table);
  const rules = binding.filter((rule) => known.governs(rule, table));
  const filters: RowFilter[] = [];
  const blocks: ColumnBlock[] = [];
  for (const rule of rules) {
    const blocked = rule.query_check?.blocked_columns;
    if (blocked?.length) blocks.push({ rule, columns: withComputedColumns(blocked, columns ?? []) });
    const filter = rowFilter(rule, principal, lenient);
    if (!filter) continue;
    const stored =
      columns?.find(({ name }) => name === filter.column) ??
      columns?.find(({ name }) => name.toLowerCase() === filter.column.toLowerCase());
    if (stored) filters.push({ ...filter, column: stored.name });
    // A rule that names a table without its column can never be met, which is safer than ignoring it.
    else if (!columns || ruleNamesTable(rule)) filters.push(filter);
  }
  return { rules, filters, blocks };
}

function rowFilter(rule: Rule, principal: string | null, lenient: boolean): RowFilter | null {
  const check = rule.query_check;
  if (check?.required_filter) return { rule, column: check.required_filter, kind: 'required' };
  if (!check?.required_filter_values) return null;
  const { column, values_by_principal: listed } = check.required_filter_values;
  const values = principal !== null && Object.hasOwn(listed, principal) ? listed[principal] : undefined;
  if (values) return { rule, column, kind: 'values', values };
  return lenient ? null : { rule, column, kind: 'unlisted' };
}

function withComputedColumns(blocked: readonly string[], columns: readonly CatalogColumn[]): Set<string> {
  const names = new Set(blocked.map((name) => name.toLowerCase()));
  // A Set's loop reaches what is added during it, so columns computed from computed ones are found too.
  for (const name of names)
    for (const column of columns) if (isComputedFrom(column, name)) names.add(column.name.toLowerCase());
  return names;
}

/** Searches the text, so that an expression which the parser cannot read still counts. */
export function isComputedFrom(column: CatalogColumn, name: string): boolean {
  if (!column.expression) return false;
  const escaped = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/["`]/g, '$&+');
  return new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, 'iu').test(column.expression);
}
