import type { Dataset } from '../../semantic/typed/dataset.js';
import { copyTree } from '../../semantic/typed/expression.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import type { Catalog, CatalogTable, ColumnType } from '../../sql/catalog.js';
import type { Expr, FromItem, Identifier, Query } from '../../sql/syntax/tree.js';

/** What some SQL of the model's reads by itself. */
export interface Reading {
  /** Null for one that the database lacks. */
  readonly tables: readonly (CatalogTable | null)[];
  /** Lower-cased: every name that may be a column of theirs. */
  readonly names: ReadonlySet<string>;
  readonly hasStar: boolean;
}

/** Finds the model's tables and columns in one catalog. */
export class Stored {
  readonly #schema: Schema;
  readonly #readings = new WeakMap<object, Reading>();

  constructor(catalog: Catalog) {
    this.#schema = createSchema(catalog.dialect, catalog, []);
  }

  table(name: readonly Identifier[]): CatalogTable | null {
    return this.#schema.findTable(name) as CatalogTable | null;
  }

  typeOf({ rows }: Dataset, column: Identifier): ColumnType | null {
    const table = rows.kind === 'table' ? this.table(rows.name) : null;
    const { outputs } = this.#schema.columnsOf(table);
    return outputs.find(({ key }) => key === column.key)?.stored?.type ?? null;
  }

  ofDataset({ rows }: Dataset): Reading {
    if (rows.kind === 'query') return this.ofTree(rows.query);
    return { tables: [this.table(rows.name)], names: new Set(), hasStar: false };
  }

  ofTree(tree: Query | Expr): Reading {
    const known = this.#readings.get(tree);
    if (known) return known;
    const reading = { tables: [] as (CatalogTable | null)[], names: new Set<string>(), hasStar: false };
    const ctes = new Set<string>();
    copyTree(tree, (each) => {
      const node = each as Expr | FromItem | Query;
      if (node.kind === 'query') for (const { name } of node.ctes) ctes.add(name.key);
      else if (node.kind === 'star' || node.kind === 'columns') reading.hasStar = true;
      else if (node.kind === 'column')
        for (const { name } of node.parts) reading.names.add(name.toLowerCase());
      else if (node.kind === 'table') {
        const table = this.table(node.name);
        // A CTE that bears a table's name may read that table.
        if (table || node.name.length > 1 || !ctes.has(node.name[0]?.key ?? '')) reading.tables.push(table);
      }
      return undefined;
    });
    this.#readings.set(tree, reading);
    return reading;
  }
}
