import { groupBy } from '../../common/collections.js';
import type { Catalog, CatalogColumn, CatalogTable, ColumnType, TypeFamily } from '../../sql/catalog.js';
import { enumMembers, integerRange, type OwnQuery } from '../catalog-parts.js';
import { columnDefinitions, roughTokens } from '../column-definitions.js';
import { viewQuery } from '../view-query.js';

interface TableRow {
  id: string;
  schema: string;
  name: string;
  kind: CatalogTable['kind'];
  comment: string | null;
  sql: string;
}

interface ColumnRow {
  id: string;
  name: string;
  type: string;
  nullable: boolean;
  hasDefault: boolean;
  expression: string | null;
  comment: string | null;
}

interface KeyRow {
  id: string;
  kind: 'PRIMARY KEY' | 'UNIQUE' | 'FOREIGN KEY';
  columns: string[];
  target: string;
  targetColumns: string[];
}

const OURS = 'database_name = current_database()';

export async function readCatalog(query: OwnQuery): Promise<Catalog> {
  const byTable = async <Row extends { id: string }>(sql: string): Promise<Map<string, Row[]>> =>
    groupBy(await query<Row>(sql), (row) => row.id);

  const [settings] = await query<{ database: string; collation: string; functions: string[] | null }>(
    `SELECT current_database() AS database, current_setting('default_collation') AS collation,
       (SELECT system.main.list(DISTINCT system.main.lower(function_name)) FROM system.main.duckdb_functions() WHERE NOT internal) AS functions`,
  );
  const tables = await query<TableRow>(
    `SELECT table_oid::text AS id, schema_name AS schema, table_name AS name, 'table' AS kind, comment, sql
     FROM system.main.duckdb_tables() WHERE ${OURS}
     UNION ALL SELECT view_oid::text, schema_name, view_name, 'view', comment, sql
     FROM system.main.duckdb_views() WHERE ${OURS} AND NOT internal ORDER BY 2, 3`,
  );
  const columns = await byTable<ColumnRow>(
    `SELECT table_oid::text AS id, column_name AS name, data_type AS type, is_nullable AS nullable,
       column_default IS NOT NULL AS hasDefault, generation_expression AS expression, comment
     FROM system.main.duckdb_columns() WHERE ${OURS} AND NOT internal ORDER BY column_index`,
  );
  const keys = await byTable<KeyRow>(
    `SELECT table_oid::text AS id, constraint_type AS kind, constraint_column_names AS columns,
       referenced_table AS target, referenced_column_names AS targetColumns
     FROM system.main.duckdb_constraints() WHERE ${OURS} ORDER BY constraint_index`,
  );
  const indexes = await byTable<{ id: string; sql: string }>(
    `SELECT table_oid::text AS id, sql FROM system.main.duckdb_indexes() WHERE ${OURS} AND is_unique`,
  );
  // A user's type is an enum, or another name for a built-in one.
  const types = await query<{ schema: string; name: string }>(
    `SELECT schema_name AS schema, type_name AS name FROM system.main.duckdb_types() WHERE ${OURS} AND NOT internal`,
  );

  // A key is stored as its author spelt it, which may be in another case.
  const spelling = (id: string | undefined, name: string): string | undefined =>
    columns.get(id ?? '')?.find((column) => column.name.toLowerCase() === name.toLowerCase())?.name;
  const byName = new Map(tables.map((table) => [`${table.schema}\0${table.name.toLowerCase()}`, table]));

  const toTable = ({ id, schema, name, kind, comment, sql }: TableRow): CatalogTable => {
    const definitions = kind === 'table' ? columnDefinitions(sql, 'duckdb') : [];
    const keysOf = (wanted: KeyRow['kind']): KeyRow[] =>
      keys.get(id)?.filter((key) => key.kind === wanted) ?? [];
    const own = (key: KeyRow): string[] => key.columns.map((column) => spelling(id, column) ?? column);
    const indexed = (indexes.get(id) ?? []).map((index) =>
      indexTerms(index.sql).map((term) => spelling(id, term)),
    );
    return {
      schema,
      name,
      kind,
      columns: (columns.get(id) ?? []).map((row, position) =>
        toColumn(row, definitions[position]?.collation ?? settings?.collation),
      ),
      primaryKey: keysOf('PRIMARY KEY').flatMap(own),
      uniqueKeys: [
        ...keysOf('UNIQUE').map(own),
        ...indexed.filter((key): key is string[] => !key.includes(undefined)),
      ],
      foreignKeys: keysOf('FOREIGN KEY').map((key) => {
        const target = byName.get(`${schema}\0${key.target.toLowerCase()}`);
        return {
          columns: own(key),
          references: { schema, name: target?.name ?? key.target },
          referencedColumns: key.targetColumns.map((column) => spelling(target?.id, column) ?? column),
          cascadesOnDelete: false,
        };
      }),
      parents: [],
      transactional: true,
      ...(kind === 'view' &&
        sql && { definition: { sql: viewQuery(sql, 'duckdb'), searchPath: [...new Set([schema, 'main'])] } }),
      ...(comment && { description: comment }),
    };
  };
  return {
    dialect: 'duckdb',
    database: settings?.database,
    searchPath: ['main'],
    tables: tables.map(toTable),
    userFunctions: settings?.functions ?? [],
    safeTypes: types.flatMap(({ schema, name }) =>
      [name, `${schema}.${name}`].map((each) => each.toLowerCase()),
    ),
  };
}

