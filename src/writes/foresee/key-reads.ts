// What the writing role must read to see that a foreign key will hold: the key's own columns at its other end.
import { withComputedColumns } from '../../policy/computed-columns.js';
import type { Catalog, CatalogTable, TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { sameTable } from '../declarations/bound-write.js';
import { orUnknown } from '../looking/looker.js';
import type { Sets } from '../target/cascade-graph.js';
import type { Ask } from '../target/schema/schema-queries.js';
import { mysqlKeys } from './rules/mysql.js';
import { postgresKeys } from './rules/postgres.js';
import { catalogKeys, type ReadKeys } from './rules/table-rules.js';

/** Null where no role is granted anything. */
const READ_KEYS: Readonly<Record<Dialect, ReadKeys | null>> = {
  postgres: postgresKeys,
  mysql: mysqlKeys,
  sqlite: null,
  duckdb: null,
  trino: null,
  bigquery: null,
  snowflake: null,
};

export interface KeyRead {
  readonly table: TableName;
  /** Null for all, where the columns that choose a partition count too. */
  readonly columns: readonly string[] | null;
}

export async function keyReads(
  ask: Ask,
  catalog: Catalog,
  table: CatalogTable,
  sets: Sets,
  isNew: boolean,
): Promise<KeyRead[]> {
  const read = READ_KEYS[catalog.dialect];
  const keys = (read && (await orUnknown(read(ask, table, catalog)))) ?? catalogKeys(table, catalog);
  const changing = withComputedColumns(sets ?? [], table.columns);
  const changes = (columns: readonly string[]): boolean =>
    columns.some((name) => changing.has(name.toLowerCase()));
  return keys.flatMap(({ child, columns, parent, parentColumns, where, holdsDelete, holdsUpdate }) => {
    const isHeld =
      sameTable(parent, table) && (sets ? !isNew && holdsUpdate && changes(parentColumns) : holdsDelete);
    return [
      ...(sameTable(child, table) && changes(columns) ? [{ table: parent, columns: parentColumns }] : []),
      ...(isHeld ? [{ table: child, columns: where === null ? columns : null }] : []),
    ];
  });
}
