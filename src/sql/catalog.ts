import type { Dialect } from './dialect.js';

/** The executor's ledger in the target database. No contract can make it readable. */
export const LEDGER_TABLE = 'countersign_applied';

/** Where a PostgreSQL Docket keeps its tables. No contract can make them readable. */
export const DOCKET_SCHEMA = 'countersign';

/**
 * Names are spelt exactly as the database stores them. In MySQL the schema is the database. In
 * Trino, a schema outside the URL's catalog is `catalog.schema`.
 */
export interface TableName {
  readonly schema: string;
  readonly name: string;
}

export const fullName = ({ schema, name }: TableName): string => `${schema}.${name}`;

/** `catalog.schema` in its two parts. A schema's own name can hold dots, and a catalog's cannot. */
export function splitCatalog(schema: string): [schema: string] | [catalog: string, schema: string] {
  const dot = schema.indexOf('.');
  return dot === -1 ? [schema] : [schema.slice(0, dot), schema.slice(dot + 1)];
}

/** A database's name before the schema's is dropped, unless a query can reach several. */
export const tableOfPath = (parts: readonly string[], keepsCatalog: boolean): TableName => ({
  schema: parts.slice(keepsCatalog ? 0 : -2, -1).join('.'),
  name: parts.at(-1) ?? '',
});

export type TypeFamily =
  | 'integer'
  | 'decimal'
  | 'float'
  | 'text'
  | 'boolean'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'timestamptz'
  | 'uuid'
  | 'json'
  | 'enum'
  | 'binary'
  | 'other';

export interface ColumnType {
  readonly family: TypeFamily;
  /** As the engine writes it, such as `character varying(40)`. */
  readonly name: string;
  /** The most characters that a text column holds, or the number of items in an array of fixed size. */
  readonly length?: number;
  /** Digits of a decimal, fractional digits of a time or timestamp, or mantissa bits of a float. */
  readonly precision?: number;
  readonly scale?: number;
  /** The inclusive bounds of an integer, as decimal text. */
  readonly range?: { readonly min: string; readonly max: string };
  /** The labels of an enum. */
  readonly members?: readonly string[];
  /** The type of an array's items, if they have a codec. The array's own family is `other`. */
  readonly element?: ColumnType;
  readonly collation?: string;
  /**
   * Equality on this column is not byte for byte. It is not set for MySQL's padding with spaces, nor on the
   * views of SQLite and DuckDB, which do not show their columns' collations.
   */
  readonly comparesLoosely?: boolean;
}

export interface CatalogColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly nullable: boolean;
  /** An INSERT may leave it out: it has a default, a sequence or an identity. */
  readonly hasDefault: boolean;
  /** The database always computes it, so no write may set it. */
  readonly generated: boolean;
  /** The SQL of a computed column, which can expose the columns that it reads. */
  readonly expression?: string;
  /** Readable by name but left out of `*`. */
  readonly hidden?: boolean;
  readonly description?: string;
}

export interface ForeignKey {
  readonly columns: readonly string[];
  readonly references: TableName;
  readonly referencedColumns: readonly string[];
  /** Deleting the referenced row deletes or changes this table's rows. */
  readonly cascadesOnDelete: boolean;
  /** Changing the referenced columns changes this table's rows. */
  readonly cascadesOnUpdate?: boolean;
}

export interface CatalogTable extends TableName {
  /** A `view` is anything that can show another table's rows: materialized, foreign and virtual too. */
  readonly kind: 'table' | 'view';
  /** The engine calls it a table, as it does the views of the database behind it. */
  readonly mayBeView?: boolean;
  readonly columns: readonly CatalogColumn[];
  readonly primaryKey: readonly string[];
  /** Whole-table unique constraints and indexes on plain columns, the primary key apart. */
  readonly uniqueKeys: readonly (readonly string[])[];
  /** Those of its partitions and heirs too. A key to a partition or an heir is also a key to its table. */
  readonly foreignKeys: readonly ForeignKey[];
  /** What its rows also refer to: by way of tables that the catalog leaves out, or by an heir's own columns. */
  readonly indirectReferences?: readonly TableName[];
  /** It may refer to any table: the engine hides some of its keys, or those of a table that it refers to. */
  readonly hasUnknownReferences?: boolean;
  /** The tables that this one is directly a partition or an heir of. */
  readonly parents: readonly TableName[];
  /** A partition, not an heir: it has its parent's columns and no others. */
  readonly isPartition?: boolean;
  readonly transactional: boolean;
  /** A view's query, where the engine shows it, and the schemas that its unqualified tables are sought in. */
  readonly definition?: { readonly sql: string; readonly searchPath: readonly string[] };
  readonly description?: string;
}

/** It can show other tables' rows, and hold expressions that no query's text shows. */
export const couldBeView = (table: CatalogTable | undefined): boolean =>
  table?.kind === 'view' || table?.mayBeView === true;

type Keyed = Pick<CatalogTable, 'primaryKey' | 'uniqueKeys'>;

/** Its primary key, if it has one, and then its unique keys. */
export const keysOf = ({ primaryKey, uniqueKeys }: Keyed): (readonly string[])[] =>
  [primaryKey, ...uniqueKeys].filter((key) => key.length > 0);

/** No two rows have the same values in these columns, whose case is ignored. */
export function isUniqueOn(table: Keyed, columns: readonly string[]): boolean {
  const given = columns.map((column) => column.toLowerCase());
  return keysOf(table).some((key) => key.every((column) => given.includes(column.toLowerCase())));
}

/** What one database holds at one moment. A changed schema gives a new object. */
export interface Catalog {
  readonly dialect: Dialect;
  /** The first part of a three-part name, in engines that have one. */
  readonly database?: string;
  /** The schemas searched for an unqualified table, in order. */
  readonly searchPath: readonly string[];
  readonly tables: readonly CatalogTable[];
  /** Lower-cased names of functions and macros that users defined; one can shadow a built-in. */
  readonly userFunctions: readonly string[];
  /** Types besides the built-in ones whose casts run no user's code. Lower-cased, in each spelling that surely means them. */
  readonly safeTypes?: readonly string[];
  /** Likewise, the functions of the engine's own extensions that depend on nothing but their arguments. */
  readonly safeFunctions?: readonly string[];
  /** MySQL only: table names ignore case (`lower_case_table_names`). */
  readonly foldsTableNames?: boolean;
  readonly mariadb?: boolean;
}
