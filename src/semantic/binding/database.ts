import { groupBy } from '../../common/collections.js';
import { bind } from '../../sql/bind/bind.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import {
  type Catalog,
  type CatalogTable,
  type ColumnType,
  fullName,
  splitCatalog,
} from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import type { Identifier, Query } from '../../sql/syntax/tree.js';
import { foldName, partsOf, tableNameOf } from '../names.js';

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
    const [name = '', given, catalog] = partsOf(written).reverse();
    const schema = given !== undefined && this.#spansCatalogs ? this.#schemaIn(catalog, given, name) : given;
    const named = this.#byName.get(foldName(name)) ?? [];
    const inSchema = (wanted: string): CatalogTable[] =>
      named.filter((table) => foldName(table.schema) === foldName(wanted));
    const onPath = this.catalog?.searchPath.map(inSchema).find(({ length }) => length > 0);
    const found = schema === undefined ? (onPath ?? named) : inSchema(schema);
    if (found.length === 1) return found[0] ?? null;
    return found.find((table) => fullName(table) === `${schema ?? onPath?.[0]?.schema}.${name}`) ?? null;
  }

  /** The parts of a table's name in a query. */
  pathOf({ schema, name }: CatalogTable): string[] {
    return [...(this.#spansCatalogs ? splitCatalog(schema) : [schema]), name];
  }

  /** With its catalog, where there can be several. */
  spelledOut(table: CatalogTable): string {
    const isImplied = this.#spansCatalogs && this.pathOf(table).length === 2;
    return isImplied ? `${this.catalog?.database}.${fullName(table)}` : fullName(table);
  }

  /** The tables, of any catalog, that a `schema.table` could mean. */
  namesakes(written: string): CatalogTable[] {
    const [name = '', schema = '', catalog] = partsOf(foldName(written)).reverse();
    if (!this.#spansCatalogs || catalog !== undefined) return [];
    return (this.#byName.get(name) ?? []).filter(
      (each) => foldName(this.pathOf(each).at(-2) ?? '') === schema,
    );
  }

  /** The name of a table that was not found. It keeps its catalog, so as not to find another's. */
  missing(written: string): string {
    return foldName(this.#spansCatalogs ? partsOf(written).join('.') : tableNameOf(written));
  }

  get #spansCatalogs(): boolean {
    return this.dialect !== null && dialectSpec(this.dialect).names.schemasHoldCatalogs;
  }

  /** dbt, Cube and Ossie are read without their database, so a name that one catalog alone has is that one's. */
  #schemaIn(catalog: string | undefined, schema: string, name: string): string {
    if (catalog !== undefined)
      return foldName(catalog) === this.catalog?.database ? schema : `${catalog}.${schema}`;
    const [only, another] = this.namesakes(`${schema}.${name}`);
    return only && !another ? only.schema : schema;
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
