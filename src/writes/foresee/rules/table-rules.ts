// What the database itself holds one table's rows to. Only a rule that can be judged exactly is listed.
import type { WriteOperation } from '../../../contract/declared-write.js';
import { isComputedFrom } from '../../../policy/computed-columns.js';
import type { Catalog, CatalogTable, TableName } from '../../../sql/catalog.js';
import { sameTable } from '../../declarations/bound-write.js';
import type { Ask } from '../../target/schema/schema-queries.js';

export interface CheckRule {
  /** A `domain` is tested before any trigger runs. A `partition` is needed to hold the row. */
  readonly kind: 'check' | 'domain' | 'partition';
  /** SQL over the table's columns. The row passes unless it is false. */
  readonly condition: string;
  readonly columns: readonly string[];
  /** The condition as the schema's author would know it. */
  readonly shown: string;
}

export interface UniqueRule {
  /** SQL over the table's columns, each with the index's collation. */
  readonly terms: readonly string[];
  /** Of a partial index. */
  readonly where: string | null;
  readonly nullsAreEqual?: boolean;
  /** It is judged after each row, after each statement, or at the commit. */
  readonly judged: 'row' | 'statement' | 'commit';
}

export interface KeyRule {
  readonly child: TableName;
  readonly columns: readonly string[];
  readonly parent: TableName;
  readonly parentColumns: readonly string[];
  /** Set where only some of the child's partitions have the key. */
  readonly where: string | null;
  readonly isDeferred: boolean;
  /** A referring row makes the database refuse this, where otherwise it would cascade. */
  readonly holdsDelete: boolean;
  readonly holdsUpdate: boolean;
}

export interface TriggerRule {
  readonly on: WriteOperation;
  readonly isBefore: boolean;
  /** Null where the role may not see it. */
  readonly body: string | null;
}

export interface TableRules {
  readonly checks: readonly CheckRule[];
  readonly uniques: readonly UniqueRule[];
  /** Its own foreign keys, and those that refer to it. */
  readonly keys: readonly KeyRule[];
  readonly triggers: readonly TriggerRule[];
  readonly baseTypes: Readonly<Record<string, string>>;
  /** The tables that have row-level security. */
  readonly secured: readonly TableName[];
}

export const NO_RULES: TableRules = {
  checks: [],
  uniques: [],
  keys: [],
  triggers: [],
  baseTypes: {},
  secured: [],
};

export type ReadRules = (ask: Ask, table: CatalogTable, catalog: Catalog) => Promise<TableRules>;

export type ReadKeys = (ask: Ask, table: CatalogTable, catalog: Catalog) => Promise<KeyRule[]>;

const namedIn = new WeakMap<CatalogTable, Map<string, readonly string[]>>();

/** The columns whose names a rule's SQL holds. One too many only makes a verdict more careful. */
export function columnsIn(table: CatalogTable, ...sql: readonly (string | null)[]): readonly string[] {
  const expression = sql.join(' ');
  const known = namedIn.get(table) ?? new Map<string, readonly string[]>();
  const names =
    known.get(expression) ??
    table.columns
      .filter((column) => isComputedFrom({ ...column, expression }, column.name))
      .map(({ name }) => name);
  namedIn.set(table, known.set(expression, names));
  return names;
}

export const checkRule = (table: CatalogTable, condition: string): CheckRule => ({
  kind: 'check',
  condition,
  columns: columnsIn(table, condition),
  shown: condition.replace(/\s+/g, ' ').trim(),
});

/** The keys from and to the table that the reading role can see. */
export function catalogKeys(table: CatalogTable, { tables }: Catalog): KeyRule[] {
  return tables.flatMap((child) =>
    child.foreignKeys
      .filter(({ references }) => child === table || sameTable(references, table))
      .map((key) => ({
        child: { schema: child.schema, name: child.name },
        columns: key.columns,
        parent: key.references,
        parentColumns: key.referencedColumns,
        where: null,
        isDeferred: false,
        holdsDelete: !key.cascadesOnDelete,
        holdsUpdate: !key.cascadesOnUpdate,
      })),
  );
}
