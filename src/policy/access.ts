// What one caller may see. Every tool asks here, so that all apply the same contract.
import type { Rule } from '../contract/contract.js';
import { ruleNamesTable } from '../contract/contract-tables.js';
import { type CatalogTable, fullName, type TableName, tableOfPath } from '../sql/catalog.js';
import type { Caller } from './caller.js';
import type { Compiled } from './compile/compile.js';
import type { Standings } from './decide/standings.js';
import { listedValues } from './decide/standpoint.js';
import { type FilterTerm, isBlockedBy, isEnforced } from './decide/terms.js';
import { rowConditionOf } from './row-condition.js';
import type { RowFilter, TablePolicy } from './table-policy.js';

/** Its methods take a table as the catalog gives it, or any name that `findTable` would find. */
export class Access {
  readonly #policies = new WeakMap<TableName, TablePolicy>();
  readonly #compiled: Compiled;
  readonly #standings: Standings;

  constructor(
    compiled: Compiled,
    standings: Standings,
    readonly caller: Caller,
  ) {
    this.#compiled = compiled;
    this.#standings = standings;
  }

  /** The readable tables, spelt as stored. With no catalog, the declared names. */
  get tables(): readonly TableName[] {
    return this.#standings.readable;
  }

  /** The rules that bind the caller, less those on a table that it cannot read. */
  get rules(): readonly Rule[] {
    const { tables } = this.#compiled;
    return this.#standings.rules.filter(
      (rule) => !ruleNamesTable(rule) || [...tables.governedBy(rule)].some((table) => this.canRead(table)),
    );
  }

  /** The caller is under `access.rows`, or a `block` rule requires a filter of it. */
  get hasRowRules(): boolean {
    return this.#standings.hasRowRules;
  }

  /** A mask or a `block` rule keeps a column's values from the caller. */
  get hasColumnRules(): boolean {
    return this.#standings.hasColumnRules;
  }

  /** The readable table that a user means by this name: exactly, or else in any case. */
  findTable(name: TableName): TableName | null {
    const table = this.#compiled.tables.find(name);
    return table && this.#standings.canRead(table) ? table : null;
  }

  /** The same for a name of two or more parts. With no catalog, it means the one catalog that has such a table. */
  findWritten(parts: readonly string[]): TableName | null {
    const { tables, schema } = this.#compiled;
    const { schemasHoldCatalogs } = schema.spec.names;
    const meant = tableOfPath(parts, schemasHoldCatalogs);
    if (!schemasHoldCatalogs || parts.length > 2 || tables.find(meant)) return this.findTable(meant);
    const ending = `.${fullName(meant)}`.toLowerCase();
    const [only, another] = tables.all.filter((table) => fullName(table).toLowerCase().endsWith(ending));
    return only && !another ? this.findTable(only) : null;
  }

  canRead(table: TableName): boolean {
    return this.findTable(table) !== null;
  }

  /** What the catalog holds of a readable table. */
  stored(name: TableName): CatalogTable | undefined {
    const table = this.findTable(name);
    return table ? this.#compiled.tables.stored(table) : undefined;
  }

  /** It is a partition of a table that the caller may read, so there is no need to show it. */
  isPartOfReadable(name: TableName): boolean {
    const table = this.stored(name);
    return table?.isPartition === true && table.parents.some((parent) => this.canRead(parent));
  }

  /** `allowed_tables` opens it to the caller, who may therefore be told why it is closed. */
  isListed(table: TableName): boolean {
    return this.#standings.listed.has(this.#find(table));
  }

  /** The column's case is ignored. */
  isBlocked(table: TableName, column: string): boolean {
    return isBlockedBy(this.#standings.of(this.#find(table)).blocks, column);
  }

  /** The caller may be missing some of its rows. */
  isFiltered(table: TableName): boolean {
    return this.#standings.of(this.#find(table)).filtered;
  }

  hasMasks(table: TableName): boolean {
    return this.#standings.of(this.#find(table)).masks.size > 0;
  }

  isMasked(table: TableName, column: string): boolean {
    return this.#standings.of(this.#find(table)).masks.has(column.toLowerCase());
  }

  /** Spelt as stored or, with no catalog, lower-cased. */
  blockedColumns(table: TableName): readonly string[] {
    const { blocks } = this.#standings.of(this.#find(table));
    if (blocks.length === 0) return [];
    const stored = this.#compiled.tables.columnsOf(table)?.map(({ name }) => name);
    return (
      stored?.filter((name) => isBlockedBy(blocks, name)) ?? [
        ...new Set(blocks.filter(isEnforced).flatMap(({ columns }) => [...columns])),
      ]
    );
  }

  /** Of `block` rules. */
  rowFilters(table: TableName): readonly RowFilter[] {
    return this.policyOf(table).filters.filter(isEnforced);
  }

  /** The caller's rules that have no table, or one of these. */
  rulesFor(tables: readonly TableName[]): readonly Rule[] {
    const known = this.#compiled.tables;
    return this.#standings.rules.filter(
      (rule) => !ruleNamesTable(rule) || tables.some((table) => known.governs(rule, this.#find(table))),
    );
  }

  /** For any table, readable or not. */
  policyOf(name: TableName): TablePolicy {
    const known = this.#policies.get(name);
    if (known) return known;
    const table = this.#find(name);
    const policy = this.#policies.get(table) ?? this.#policyFor(table);
    this.#policies.set(table, policy);
    return policy;
  }

  #policyFor(table: TableName): TablePolicy {
    const standing = this.#standings.of(table);
    const { closure, filtered, masks, rules, blocks, grounds } = standing;
    const context = { compiled: this.#compiled, caller: this.caller, policyOf: this.policyOf.bind(this) };
    return {
      table,
      alias: this.#compiled.aliasOf(table),
      closure,
      rows: rowConditionOf(context, table, standing),
      filtered,
      masks,
      rules,
      filters: standing.filters.map((term) => this.#filterFor(term)),
      blocks,
      grounds,
    };
  }

  #filterFor({ rule, column, kind }: FilterTerm): RowFilter {
    if (kind === 'required') return { rule, column, kind, metByJoinedTable: this.#compiled.lenient };
    return kind === 'values'
      ? { rule, column, kind, values: listedValues(rule, this.caller) ?? [] }
      : { rule, column, kind };
  }

  #find(name: TableName): TableName {
    return this.#compiled.tables.find(name) ?? name;
  }
}
