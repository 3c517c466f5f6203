import { suggest } from '../../common/yaml/index.js';
import { type Catalog, type CatalogColumn, type CatalogTable, fullName } from '../../sql/catalog.js';
import { findNamed } from './bound-write.js';

/** Finds a declaration's names in a catalog, and gathers its faults so that all are reported at once. */
export class CatalogNames {
  readonly faults: string[] = [];

  constructor(readonly catalog: Catalog) {}

  fault(message: string): undefined {
    this.faults.push(message);
  }

  table(name: string): CatalogTable | undefined {
    const { tables } = this.catalog;
    return (
      findNamed(tables, name, fullName) ??
      this.fault(`The database has no table ${name}. ${suggest(name, tables.map(fullName))}`)
    );
  }

  column(table: CatalogTable, name: string): CatalogColumn | undefined {
    const nameOf = (column: CatalogColumn): string => column.name;
    return (
      findNamed(table.columns, name, nameOf) ??
      this.fault(`${fullName(table)} has no column ${name}. ${suggest(name, table.columns.map(nameOf))}`)
    );
  }

  /** Finds `schema.table.column`. */
  qualified(name: string): { readonly table: CatalogTable; readonly column: CatalogColumn } | undefined {
    const lastDot = name.lastIndexOf('.');
    const table = this.table(name.slice(0, lastDot));
    const column = table && this.column(table, name.slice(lastDot + 1));
    return table && column && { table, column };
  }
}
