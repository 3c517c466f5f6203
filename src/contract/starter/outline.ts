import { type Catalog, type CatalogTable, LEDGER_TABLE, type TableName } from '../../sql/catalog.js';
import type { SourceDeclaration } from '../contract.js';

export interface OutlineColumn {
  readonly name: string;
  readonly description?: string | undefined;
  /** The file that it came from marks it as restricted or personal. */
  readonly classified?: boolean;
}

export interface Join {
  readonly columns: readonly string[];
  readonly references: TableName;
  readonly referencedColumns: readonly string[];
}

export interface OutlineTable extends TableName {
  readonly description?: string | undefined;
  readonly columns: readonly OutlineColumn[];
  readonly primaryKey: readonly string[];
  readonly foreignKeys: readonly Join[];
  /** The table in the database, where there is one to ask. */
  readonly live?: CatalogTable;
}

/** What a starting contract is written from. */
export interface Outline {
  readonly tables: readonly OutlineTable[];
  /** A source that the contract will point to. Without one, the joins and descriptions are written inline. */
  readonly source: { readonly type: SourceDeclaration['type']; readonly path: string } | null;
  readonly warnings: readonly string[];
}

/** Every table and view of the user's own. A partition is read through its parent. */
export function outlineOfCatalog(catalog: Catalog): Outline {
  // A MySQL catalog spans the server, but the URL names one database.
  const inScope = (schema: string): boolean =>
    catalog.dialect !== 'mysql' || catalog.searchPath.length === 0 || catalog.searchPath.includes(schema);
  const tables = catalog.tables
    .filter(
      ({ schema, name, parents }) =>
        inScope(schema) &&
        parents.length === 0 &&
        name !== LEDGER_TABLE &&
        name !== '*' &&
        name.trim() !== '',
    )
    .map(outlineOfTable);
  return { tables, source: null, warnings: [] };
}

/** The database's own comments are left out, since the tools read them live. */
export function outlineOfTable(live: CatalogTable): OutlineTable {
  const { schema, name, primaryKey, foreignKeys } = live;
  return {
    schema,
    name,
    primaryKey,
    foreignKeys,
    live,
    columns: live.columns.map((column) => ({ name: column.name })),
  };
}