/** The names in a CREATE INDEX's brackets. An expression leaves marks among them, which match no column. */
function indexTerms(sql: string): string[] {
  const tokens = roughTokens(sql, 'duckdb').map(([text]) => text);
  return tokens
    .slice(tokens.indexOf('(') + 1, tokens.lastIndexOf(')'))
    .filter((text) => text !== ',')
    .map((text) => text.replace(/^"(.*)"$/s, '$1').replaceAll('""', '"'));
}

function toColumn(row: ColumnRow, collation: string | undefined): CatalogColumn {
  const type = columnType(row.type);
  return {
    name: row.name,
    type:
      type.family === 'text' && collation
        ? { ...type, collation, comparesLoosely: !/^(?:binary|c|posix)$/i.test(collation) }
        : type,
    nullable: row.nullable,
    hasDefault: row.hasDefault,
    generated: row.expression !== null,
    ...(row.expression && { expression: row.expression }),
    ...(row.comment && { description: row.comment }),
  };
}

const INTEGER_BITS = new Map(
  Object.entries({ TINYINT: 8, SMALLINT: 16, INTEGER: 32, BIGINT: 64, HUGEINT: 128 }),
);

const PLAIN_TYPES = new Map(
  Object.entries<readonly [TypeFamily, number?]>({
    VARCHAR: ['text'],
    BOOLEAN: ['boolean'],
    BIGNUM: ['integer'],
    FLOAT: ['float', 24],
    DOUBLE: ['float', 53],
    DATE: ['date'],
    TIME: ['time', 6],
    TIME_NS: ['time', 9],
    TIMESTAMP: ['timestamp', 6],
    TIMESTAMP_S: ['timestamp', 0],
    TIMESTAMP_MS: ['timestamp', 3],
    TIMESTAMP_NS: ['timestamp', 9],
    'TIMESTAMP WITH TIME ZONE': ['timestamptz', 6],
    UUID: ['uuid'],
    JSON: ['json'],
    BLOB: ['binary'],
  }),
);

function columnType(name: string): ColumnType {
  const [, item, size] = /^(.+)\[(\d*)\]$/s.exec(name) ?? [];
  if (item) {
    const element = columnType(item);
    // No literal keeps the spelling of a list's documents.
    const hasCodec = element.element || (element.family !== 'other' && element.family !== 'json');
    return { family: 'other', name, ...(hasCodec && { element }), ...(size && { length: Number(size) }) };
  }
  const bits = INTEGER_BITS.get(name.replace(/^U/, ''));
  if (bits) return { family: 'integer', name, range: integerRange(bits, !name.startsWith('U')) };
  const decimal = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(name);
  if (decimal) return { family: 'decimal', name, precision: Number(decimal[1]), scale: Number(decimal[2]) };
  if (/^ENUM\(.*\)$/s.test(name)) return { family: 'enum', name, members: enumMembers(name) };
  const [family, precision] = PLAIN_TYPES.get(name) ?? ['other'];
  return { family, name, ...(precision !== undefined && { precision }) };
}
