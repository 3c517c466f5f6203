import { groupBy } from '../../common/collections.js';
import type {
  Catalog,
  CatalogColumn,
  CatalogTable,
  ColumnType,
  ForeignKey,
  TableName,
  TypeFamily,
} from '../../sql/catalog.js';
import { enumMembers, integerRange, type OwnQuery } from '../catalog-parts.js';
import { documentColumns } from './document-columns.js';

interface Row {
  db: string;
  tab: string;
}

export interface ColumnRow extends Row {
  name: string;
  base: string;
  type: string;
  nullable: string;
  fallback: string | null;
  extra: string | null;
  expression: string | null;
  length: number | null;
  digits: number | null;
  scale: number | null;
  fraction: number | null;
  collation: string | null;
  comment: string;
}

interface ReferenceRow extends Row {
  label: string;
  name: string;
  targetDb: string;
  target: string;
  targetColumn: string;
}

const from = (view: string, schemaColumn = 'table_schema'): string =>
  `information_schema.${view} WHERE ${schemaColumn} NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')`;

const OWNER = 'table_schema AS db, table_name AS tab';

// The views are joined here, since MariaDB's have no indexes and would take quadratic time.
const QUERIES = {
  tables: `SELECT ${OWNER}, table_type AS kind, engine AS engine, table_comment AS comment FROM ${from('tables')}`,
  columns: `SELECT ${OWNER}, column_name AS name, data_type AS base, column_type AS type, is_nullable AS nullable,
      column_default AS fallback, extra AS extra, generation_expression AS expression,
      character_maximum_length AS length, numeric_precision AS digits, numeric_scale AS scale,
      datetime_precision AS fraction, collation_name AS \`collation\`, column_comment AS comment
    FROM ${from('columns')} ORDER BY ordinal_position`,
  keys: `SELECT ${OWNER}, index_name AS label, column_name AS name FROM ${from('statistics')} AND non_unique = 0
    ORDER BY seq_in_index`,
  references: `SELECT ${OWNER}, constraint_name AS label, column_name AS name, referenced_table_schema AS targetDb,
      referenced_table_name AS target, referenced_column_name AS targetColumn
    FROM ${from('key_column_usage')} AND referenced_table_name IS NOT NULL ORDER BY ordinal_position`,
  rules: `SELECT constraint_schema AS db, table_name AS tab, constraint_name AS label, delete_rule AS onDelete,
      update_rule AS onUpdate FROM ${from('referential_constraints', 'constraint_schema')}`,
  // The text is empty for a user who lacks SHOW VIEW.
  views: `SELECT ${OWNER}, view_definition AS definition FROM ${from('views')}`,
  functions: `SELECT lower(routine_name) AS name FROM ${from('routines', 'routine_schema')} AND routine_type = 'FUNCTION'`,
};

const checksum = (fields: string, source: string): string =>
  `(SELECT concat(count(*), ':', coalesce(sum(crc32(concat_ws('|', ${fields}))), 0)) FROM ${source})`;

export const SCHEMA_CHECKSUM = `SELECT ${[
  checksum('table_schema, table_name, table_type, engine, table_comment', from('tables')),
  checksum(
    'table_schema, table_name, column_name, ordinal_position, column_type, is_nullable, column_default, extra, generation_expression, collation_name, column_comment',
    from('columns'),
  ),
  checksum(
    'table_schema, table_name, constraint_name, column_name, ordinal_position, referenced_table_schema, referenced_table_name, referenced_column_name',
    from('key_column_usage'),
  ),
  checksum(
    'table_schema, table_name, index_name, seq_in_index, column_name',
    `${from('statistics')} AND non_unique = 0`,
  ),
  checksum('table_schema, table_name, view_definition', from('views')),
  checksum(
    'table_name, constraint_name, delete_rule, update_rule',
    from('referential_constraints', 'constraint_schema'),
  ),
  checksum('routine_schema, routine_name', from('routines', 'routine_schema')),
].join(', ')}`;

const keyOf = ({ db, tab }: Row): string => `${db}\0${tab}`;
const cascades = (rule: string | undefined): boolean => rule !== 'NO ACTION' && rule !== 'RESTRICT';
const byLabel = <R extends { label: string }>(rows: R[] = []): Map<string, R[]> =>
  groupBy(rows, (row) => row.label);

/** These show rows that are stored in other tables. */
const PROXY_ENGINES = /^(?:mrg_myisam|federated|connect|spider)/i;

