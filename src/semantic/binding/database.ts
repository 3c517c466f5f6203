import { bind } from '../../sql/bind/bind.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import { type Catalog, type CatalogTable, type ColumnType, fullName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import type { Identifier, Query } from '../../sql/syntax/tree.js';
import { groupBy } from '../collections.js';
import { foldName, partsOf } from '../names.js';

export interface KnownColumn {
  readonly name: string;
  readonly type: ColumnType | null;
  readonly description?: string;
  readonly hidden?: boolean;
}

/** What a model is bound to. With no catalog, nothing is known of the tables. */
export class Database {
  readonly #byName: ReadonlyMap<string, CatalogTable[]>;
  #schema: Schema | undefined;

  constructor(
    readonly catalog: Catalog | null,
    readonly dialect: Dialect | null = catalog?.dialect ?? null,
  ) {
    this.#byName = groupBy(catalog?.tables ?? [], ({ name }) => [foldName(name)]);
  }

  /** A model's names match in any case, unless the database has several that differ only in case. */
  table(written: string): CatalogTable | null {
    const [name = '', schema] = partsOf(written).reverse();
    const named = this.#byName.get(foldName(name)) ?? [];
    const inSchema = (wanted: string): CatalogTable[] =>
      named.filter((table) => foldName(table.schema) === foldName(wanted));
    const onPath = this.catalog?.searchPath.map(inSchema).find(({ length }) => length > 0);
    const found = schema === undefined ? (onPath ?? named) : inSchema(schema);
    if (found.length === 1) return found[0] ?? null;
    return found.find((table) => fullName(table) === `${schema ?? onPath?.[0]?.schema}.${name}`) ?? null;
  }

  /** A name that is spelt as the database stores it. */
  identifier(name: string): Identifier {
    return {
      name,
      key: this.dialect ? dialectSpec(this.dialect).names.key(name) : name,
      quote: '',
      start: 0,
    };
  }

  /** Null unless all of them are known. */
  columnsOf(query: Query): KnownColumn[] | null {
    if (!this.catalog) return null;
    this.#schema ??= createSchema(this.catalog.dialect, this.catalog, []);
    const { outputs, gaps } = bind(query, this.#schema, () => []).result;
    const columns = outputs.flatMap(({ name, type }) => (name === null ? [] : [{ name, type }]));
    return gaps.length === 0 && columns.length === outputs.length ? columns : null;
  }
}
