// What a write sets off is asked of the database itself, since the catalog shows only what the reading role may see.
import type { Json } from '../../../common/json.js';
import type { WriteOperation } from '../../../contract/declared-write.js';
import type { Catalog, TableName } from '../../../sql/catalog.js';

export type Ask = (sql: string) => Promise<readonly (readonly Json[])[]>;

/** What a foreign key does to the rows that hold it. */
export type Effect = 'deletes' | 'changes';

/** A foreign key, seen from the table that it refers to. */
export interface ReferringKey {
  readonly child: TableName;
  readonly columns: readonly string[];
  readonly referencedColumns: readonly string[];
  readonly onDelete: Effect | null;
  readonly changesOnUpdate: boolean;
  /** Setting one of these can move the row to another partition, which this key takes for a delete. */
  readonly movingColumns: readonly string[];
  /** The role that asked can find every row that holds it. */
  readonly isReadable: boolean;
}

/** A trigger, or one of PostgreSQL's rules. */
export interface Trigger {
  readonly name: string;
  readonly on: WriteOperation;
}

/** The privilege without which an engine keeps other tables' keys from a role. */
export interface KeyPrivilege {
  readonly grant: string;
  isHeld(ask: Ask): Promise<boolean>;
  /** The only columns that a key could refer to. Null if that is hidden too. */
  referable(ask: Ask, table: TableName): Promise<string[] | null>;
}

export interface SchemaQueries {
  readonly privilege: KeyPrivilege | null;
  keysTo(ask: Ask, table: TableName, catalog: Catalog): Promise<ReferringKey[]>;
  triggersOn(ask: Ask, table: TableName): Promise<Trigger[]>;
  /** It keeps a table's triggers from a role that may only write to it. */
  hidesTriggers?(catalog: Catalog): boolean;
}

const OPERATIONS: Readonly<Record<string, WriteOperation>> = {
  INSERT: 'create',
  UPDATE: 'update',
  DELETE: 'delete',
};

/** From rows of a name and an SQL verb. */
export const triggersOf = (rows: readonly (readonly Json[])[]): Trigger[] =>
  rows.flatMap(([name, verb]) => {
    const on = OPERATIONS[String(verb).toUpperCase()];
    return on ? [{ name: String(name), on }] : [];
  });

/**
 * Joins rows that each hold one pair of a key's columns: its id, its table's schema and name, the two columns,
 * its effect on a delete, and 1 or 0 for `changesOnUpdate` and `isReadable`.
 */
export function keysOf(
  rows: readonly (readonly Json[])[],
  movingColumns: (row: readonly Json[]) => readonly string[] = () => [],
): ReferringKey[] {
  const keys = new Map<string, ReferringKey>();
  for (const row of rows) {
    const [id, schema, name, column, referenced, onDelete, changesOnUpdate, isReadable] = row;
    const identity = JSON.stringify([id, schema, name]);
    const earlier = keys.get(identity);
    keys.set(identity, {
      child: { schema: String(schema), name: String(name) },
      columns: [...(earlier?.columns ?? []), String(column)],
      referencedColumns: [...(earlier?.referencedColumns ?? []), String(referenced)],
      onDelete: onDelete === 'deletes' || onDelete === 'changes' ? onDelete : null,
      changesOnUpdate: Number(changesOnUpdate) === 1,
      movingColumns: movingColumns(row),
      isReadable: Number(isReadable) === 1 && earlier?.isReadable !== false,
    });
  }
  return [...keys.values()];
}
