// A default, a trigger or a later step may have moved a row out of bounds, or altered it. So the rows are looked at
// again once every step has run.
import type { JsonObject } from '../../common/json.js';
import { ruleOf } from '../attachment.js';
import type { Reference } from '../declarations/bound-write.js';
import type { RowOutcome } from '../outcome.js';
import type { NewRows } from '../target/new-rows.js';
import { alike, meetPolicy, type RowChange } from '../target/row-change.js';
import { cellsOf, findEach, type Target } from '../target/rows.js';
import { askIn, SCHEMA_QUERIES } from '../target/schema/index.js';
import { type Cell, cellStoredIn, valuesOf } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { differenceIn, failureAt } from './differences.js';
import { checkReference } from './guards.js';
import type { Plan, PlannedStep } from './plan.js';

export interface Written {
  readonly planned: PlannedStep;
  /** What each row was given. */
  readonly given: readonly RowChange[];
  /** The same rows, by their keys. A new one that has no key has what is known of it instead. */
  readonly rows: readonly RowChange[];
  /** The references that could not be checked before, with the numbers of their rows. */
  readonly waiting: ReadonlyMap<Reference, ReadonlySet<number>>;
}

const NO_KEY =
  'The new row has no key to be read back by, so it cannot be checked. Give the table a primary key, or have the write set every column that its policy reads.';

const numbersOf = (rows: readonly RowChange[]): number[] => rows.map(({ number }) => number);

/** Reading many rows again costs as much as changing them did, and only a trigger could make it tell anything. */
export async function storesAsGiven(
  target: Target,
  { catalog, steps }: Plan,
  { filed, step }: PlannedStep,
): Promise<boolean> {
  const queries = SCHEMA_QUERIES[catalog.dialect];
  if (!filed.many || filed.operation !== 'update' || steps.length > 1 || queries.hidesTriggers?.(catalog))
    return false;
  return (await queries.triggersOn(askIn(target), step.table)).length === 0;
}

/** Of many rows, a column that holds what it was given is not stored twice. */
function recordOf({ filed }: PlannedStep, stored: readonly Cell[], given: readonly Cell[]): JsonObject {
  const isAsGiven = ({ column, value }: Cell): boolean => {
    const cell = cellStoredIn(given, column.stored);
    return cell !== undefined && sameValue(cell.value, value);
  };
  return valuesOf(filed.many ? stored.filter((cell) => !isAsGiven(cell)) : stored);
}

export async function readBack(
  target: Target,
  plan: Plan,
  { planned, given, rows, waiting }: Written,
  added: NewRows,
): Promise<RowOutcome[]> {
  const { filed, step } = planned;
  const policy = filed.mayBeHidden.after ? null : planned.policy;
  for (const [reference, numbers] of waiting)
    for (const changes of alike(rows.filter(({ number }) => numbers.has(number))))
      if (!(await checkReference(target, plan, planned, changes, reference, added)))
        throw failureAt('broken-reference', planned, numbersOf(changes), NO_KEY);
  for (const changes of policy?.rows ? alike(rows.filter(({ key }) => key.length === 0)) : []) {
    const answers = policy && (await meetPolicy(target, changes, policy));
    const outside = changes.filter((_, index) => !answers?.[index]);
    if (outside.length > 0)
      throw failureAt('outside-row-rules', planned, numbersOf(outside), answers ? '' : NO_KEY);
  }
  if (!policy?.rows && (await storesAsGiven(target, plan, planned))) return [];

  const isCreate = filed.operation === 'create';
  const columns = isCreate
    ? filed.rowColumns
    : filed.fields.filter(({ stored }) => step.table.columns.some(({ name }) => name === stored));
  const keyed = rows.flatMap((row, index) =>
    row.key.length > 0
      ? [{ number: row.number, table: row.table, key: row.key, cells: given[index]?.cells ?? [] }]
      : [],
  );
  const found = await findEach(
    target,
    { table: step.table, columns, where: keyed.map(({ key }) => key) },
    policy,
  );
  const outside = keyed.filter((_, index) => found[index]?.length === 0);
  if (outside.length > 0) throw failureAt('outside-row-rules', planned, numbersOf(outside));
  const places = new Map(columns.map(({ stored }, index) => [stored, index]));
  return keyed.flatMap(({ number, key, cells }, index): RowOutcome[] => {
    const raw = found[index]?.[0] ?? [];
    const altered = cells.flatMap(({ column, value }) => {
      const place = places.get(column.stored);
      const stored = place === undefined ? cellStoredIn(key, column.stored)?.value : raw[place];
      // Another step may well have added to it too.
      const isShared = ruleOf(filed, column.name).relative && plan.steps.length > 1;
      return (stored !== undefined && !isShared && differenceIn(column, value, stored)) || [];
    });
    const facts = { step: filed.name, number, ...(altered.length > 0 && { altered }) };
    if (isCreate)
      return [{ ...facts, key: valuesOf(key), row: recordOf(planned, cellsOf(columns, raw), cells) }];
    return altered.length > 0 ? [facts] : [];
  });
}
