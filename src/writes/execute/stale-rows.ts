// Whether each row is still as its card shows it. All are looked at before any is changed, so that all can be named.

import { groupsOf } from '../../common/collections.js';
import { fullName } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { isSet, ruleOf, type SourceReading } from '../attachment.js';
import { type ChangedValue, type RowOutcome, WriteFailure } from '../outcome.js';
import { type Row, shapeOf } from '../rows/row.js';
import { findEach, findPassing, type RawRow, type Target } from '../target/rows.js';
import { type Cell, type ColumnSpec, valuesOf } from '../values/column-spec.js';
import { showBriefly } from '../values/show-value.js';
import { at, differenceIn } from './differences.js';
import { compare, lockOrder } from './lock-order.js';
import type { Plan, PlannedStep } from './plan.js';

const CAUSES = ['row-changed', 'row-missing', 'condition-failed', 'source-changed'] as const;

export interface Stale {
  readonly step: PlannedStep;
  readonly row: Row;
  readonly cause: (typeof CAUSES)[number];
  readonly changes: readonly ChangedValue[];
  readonly why: string;
}

/** What each of a step's rows holds in `columnsRead`, in the order of its rows. */
export type Held = ReadonlyMap<PlannedStep, readonly (RawRow | undefined)[]>;

export const columnsRead = ({ filed, rows }: PlannedStep): readonly ColumnSpec[] =>
  filed.operation === 'delete'
    ? filed.rowColumns
    : filed.many
      ? filed.fields
      : (rows[0]?.cells ?? []).map(({ column }) => column);

const inLockOrder = (keys: readonly (readonly Cell[])[]): number[] =>
  lockOrder((keys[0] ?? []).map((_, index) => keys.map((key) => key[index]?.value ?? null)));

/** Every statement is sent before any answer is awaited, table by table in the order of their names. */
export async function readRows(target: Target, { steps }: Plan, locks: boolean): Promise<Held> {
  const lock = locks && writesSpec(target.dialect).rowLocks ? 'exclusive' : undefined;
  const nameOf = ({ filed, rows }: PlannedStep): string =>
    `${fullName(filed.table)} ${shapeOf(rows[0]?.key ?? [])}`;
  const existing = steps.filter(({ filed }) => filed.operation === 'update' || filed.operation === 'delete');
  const held = new Map<PlannedStep, (RawRow | undefined)[]>();
  const reads = groupsOf(
    existing.toSorted((left, right) => compare(nameOf(left), nameOf(right))),
    nameOf,
  ).flatMap((group) => {
    const keys = lock && group.length > 1 ? group.flatMap(({ rows }) => rows.map(({ key }) => key)) : [];
    const table = (group[0] as PlannedStep).step.table;
    const together = findPassing(target, {
      table,
      columns: [],
      where: inLockOrder(keys).map((place) => keys[place] ?? []),
      lock,
    });
    const each = group.map(async (step) => {
      const own = step.rows.map(({ key }) => key);
      const order = lock ? inLockOrder(own) : own.map((_, place) => place);
      const search = {
        table,
        columns: columnsRead(step),
        where: order.map((place) => own[place] ?? []),
        lock,
      } as const;
      const found = await findEach(target, search, step.filed.mayBeHidden.before ? null : step.policy);
      const rows = new Array<RawRow | undefined>(own.length);
      for (const [index, place] of order.entries()) rows[place] = found[index]?.[0];
      held.set(step, rows);
    });
    return [together, ...each];
  });
  await Promise.all(reads);
  return held;
}

/** A relative field applies to whatever is there. A time that is set beside one must not make it stale either. */
function changesIn(
  { filed }: PlannedStep,
  columns: readonly ColumnSpec[],
  row: Row,
  raw: RawRow,
): ChangedValue[] {
  const changes: ChangedValue[] = [];
  for (const [index, { column, value }] of row.held.entries()) {
    const change = differenceIn(column, value, raw[index]);
    if (change) changes.push(change);
  }
  for (const { column, previous } of row.cells) {
    const change = differenceIn(column, previous, raw[columns.indexOf(column)]);
    if (!change) continue;
    const { relative, yields, now } = ruleOf(filed, column.name);
    const isBesideRelative = now && row.cells.some((cell) => ruleOf(filed, cell.column.name).relative);
    if (!relative && !yields && !isBesideRelative) changes.push(change);
  }
  return changes;
}

