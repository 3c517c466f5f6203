// The tables of the schemas that a contract names. A cluster can reach millions of others.

import { groupBy, uniqueBy } from '../../common/collections.js';
import {
  type Catalog,
  type CatalogColumn,
  type CatalogTable,
  type ColumnType,
  splitCatalog,
  type TypeFamily,
} from '../../sql/catalog.js';
import { printing } from '../../sql/dialects/trino/printing.js';
import { integerRange, type OwnQuery } from '../catalog-parts.js';
import type { TrinoAddress } from './address.js';

/** These connectors list a view as a view. The others pass on the views of a database as tables. */
const KNOWS_VIEWS = /^(hive|iceberg|delta[_-]lake|hudi|lakehouse|memory|blackhole|faker|tpch|tpcds)$/;

/** They show the cluster itself, with the text of everyone's queries. No contract can open them. */
const CLOSED_CONNECTORS = /^(system|jmx)$/;
const CLOSED_SCHEMAS = "('information_schema', 'system')";

interface ColumnRow {
  readonly table_schema: string;
  readonly table_name: string;
  readonly column_name: string;
  readonly data_type: string;
  readonly is_nullable: string;
  readonly comment: string | null;
}

interface TableRow {
  readonly table_schema: string;
  readonly table_name: string;
  readonly is_view: boolean;
  readonly comment: string | null;
}

const { quoteName, quoteString } = printing;

/** With no `named` schemas, it reads the URL's. */
export async function readCatalog(
  query: OwnQuery,
  { catalog: own, schema: ownSchema }: TrinoAddress,
  named: readonly string[] | undefined,
): Promise<Catalog> {
  const connectors = await query<{ catalog_name: string; connector_name: string }>(
    'SELECT catalog_name, connector_name FROM system.metadata.catalogs ORDER BY 1',
  );
  if (!connectors.some(({ catalog_name: name }) => name === own))
    throw new Error(
      `Trino shows this user no catalog ${own}. It has ${connectors.map((each) => each.catalog_name).join(', ')}`,
    );
  const places = (named ?? (ownSchema ? [ownSchema] : [])).map((written) => {
    const [first, second] = splitCatalog(written.toLowerCase());
    return second === undefined ? { catalog: own, schema: first } : { catalog: first, schema: second };
  });
  const wanted = groupBy(places, ({ catalog }) => catalog);
  if (!named && !ownSchema) wanted.set(own, []);
  const perCatalog = connectors.flatMap(({ catalog_name: catalog, connector_name: connector }) => {
    const schemas = wanted.get(catalog)?.map(({ schema }) => schema);
    if (!schemas || CLOSED_CONNECTORS.test(connector)) return [];
    return readTables(query, {
      catalog,
      schemas,
      isOwn: catalog === own,
      knowsViews: KNOWS_VIEWS.test(connector),
    });
  });
  const tables = (await Promise.all(perCatalog)).flat();
  const [only, another] = new Set(tables.map(({ schema }) => schema));
  const searchPath = ownSchema ? [ownSchema] : only !== undefined && another === undefined ? [only] : [];
  return { dialect: 'trino', database: own, searchPath, tables, userFunctions: [] };
}

interface Source {
  readonly catalog: string;
  /** Empty for all. */
  readonly schemas: readonly string[];
  readonly isOwn: boolean;
  readonly knowsViews: boolean;
}

async function readTables(query: OwnQuery, source: Source): Promise<CatalogTable[]> {
  const { catalog, schemas, isOwn, knowsViews } = source;
  const within = (column: string): string =>
    `${column} NOT IN ${CLOSED_SCHEMAS}${schemas.length > 0 ? ` AND ${column} IN (${schemas.map(quoteString)})` : ''}`;
  const listed = (view: string): string =>
    `${quoteName(catalog)}.information_schema.${view} WHERE ${within('table_schema')}`;
  const described = (view: string): string =>
    `system.metadata.${view} WHERE catalog_name = ${quoteString(catalog)} AND ${within('schema_name')}`;
  const [columns, facts] = await Promise.all([
    query<ColumnRow>(`SELECT table_schema, table_name, column_name, data_type, is_nullable, comment
      FROM ${listed('columns')} ORDER BY table_schema, table_name, ordinal_position`),
    query<TableRow>(`SELECT table_schema, table_name, table_type <> 'BASE TABLE' AS is_view, NULL AS comment FROM ${listed('tables')}
      UNION ALL SELECT schema_name, name, true, NULL FROM ${described('materialized_views')}
      UNION ALL SELECT schema_name, table_name, false, comment FROM ${described('table_comments')}`),
  ]);
  const keyOf = (row: ColumnRow | TableRow): string => JSON.stringify([row.table_schema, row.table_name]);
  const factsOf = groupBy(facts, keyOf);
  return [...groupBy(columns, keyOf)].map(([key, own]) => {
    const [schema, name] = JSON.parse(key) as [string, string];
    const known = factsOf.get(key) ?? [];
    const description = known.find(({ comment }) => comment)?.comment;
    return {
      schema: isOwn && !schema.includes('.') ? schema : `${catalog}.${schema}`,
      name,
      // A view's text is left out: Trino does not say in which catalog its names are to be sought.
      kind: known.length === 0 || known.some(({ is_view }) => is_view) ? 'view' : 'table',
      ...(!knowsViews && { mayBeView: true }),
      // Trino 434 can list every column twice.
      columns: uniqueBy(own, (row) => row.column_name).map(columnOf),
      primaryKey: [],
      uniqueKeys: [],
      foreignKeys: [],
      parents: [],
      transactional: false,
      ...(description && { description }),
    };
  });
}

const columnOf = (row: ColumnRow): CatalogColumn => ({
  name: row.column_name,
  type: typeOf(row.data_type),
  nullable: row.is_nullable === 'YES',
  hasDefault: false,
  generated: false,
  ...(row.comment && { description: row.comment }),
});

const INTEGER_BITS = new Map(Object.entries({ tinyint: 8, smallint: 16, integer: 32, bigint: 64 }));

const FAMILIES = new Map<string, TypeFamily>([
  ['real', 'float'],
  ['double', 'float'],
  ['boolean', 'boolean'],
  ['date', 'date'],
  ['time', 'time'],
  ['timestamp', 'timestamp'],
  ['timestamp with time zone', 'timestamptz'],
  ['uuid', 'uuid'],
  ['json', 'json'],
  ['varbinary', 'binary'],
]);

function typeOf(name: string): ColumnType {
  const [sizes = '', first, second] = /\((\d+)(?:, ?(\d+))?\)/.exec(name) ?? [];
  const base = name.replace(sizes, '');
  const bits = INTEGER_BITS.get(base);
  if (bits) return { family: 'integer', name, range: integerRange(bits) };
  if (base === 'decimal') return { family: 'decimal', name, precision: Number(first), scale: Number(second) };
  if (base === 'varchar' || base === 'char')
    return {
      family: 'text',
      name,
      ...(first && { length: Number(first) }),
      ...(base === 'char' && { comparesLoosely: true }),
    };
  return { family: FAMILIES.get(base) ?? 'other', name };
}
