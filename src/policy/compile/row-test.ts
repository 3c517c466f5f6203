import type { Contract } from '../../contract/contract.js';
import { contractTables } from '../../contract/contract-tables.js';
import { createSchema } from '../../sql/bind/schema.js';
import type { Catalog, TableName } from '../../sql/catalog.js';
import { Compiler, Unbound } from './compiler.js';
import { bindFragment } from './fragment.js';

/** A write's `only_if`, printed over a row named `alias`, with the tables that it reads. It throws `Unbound`. */
export function bindRowTest(
  contract: Contract,
  catalog: Catalog,
  table: TableName,
  sql: string,
): { readonly alias: string; readonly condition: string; readonly tables: readonly TableName[] } {
  const known = contractTables(contract, catalog);
  const compiler = new Compiler(contract, createSchema(catalog.dialect, catalog, known.all), known, null);
  const { words, holes, tables } = bindFragment(compiler, table, table, sql);
  if (holes.length > 0)
    throw new Unbound("It cannot read the caller's attributes.", 'Put that condition under access.rows.');
  return { alias: compiler.aliasOf(table), condition: words.join(''), tables };
}