const inWords = (changes: readonly ChangedValue[]): string =>
  changes
    .map((each) => `${each.field} was ${showBriefly(each.expected)} and is now ${showBriefly(each.found)}.`)
    .join(' ');

async function staleSources(target: Target, { access }: Plan, step: PlannedStep): Promise<Stale[]> {
  const stale: Stale[] = [];
  for (const {
    field,
    table,
    found: { column },
  } of step.filed.sources) {
    const read = step.rows.flatMap((row) =>
      row.sources.flatMap((source): [Row, SourceReading][] =>
        source.field === field ? [[row, source]] : [],
      ),
    );
    const search = { table, columns: [column], where: read.map(([, { match }]) => match) };
    const found = await findEach(target, search, access.policyOf(table));
    for (const [index, [row, source]] of read.entries()) {
      const rows = found[index] ?? [];
      const named = { ...column, name: `${fullName(table)}.${column.stored}` };
      const changes = (rows.length === 1 && differenceIn(named, source.found.value, rows[0]?.[0])) || [];
      const why =
        rows.length === 1
          ? inWords([changes].flat())
          : `${fullName(table)} now has ${rows.length} matching rows.`;
      if (why) stale.push({ step, row, cause: 'source-changed', changes: [changes].flat(), why });
    }
  }
  return stale;
}

export async function findStale(target: Target, plan: Plan, held: Held): Promise<Stale[]> {
  const all: Stale[] = [];
  for (const step of plan.steps) {
    const stale = new Map<Row, Stale>();
    const found = held.get(step);
    const columns = columnsRead(step);
    for (const [index, row] of found ? step.rows.entries() : []) {
      const raw = found?.[index];
      const changes = raw ? changesIn(step, columns, row, raw) : [];
      const why = raw
        ? changes.length > 0 && inWords(changes)
        : "It was deleted, or is no longer among the proposer's rows.";
      if (why) stale.set(row, { step, row, cause: raw ? 'row-changed' : 'row-missing', changes, why });
    }
    const { table, onlyIf } = step.step;
    if (onlyIf && plan.attachment.undoes === null) {
      const rows = step.rows.filter((row) => !stale.has(row));
      const passing = await findPassing(
        target,
        { table, columns: [], where: rows.map(({ key }) => key) },
        onlyIf,
      );
      const why = `It no longer holds that ${step.filed.onlyIf}.`;
      for (const [index, row] of rows.entries())
        if (passing[index]?.length === 0)
          stale.set(row, { step, row, cause: 'condition-failed', changes: [], why });
    }
    if (step.filed.sources.length > 0)
      for (const each of await staleSources(target, plan, step))
        if (!stale.has(each.row)) stale.set(each.row, each);
    all.push(...[...stale.values()].sort((left, right) => left.row.number - right.row.number));
  }
  return all;
}

const MOST_SPELT_OUT = 5;

export function staleFailure({ attachment }: Plan, stale: readonly [Stale, ...Stale[]]): WriteFailure {
  const [first] = stale;
  if (!isSet(attachment))
    return new WriteFailure(
      first.cause,
      first.why,
      first.changes.length > 0 ? { changes: first.changes } : {},
    );
  const rows = stale.map(
    ({ step, row: { number, key }, cause, changes }): RowOutcome => ({
      step: step.filed.name,
      number,
      key: valuesOf(key),
      changes,
      ...(cause === 'row-missing' && { missing: true }),
    }),
  );
  const spelt = stale.slice(0, MOST_SPELT_OUT).map(({ step, row, why }) => at(step, [row.number]) + why);
  const others = groupsOf(stale.slice(MOST_SPELT_OUT), ({ step }) => step.filed.name ?? '').map(
    (group) =>
      `${at(
        (group[0] as Stale).step,
        group.map(({ row }) => row.number),
      )}stale too.`,
  );
  const cause = CAUSES.find((each) => stale.some((row) => row.cause === each)) ?? first.cause;
  return new WriteFailure(cause, [...spelt, ...others].join(' '), { rows });
}