export async function readCatalog(
  query: OwnQuery,
  mariadb: boolean,
  partlyGranted: readonly TableName[],
): Promise<Catalog> {
  const byTable = async <R extends Row>(sql: string): Promise<Map<string, R[]>> =>
    groupBy(await query<R>(sql), keyOf);

  const [session] = await query<{ db: string | null; folds: number }>(
    'SELECT database() AS db, @@lower_case_table_names AS folds',
  );
  const engines = await query<{ name: string }>(
    `SELECT engine AS name FROM information_schema.engines WHERE transactions = 'YES'`,
  );
  const tables = await query<Row & { kind: string; engine: string | null; comment: string | null }>(
    `${QUERIES.tables} ORDER BY 1, 2`,
  );
  const columns = await byTable<ColumnRow>(QUERIES.columns);
  const keys = await byTable<Row & { label: string; name: string | null }>(QUERIES.keys);
  const references = await byTable<ReferenceRow>(QUERIES.references);
  const rules = await byTable<Row & { label: string; onDelete: string; onUpdate: string }>(QUERIES.rules);
  const views = await byTable<Row & { definition: string | null }>(QUERIES.views);
  const functions = await query<{ name: string }>(QUERIES.functions);
  const documents = mariadb ? await documentColumns(query, [...columns.values()].flat()) : new Set();

  const folds = Number(session?.folds) !== 0;
  const identity = (db: string, tab: string): string =>
    folds ? keyOf({ db, tab }).toLowerCase() : keyOf({ db, tab });
  const seen = new Set(
    tables.filter((row) => columns.has(keyOf(row))).map(({ db, tab }) => identity(db, tab)),
  );
  const partlySeen = new Set(partlyGranted.map(({ schema, name }) => identity(schema, name)));
  const hasUnknownReferences = (row: Row): boolean =>
    partlySeen.has(identity(row.db, row.tab)) ||
    (references.get(keyOf(row)) ?? []).some(({ targetDb, target }) => !seen.has(identity(targetDb, target)));

  const foreignKey = ([label, rows]: [string, ReferenceRow[]], table: string): ForeignKey => {
    const rule = rules.get(table)?.find((each) => each.label === label);
    return {
      columns: rows.map((row) => row.name),
      references: { schema: rows[0]?.targetDb ?? '', name: rows[0]?.target ?? '' },
      referencedColumns: rows.map((row) => row.targetColumn),
      cascadesOnDelete: cascades(rule?.onDelete),
      cascadesOnUpdate: cascades(rule?.onUpdate),
    };
  };
  const toTable = (row: (typeof tables)[number]): CatalogTable => {
    const id = keyOf(row);
    const isView = row.kind === 'VIEW';
    const sql = views.get(id)?.[0]?.definition;
    const unique = [...byLabel(keys.get(id))].map(([label, terms]) => ({
      label,
      names: terms.map(({ name }) => name),
    }));
    const named = (primary: boolean): string[][] =>
      unique
        .filter(({ label }) => (label === 'PRIMARY') === primary)
        .map(({ names }) => names)
        .filter((names): names is string[] => !names.includes(null));
    return {
      schema: row.db,
      name: row.tab,
      kind: isView || PROXY_ENGINES.test(row.engine ?? '') ? 'view' : 'table',
      columns: (columns.get(id) ?? []).map((each) =>
        toColumn(documents.has(each) ? { ...each, base: 'json' } : each),
      ),
      primaryKey: named(true).flat(),
      uniqueKeys: named(false),
      foreignKeys: [...byLabel(references.get(id))].map((entry) => foreignKey(entry, id)),
      ...(!isView && hasUnknownReferences(row) && { hasUnknownReferences: true }),
      parents: [],
      transactional: engines.some(({ name }) => name === row.engine),
      ...(sql && { definition: { sql, searchPath: [row.db] } }),
      ...(row.comment && !isView && { description: row.comment }),
    };
  };
  return {
    dialect: 'mysql',
    searchPath: session?.db ? [session.db] : [],
    tables: tables.filter((row) => row.kind !== 'SEQUENCE' && columns.has(keyOf(row))).map(toTable),
    userFunctions: [...new Set(functions.map(({ name }) => name))],
    foldsTableNames: folds,
    mariadb,
  };
}

export function toColumn(row: ColumnRow): CatalogColumn {
  const { collation } = row;
  const extra = row.extra ?? '';
  const nullable = row.nullable === 'YES';
  return {
    name: row.name,
    type: {
      name: row.type,
      ...typeDetails(row),
      ...(collation && { collation, comparesLoosely: /_(?:ci|ai)(?:_|$)/.test(collation) }),
    },
    nullable,
    // MariaDB writes the lack of a default as the word NULL.
    hasDefault:
      (row.fallback !== null && !(nullable && row.fallback === 'NULL')) || /auto_increment/i.test(extra),
    generated: Boolean(row.expression),
    ...(row.expression && { expression: row.expression }),
    ...(/invisible/i.test(extra) && { hidden: true }),
    ...(row.comment && { description: row.comment }),
  };
}

const INTEGER_BITS = new Map(
  Object.entries({ tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 }),
);
const CLOCK_TYPES = new Map(
  Object.entries<TypeFamily>({ time: 'time', datetime: 'timestamp', timestamp: 'timestamptz' }),
);

function typeDetails({ base, type, length, digits, scale, fraction }: ColumnRow): Omit<ColumnType, 'name'> {
  const bits = INTEGER_BITS.get(base);
  if (bits) return { family: 'integer', range: integerRange(bits, !type.includes('unsigned')) };
  const clock = CLOCK_TYPES.get(base);
  if (clock) return { family: clock, precision: Number(fraction) };
  if (base === 'decimal') return { family: 'decimal', precision: Number(digits), scale: Number(scale) };
  if (base === 'float' || base === 'double')
    return {
      family: 'float',
      precision: base === 'float' ? 24 : 53,
      ...(scale !== null && { scale: Number(scale) }),
    };
  if (base === 'enum')
    return { family: 'enum', members: enumMembers(type).map((label) => label.replaceAll('\\\\', '\\')) };
  if (base === 'date' || base === 'json' || base === 'uuid') return { family: base };
  if (/char$|text$/.test(base)) return { family: 'text', length: Number(length) };
  return { family: /binary$|blob$/.test(base) ? 'binary' : 'other' };
}
