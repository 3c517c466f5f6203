import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { groupBy } from '../../common/collections.js';
import type {
  Catalog,
  CatalogColumn,
  CatalogTable,
  ColumnType,
  ForeignKey,
  TypeFamily,
} from '../../sql/catalog.js';
import { integerRange } from '../catalog-parts.js';
import { type ColumnDefinition, columnDefinitions } from '../column-definitions.js';
import { viewQuery } from '../view-query.js';

interface TableRow {
  name: string;
  type: 'table' | 'view' | 'virtual' | 'shadow';
}

interface ColumnRow {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
  /** 1 for a virtual table's hidden column; 2 and 3 for generated ones. */
  hidden: number;
}

interface ReferenceRow {
  id: number;
  table: string;
  from: string;
  to: string | null;
  on_update: string;
  on_delete: string;
}

const folded = (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
const cascades = (action: string): boolean => action !== 'NO ACTION' && action !== 'RESTRICT';

export function readCatalog(database: DatabaseSyncInstance): Catalog {
  const columnsOf = database.prepare('SELECT * FROM pragma_table_xinfo(?)');
  const referencesOf = database.prepare('SELECT * FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq');
  const indexesOf = database.prepare(
    `SELECT list.name AS "index", list.origin, info.name FROM pragma_index_list(?) list, pragma_index_info(list.name) info
     WHERE list."unique" AND NOT list.partial ORDER BY list.seq DESC, info.seqno`,
  );
  const storedSql = new Map<string, string>(
    database
      .prepare(`SELECT name, sql FROM sqlite_schema WHERE type IN ('table', 'view')`)
      .all()
      .map(({ name, sql }) => [name, sql]),
  );
  const listed: TableRow[] = database
    .prepare(
      `SELECT * FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name`,
    )
    .all();

  const tables = new Map<string, Omit<CatalogTable, 'foreignKeys'>>();
  for (const { name, type } of listed) {
    let rows: ColumnRow[];
    try {
      rows = columnsOf.all(name);
    } catch (error) {
      // A view of a dropped table, or a virtual table whose module we lack, cannot be read at all.
      if (type === 'table') throw error;
      continue;
    }
    const indexed: { index: string; origin: string; name: string | null }[] = indexesOf.all(name);
    const primaryKey = rows.filter((row) => row.pk > 0).sort((a, b) => a.pk - b.pk);
    // A primary key with no index of its own is the rowid.
    const rowid =
      type === 'table' && !indexed.some(({ origin }) => origin === 'pk') ? primaryKey[0] : undefined;
    const definitions = type === 'table' ? columnDefinitions(storedSql.get(name) ?? '', 'sqlite') : [];
    const indexes = groupBy(
      indexed.filter(({ origin }) => origin !== 'pk'),
      ({ index }) => index,
    );
    tables.set(folded(name), {
      schema: 'main',
      name,
      kind: type === 'table' ? 'table' : 'view',
      columns: rows.map((row, position) => toColumn(row, definitions[position] ?? {}, row === rowid)),
      primaryKey: primaryKey.map((row) => row.name),
      uniqueKeys: [...indexes.values()]
        .map((terms) => terms.map((term) => term.name))
        .filter((key): key is string[] => !key.includes(null)),
      parents: [],
      transactional: true,
      ...(type === 'view' && {
        definition: { sql: viewQuery(storedSql.get(name) ?? '', 'sqlite'), searchPath: ['main'] },
      }),
    });
  }

  // A reference is stored as its author spelt it, and may leave the target's primary key unsaid.
  const foreignKey = (rows: ReferenceRow[]): ForeignKey[] => {
    const target = tables.get(folded(rows[0]?.table ?? ''));
    if (!target) return [];
    const spelt = (name: string): string =>
      target.columns.find((column) => folded(column.name) === folded(name))?.name ?? name;
    return [
      {
        columns: rows.map((row) => row.from),
        references: { schema: 'main', name: target.name },
        referencedColumns: rows.map((row, position) =>
          spelt(row.to ?? target.primaryKey[position] ?? 'rowid'),
        ),
        cascadesOnDelete: rows.some((row) => cascades(row.on_delete)),
        cascadesOnUpdate: rows.some((row) => cascades(row.on_update)),
      },
    ];
  };
  return {
    dialect: 'sqlite',
    searchPath: ['main'],
    tables: [...tables.values()].map((table) => ({
      ...table,
      foreignKeys: [
        ...groupBy<ReferenceRow>(referencesOf.all(table.name), (row) => String(row.id)).values(),
      ].flatMap(foreignKey),
    })),
    userFunctions: [],
  };
}

function toColumn(
  row: ColumnRow,
  { collation, expression }: ColumnDefinition,
  isRowid: boolean,
): CatalogColumn {
  return {
    name: row.name,
    type: {
      ...columnType(row.type),
      ...(collation && collation !== 'binary' && { collation, comparesLoosely: true }),
    },
    nullable: !row.notnull && !isRowid,
    hasDefault: row.dflt_value !== null || isRowid,
    generated: row.hidden > 1,
    ...(expression && { expression }),
    ...(row.hidden === 1 && { hidden: true }),
  };
}

// SQLite's own rules for affinity come first, in its order. It enforces nothing more, but a declared type
// says what the schema's author means to store.
const FAMILIES: readonly (readonly [RegExp, TypeFamily])[] = [
  [/int/i, 'integer'],
  [/char|clob|text/i, 'text'],
  [/blob/i, 'binary'],
  [/real|floa|doub/i, 'float'],
  [/^(?:dec|num|money)/i, 'decimal'],
  [/^bool/i, 'boolean'],
  [/^timestamp(?:tz| with time zone)/i, 'timestamptz'],
  [/^(?:datetime|timestamp)/i, 'timestamp'],
  [/^date$/i, 'date'],
  [/^time$/i, 'time'],
  [/^json$/i, 'json'],
];

function columnType(name: string): ColumnType {
  const family = FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? 'other';
  const [size, scale = 0] = name.match(/(?<=[(,]\s*)\d+/g)?.map(Number) ?? [];
  if (family === 'integer') return { family, name, range: integerRange(64) };
  if (family === 'float') return { family, name, precision: 53 };
  if (family === 'text' && size) return { family, name, length: size };
  if (family === 'decimal' && size) return { family, name, precision: size, scale };
  return { family, name };
}
