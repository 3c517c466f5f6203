// Reading many rows to compare them costs several times what changing them does. So where nothing else about them
// needs a look, the UPDATE compares them itself. The shortcut only ever succeeds: whatever it cannot settle is rolled
// back, and `applySet` finds out why.
import type { DocketEntry } from '../../protocol/entry.js';
import type { TypeFamily } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { ruleOf, type WriteAttachment } from '../attachment.js';
import { APPLIED, type Outcome, WriteFailure } from '../outcome.js';
import { rowsValueOf } from '../rows/accepted.js';
import { columnsInAnnex, type StoredColumns } from '../rows/annex.js';
import { isFilledLater } from '../rows/row.js';
import { firstCascades } from '../target/cascade-graph.js';
import type { GivenColumns } from '../target/given.js';
import { referencesToCheck } from '../target/named-rows.js';
import { ROW_SOURCES } from '../target/row-sources.js';
import { actAs, type Target } from '../target/rows.js';
import { askIn } from '../target/schema/index.js';
import { lockRows, update } from '../target/statements.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { lockOrder } from './lock-order.js';
import { isAsFiled, type Plan, type PlannedStep } from './plan.js';
import { storesAsGiven } from './read-back.js';

/** Two of these that an engine finds equal are spelt alike too. */
const COMPARABLE: readonly TypeFamily[] = [
  'text',
  'enum',
  'integer',
  'boolean',
  'uuid',
  'date',
  'time',
  'timestamp',
  'timestamptz',
];

/** The rows go in one statement. */
const MOST_BYTES = 8_000_000;

const isComparable = ({ type }: ColumnSpec): boolean =>
  COMPARABLE.includes(type.family) || (type.family === 'decimal' && type.scale !== undefined);

/** It is one update, as a person approved it unamended, in which every row sets every field to a known value. */
export function mayTakeShortcut(entry: DocketEntry, { steps: [filed, another] }: WriteAttachment): boolean {
  const { many, operation, onlyIf, sources, fields } = filed;
  const { leftOut, corrections } = rowsValueOf(entry, filed) ?? {};
  const isPlain = (column: ColumnSpec): boolean =>
    isComparable(column) && !isFilledLater(filed, column.name) && !ruleOf(filed, column.name).relative;
  if (
    !many ||
    another ||
    operation !== 'update' ||
    onlyIf !== null ||
    sources.length > 0 ||
    leftOut ||
    corrections
  )
    return false;
  return (
    entry.attestation?.by.kind !== 'standing-order' &&
    fields.every(isPlain) &&
    many.columns.every(({ rows }) => rows === many.count)
  );
}

async function needsNoLook(target: Target, plan: Plan, planned: PlannedStep): Promise<boolean> {
  const { filed, step, policy } = planned;
  const change = {
    number: 0,
    table: step.table,
    key: [],
    cells: filed.fields.map((column) => ({ column, value: null })),
  };
  if (policy.rows || referencesToCheck(step, plan.access, change).length > 0) return false;
  if (!filed.fields.every((column) => isAsFiled(planned, column))) return false;
  const [cascades, isFaithful] = await Promise.all([
    firstCascades(
      askIn(target),
      plan.catalog,
      step.table,
      filed.fields.map(({ stored }) => stored),
    ),
    storesAsGiven(target, plan, planned),
    actAs(target, plan.attachment.principal),
  ]);
  return isFaithful && cascades?.length === 0;
}

/** `plan` needs no rows. Throws a `WriteFailure`, which is never the entry's own, unless it has changed them all. */
export async function takeShortcut(target: Target, plan: Plan, annex: string): Promise<Outcome> {
  const { dialect } = target;
  const planned = plan.steps[0] as PlannedStep;
  const { keyColumns, fields, many } = planned.filed;
  if (Buffer.byteLength(annex) > MOST_BYTES || !(await needsNoLook(target, plan, planned)))
    throw new WriteFailure('not-one-row');

  const { key, after, before } = columnsInAnnex(annex)[0] as StoredColumns;
  const order = writesSpec(dialect).rowLocks && lockOrder(key);
  const given = (columns: readonly ColumnSpec[], stored: StoredColumns['key']): GivenColumns =>
    columns.map((column, index) => {
      const values = stored[index] ?? [];
      return { column, values: order ? order.map((place) => values[place] ?? null) : values };
    });
  const { table } = planned.step;
  const keys = given(keyColumns, key);
  const shape = { table, keyLength: keys.length, set: fields, isGuarded: true };
  // A straight join meets the rows in the order given, so it locks them in that order itself.
  const locksFirst = order && ROW_SOURCES[dialect].changes !== 'join';
  const [, { changed }] = await Promise.all([
    locksFirst && target.execute(...lockRows(dialect, table, keys)),
    target.execute(...update(dialect, shape, [...keys, ...given(fields, after), ...given(fields, before)])),
  ]);
  if (changed !== many?.count) throw new WriteFailure('not-one-row');
  return APPLIED;
}
