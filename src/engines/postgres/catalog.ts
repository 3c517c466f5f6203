import { groupBy } from '../../common/collections.js';
import type {
  Catalog,
  CatalogColumn,
  CatalogTable,
  ColumnType,
  TableName,
  TypeFamily,
} from '../../sql/catalog.js';
import { integerRange, type OwnQuery } from '../catalog-parts.js';
import { CATALOG_QUERIES } from './catalog-queries.js';
import { type DeclaredKey, type Relation, referencesFinder } from './references.js';
import { readSafeNames } from './safe-names.js';

interface Row {
  id: string;
}

interface TableRow extends Relation {
  kind: string;
  isPartition: boolean;
  comment: string | null;
}

export interface ColumnRow extends Row {
  name: string;
  type: string;
  modifier: number;
  typeName: string;
  notNull: boolean;
  hasDefault: boolean;
  generated: boolean;
  expression: string | null;
  collation: string | null;
  loose: boolean | null;
  comment: string | null;
}

export interface TypeRow extends Row {
  name: string;
  kind: 'b' | 'd' | 'e';
  builtin: boolean;
  base: string;
  modifier: number;
  notNull: boolean;
  hasDefault: boolean;
  element: string | null;
  members: string[];
}

export async function readCatalog(
  query: OwnQuery,
  definitionsOf: (ids: string[]) => Promise<Map<string, string>>,
  database: string,
  searchPath: string[],
): Promise<Catalog> {
  const byTable = async <R extends Row>(sql: string): Promise<Map<string, R[]>> =>
    groupBy(await query<R>(sql), (row) => row.id);

  const tables = new Map((await query<TableRow>(CATALOG_QUERIES.tables)).map((row) => [row.id, row]));
  const types = new Map((await query<TypeRow>(CATALOG_QUERIES.types)).map((row) => [row.id, row]));
  const columns = await byTable<ColumnRow>(CATALOG_QUERIES.columns);
  const uniqueKeys = await byTable<Row & { primary: boolean; columns: string[] }>(CATALOG_QUERIES.uniqueKeys);
  const referencesOf = referencesFinder(
    tables,
    await query<DeclaredKey>(CATALOG_QUERIES.foreignKeys),
    (id, names) => names.every((name) => columns.get(id)?.some((column) => column.name === name)),
  );
  const functions = await query<TableName & { overloads: boolean; extension: boolean }>(
    CATALOG_QUERIES.functions,
  );
  const visible = [...tables.values()].filter((table) => table.visible);
  const definitions = await definitionsOf(
    visible.filter(({ kind }) => kind === 'v' || kind === 'm').map(({ id }) => id),
  );

  const definitionOf = (id: string): Pick<CatalogTable, 'definition'> => {
    const sql = definitions.get(id);
    // It was printed with this search path, so every user's table in it has its schema.
    return sql ? { definition: { sql, searchPath: ['pg_catalog'] } } : {};
  };
  const nameOf = (id: string): TableName[] => {
    const table = tables.get(id);
    return table ? [{ schema: table.schema, name: table.name }] : [];
  };
  // The line of descent must not break at a table that the catalog leaves out.
  const ancestors = (id: string): string[] => {
    const table = tables.get(id);
    return table && !table.visible ? [id, ...table.parents.flatMap(ancestors)] : [id];
  };
  const toTable = ({ id, schema, name, kind, comment, parents, isPartition }: TableRow): CatalogTable => ({
    schema,
    name,
    kind: kind === 'r' || kind === 'p' ? 'table' : 'view',
    columns: (columns.get(id) ?? []).map((row) => toColumn(row, types)),
    primaryKey: uniqueKeys.get(id)?.find((key) => key.primary)?.columns ?? [],
    uniqueKeys: (uniqueKeys.get(id) ?? []).filter((key) => !key.primary).map((key) => key.columns),
    ...referencesOf(id),
    parents: parents.flatMap(ancestors).flatMap(nameOf),
    ...(isPartition && { isPartition }),
    transactional: kind !== 'f',
    ...definitionOf(id),
    ...(comment && { description: comment }),
  });
  const reachable = ['pg_catalog', ...searchPath];
  const defined = functions.filter(
    (each) => !each.overloads || (!each.extension && reachable.includes(each.schema)),
  );
  return {
    dialect: 'postgres',
    database,
    searchPath,
    tables: visible.map(toTable),
    userFunctions: [...new Set(defined.map(({ name }) => name))],
    ...(await readSafeNames(query, searchPath)),
  };
}

