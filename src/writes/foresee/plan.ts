// A change set as the checks see it, and each table as the set would leave it after each step.
import type { Json } from '../../common/json.js';
import type { WriteOperation } from '../../contract/declared-write.js';
import type { CatalogTable, TableName } from '../../sql/catalog.js';
import { sameTable } from '../declarations/bound-write.js';
import type { Setting, WouldBeRow } from '../looking/would-be.js';
import type { Cascades } from '../side-effects.js';
import type { Cell } from '../values/column-spec.js';

export interface PlannedValue extends Setting {
  /** The field, as the contract spells it. */
  readonly field: string;
  /** The proposer gave it whole. A relative value also tells of what the row holds. */
  readonly isGiven: boolean;
  /** Of a value that is not known yet: all that share this are equal, and not NULL. */
  readonly sameAs?: string;
  /** Of a value that is not known yet: one that is close to it. */
  readonly about?: Json;
}

export interface PlannedRow {
  readonly number: number;
  /** As stored. Empty for a new row. */
  readonly key: readonly Cell[];
  /** By stored column. */
  readonly set: ReadonlyMap<string, PlannedValue>;
}

export interface PlannedStep {
  readonly name: string | null;
  readonly operation: WriteOperation;
  /** Null for a call, whose effects are unknown. */
  readonly table: CatalogTable | null;
  readonly rows: readonly PlannedRow[];
  readonly cascades: Cascades;
  /** Some of its rows were refused already, and are not among `rows`. */
  readonly isPartial: boolean;
}

/** The step, by its place, and the row's number in it. */
export interface Author {
  readonly step: number;
  readonly row: number;
}

export interface ChangedRow extends WouldBeRow {
  readonly id: string;
  readonly set: ReadonlyMap<string, PlannedValue & Author>;
  readonly deletedBy: Author | null;
}

export const asStored = ({ id, key }: Pick<ChangedRow, 'id' | 'key'>): ChangedRow => ({
  id,
  key,
  set: new Map(),
  deletedBy: null,
});

/** The rows of a table that the steps up to and including `last` create, change or delete, by id. */
export function changedRows(
  steps: readonly PlannedStep[],
  last: number,
  table: TableName,
): Map<string, ChangedRow> {
  const changed = new Map<string, ChangedRow>();
  for (const [step, { table: own, operation, rows }] of steps.slice(0, last + 1).entries()) {
    if (!own || !sameTable(own, table)) continue;
    for (const { number: row, key: given, set } of rows) {
      const key = given.toSorted((left, right) => (left.column.stored < right.column.stored ? -1 : 1));
      const id = key.length > 0 ? JSON.stringify(key.map(({ value }) => value)) : `${step} ${row}`;
      const settings = new Map(changed.get(id)?.set);
      for (const [column, value] of set) settings.set(column, { ...value, step, row });
      changed.set(id, { id, key, set: settings, deletedBy: operation === 'delete' ? { step, row } : null });
    }
  }
  return changed;
}

/** Steps that find rows of one table by different keys cannot be told to mean the same row. */
export function hasOneKey(steps: readonly PlannedStep[], table: TableName): boolean {
  const keys = steps
    .filter((step) => step.table && sameTable(step.table, table))
    .flatMap(({ rows: [row] }) =>
      row?.key.length ? [String(row.key.map(({ column }) => column.stored).sort())] : [],
    );
  return new Set(keys).size <= 1;
}
