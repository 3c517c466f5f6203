// Binds a contract to a catalog, whoever the caller is.
import type { Contract } from '../../contract/contract.js';
import { type ContractTables, contractTables } from '../../contract/contract-tables.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import type { Catalog, CatalogTable, TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import type { ColumnMask } from '../table-policy.js';
import { type BoundRows, bindRows } from './bind-entries.js';
import { bindMasks } from './bind-masks.js';
import { checkGroups } from './check-groups.js';
import { checkRules } from './check-rules.js';
import { type Breakage, Compiler, type Memory } from './compiler.js';
import { type ViewReads, viewReader } from './view-reads.js';

export interface CompileOptions {
  readonly contract: Contract;
  /** Null goes by the contract's own names, and takes any table to have any column. */
  readonly catalog: Catalog | null;
  readonly dialect: Dialect;
  readonly lenient?: boolean | undefined;
  /** That of the policy which this one replaces, after the schema changed. */
  readonly memory?: Memory | undefined;
}

export interface Compiled extends BoundRows {
  readonly contract: Contract;
  readonly schema: Schema;
  readonly tables: ContractTables;
  readonly lenient: boolean;
  readonly masks: ReadonlyMap<TableName, readonly ColumnMask[]>;
  readonly breakages: readonly Breakage[];
  readonly memory: Memory;
  aliasOf(table: TableName): string;
  readsOf(view: CatalogTable): ViewReads | null;
  /** The tables whose foreign keys lead to this one, directly or through tables that the role cannot see. */
  referrersOf(table: TableName): readonly TableName[];
}

export function compile({ contract, catalog, dialect, lenient = false, memory }: CompileOptions): Compiled {
  const tables = contractTables(contract, catalog);
  const schema = createSchema(dialect, catalog, tables.all);
  const compiler = new Compiler(contract, schema, tables, memory ?? null);
  checkGroups(compiler);
  checkRules(compiler);
  const rows = bindRows(compiler);
  const masks = bindMasks(compiler);
  const referrers = new Map<TableName | null, TableName[]>();
  for (const table of catalog?.tables ?? [])
    for (const references of [
      ...table.foreignKeys.map((key) => key.references),
      ...(table.indirectReferences ?? []),
    ]) {
      const target = tables.find(references);
      if (!referrers.has(target)) referrers.set(target, []);
      referrers.get(target)?.push(table);
    }
  return {
    ...rows,
    contract,
    schema,
    tables,
    lenient,
    masks,
    breakages: compiler.breakages,
    memory: compiler.memory,
    aliasOf: (table) => compiler.aliasOf(table),
    readsOf: viewReader(schema, contract.semantic.allowed_functions),
    referrersOf: (table) => referrers.get(table) ?? [],
  };
}