type Declared = Pick<ColumnRow, 'type' | 'modifier' | 'notNull' | 'hasDefault'>;

/** The type under any domains, with what they add to it. */
function underlying(
  declared: Declared,
  types: ReadonlyMap<string, TypeRow>,
): Omit<Declared, 'type'> & { type: TypeRow | undefined } {
  let { modifier, notNull, hasDefault } = declared;
  let type = types.get(declared.type);
  for (; type?.kind === 'd'; type = types.get(type.base)) {
    if (modifier < 0) modifier = type.modifier;
    notNull ||= type.notNull;
    hasDefault ||= type.hasDefault;
  }
  return { type, modifier, notNull, hasDefault };
}

function elementOf(id: string, modifier: number, types: ReadonlyMap<string, TypeRow>): ColumnType | null {
  const item = underlying({ type: id, modifier, notNull: false, hasDefault: false }, types);
  const details = typeDetails(item.type, item.modifier);
  return item.type && details.family !== 'other' ? { name: item.type.name, ...details } : null;
}

export function toColumn(row: ColumnRow, types: ReadonlyMap<string, TypeRow>): CatalogColumn {
  const { type, modifier, notNull, hasDefault } = underlying(row, types);
  // `int2vector` and `oidvector` are arrays too, with a literal of their own.
  const element = type?.element && type.name.startsWith('_') && elementOf(type.element, modifier, types);
  return {
    name: row.name,
    type: {
      name: row.typeName,
      ...typeDetails(type, modifier),
      ...(element && { element }),
      ...(row.collation && { collation: row.collation }),
      ...(row.loose && { comparesLoosely: true }),
    },
    nullable: !notNull,
    hasDefault,
    generated: row.generated,
    ...(row.expression && { expression: row.expression }),
    ...(row.comment && { description: row.comment }),
  };
}

const PLAIN_TYPES = new Map<string, TypeFamily>([
  ['text', 'text'],
  ['bool', 'boolean'],
  ['date', 'date'],
  ['uuid', 'uuid'],
  ['json', 'json'],
  ['jsonb', 'json'],
  ['bytea', 'binary'],
]);

function typeDetails(type: TypeRow | undefined, modifier: number): Omit<ColumnType, 'name'> {
  if (type?.kind === 'e') return { family: 'enum', members: type.members };
  if (type?.name === 'citext') return { family: 'text', comparesLoosely: true };
  if (!type?.builtin) return { family: 'other' };
  // Lengths and precisions are stored with the size of a value's header added.
  const size = modifier - 4;
  switch (type.name) {
    case 'int2':
    case 'int4':
    case 'int8':
      return { family: 'integer', range: integerRange(8 * Number(type.name.at(-1))) };
    case 'float4':
    case 'float8':
      return { family: 'float', precision: type.name === 'float4' ? 24 : 53 };
    case 'numeric':
      // The scale is eleven bits, with a sign.
      return { family: 'decimal', ...(size >= 0 && { precision: size >> 16, scale: (size << 21) >> 21 }) };
    case 'varchar':
      return { family: 'text', ...(size >= 0 && { length: size }) };
    case 'bpchar':
      return { family: 'text', ...(size >= 0 && { length: size }), comparesLoosely: true };
    case 'name':
      // Text that is compared with it is first cut to 63 bytes.
      return { family: 'text', comparesLoosely: true };
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return { family: type.name, precision: modifier < 0 ? 6 : modifier };
    default:
      return { family: PLAIN_TYPES.get(type.name) ?? 'other' };
  }
}
