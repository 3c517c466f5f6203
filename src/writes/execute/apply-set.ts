import { splitFrom } from '../../contract/declared-write.js';
import { isSet, ruleOf } from '../attachment.js';
import { findNamed, type Reference } from '../declarations/bound-write.js';
import { APPLIED, type Outcome, type RowOutcome } from '../outcome.js';
import { NONE } from '../rows/row.js';
import { firstCascades } from '../target/cascade-graph.js';
import { reachOf } from '../target/cascades.js';
import { referencesToCheck } from '../target/named-rows.js';
import { NewRows } from '../target/new-rows.js';
import { callOf } from '../target/routines.js';
import { alike, type RowChange } from '../target/row-change.js';
import { findEach, findRows, type Target } from '../target/rows.js';
import { askIn } from '../target/schema/index.js';
import { specOf } from '../values/column-spec.js';
import { showBriefly } from '../values/show-value.js';
import { deleteRows, insertRows, updateRows } from './change-rows.js';
import { at, failureAt } from './differences.js';
import { checkCascades, checkReference } from './guards.js';
import type { Plan, PlannedStep } from './plan.js';
import { readBack, type Written } from './read-back.js';
import { type Filling, resolveRows } from './resolve.js';
import { columnsRead, findStale, type Held, readRows, staleFailure } from './stale-rows.js';

interface Running extends Filling {
  readonly target: Target;
  readonly plan: Plan;
  readonly held: Held;
  readonly added: NewRows;
}

/** Reads what later steps take `from` this one's row. */
async function handOn(
  { target, plan, taken }: Running,
  planned: PlannedStep,
  row: RowChange | undefined,
): Promise<void> {
  const { table } = planned.step;
  const wanted = plan.steps
    .flatMap(({ filed }) => Object.values(filed.rules).flatMap(({ from }) => from ?? []))
    .filter((from) => splitFrom(from)[0] === planned.filed.name);
  if (wanted.length === 0) return;
  const columns = wanted.flatMap(
    (from) => findNamed(table.columns, splitFrom(from)[1], ({ name }) => name) ?? [],
  );
  const selection = {
    table,
    columns: columns.map((column) => specOf(column, target.dialect)),
    where: row?.key ?? [],
  };
  const [cells] = selection.where.length > 0 ? await findRows(target, selection, null) : [];
  if (!cells)
    throw failureAt(
      'missing-value',
      planned,
      [],
      'Its row has no known key, so no later step can take a value from it.',
    );
  for (const [index, from] of wanted.entries()) taken.set(from, cells[index]?.value ?? null);
}

/** An earlier step, or its triggers, may have changed what a relative field adds to. */
async function heldAsItBegins(
  { target, plan, held }: Running,
  planned: PlannedStep,
): Promise<Parameters<typeof resolveRows>[2]> {
  const { filed, step, rows } = planned;
  if (planned === plan.steps[0] || !filed.fields.some(({ name }) => ruleOf(filed, name).relative))
    return held.get(planned) ?? [];
  const found = await findEach(
    target,
    { table: step.table, columns: columnsRead(planned), where: rows.map(({ key }) => key) },
    null,
  );
  return found.map(([row]) => row);
}

async function applyStep(running: Running, planned: PlannedStep): Promise<Written | null> {
  const { target, plan, added } = running;
  const { filed, step, policy } = planned;
  const given = await resolveRows(target, planned, await heldAsItBegins(running, planned), running);
  if (step.routine) {
    for (const statement of callOf(target.dialect, step.routine, given[0]?.cells ?? []))
      await target.execute(...statement);
    return null;
  }
  const isCreate = filed.operation === 'create';
  if (isCreate)
    added.add(
      step.table,
      given.map(({ cells }) => cells ?? []),
    );
  const waiting = new Map<Reference, Set<number>>();
  for (const changes of alike(given)) {
    if (!isCreate)
      await checkCascades(target, plan, planned, changes, await reachOf(target, plan.catalog, changes));
    // Before the change, which could itself make the named row visible.
    const exempt = plan.attachment.undoes === null ? [] : filed.namingHiddenRows;
    for (const reference of referencesToCheck(step, plan.access, changes[0], exempt))
      if (!(await checkReference(target, plan, planned, changes, reference, added)))
        waiting.set(
          reference,
          new Set([...(waiting.get(reference) ?? []), ...changes.map(({ number }) => number)]),
        );
  }
  if (filed.operation === 'delete') {
    await handOn(running, planned, given[0]);
    await deleteRows(target, planned);
    return null;
  }
  const watched = [...(policy.rows?.columns ?? []), ...[...waiting.keys()].flatMap(({ columns }) => columns)];
  if (!isCreate) await updateRows(target, planned, given);
  const rows = isCreate
    ? await insertRows(target, planned, given, watched)
    : given.map(({ number, table, key }) => ({ number, table, key, cells: NONE }));
  if (isCreate)
    added.add(
      step.table,
      rows.map(({ key }) => key),
    );
  await handOn(running, planned, rows[0]);
  return { planned, given, rows, waiting };
}

const MOST_SPELT_OUT = 5;

/** A trigger can store another value than the one that it is given. */
function messageFor({ steps }: Plan, rows: readonly RowOutcome[]): string {
  const altered = rows.filter((row) => row.altered);
  const each = altered.slice(0, MOST_SPELT_OUT).map(({ step, number, altered = [] }) => {
    const place = at(steps.find(({ filed }) => filed.name === step) as PlannedStep, [number]);
    return (
      place +
      altered
        .map(
          ({ field, expected, found }) => `${field} is ${showBriefly(found)}, not ${showBriefly(expected)}`,
        )
        .join('; ')
    );
  });
  const more = altered.length > each.length ? `; and ${altered.length - each.length} more rows` : '';
  return each.length > 0
    ? `The write was applied, but the database altered it: ${each.join('; ')}${more}.`
    : APPLIED.message;
}

/** Makes every change of the set, or throws. The caller holds the transaction. */
export async function applySet(target: Target, plan: Plan, now: Date): Promise<Outcome> {
  // What refers to the rows is asked in the same round trip as their locks, and remembered.
  const asked = plan.steps.map(({ filed: { operation, fields }, step }) =>
    operation === 'update' || operation === 'delete'
      ? () =>
          firstCascades(
            askIn(target),
            plan.catalog,
            step.table,
            operation === 'delete' ? null : fields.map(({ stored }) => stored),
          )
      : null,
  );
  const [held] = await Promise.all([readRows(target, plan, true), ...asked.map((ask) => ask?.())]);
  const [stale, ...others] = await findStale(target, plan, held);
  if (stale) throw staleFailure(plan, [stale, ...others]);

  const running: Running = { target, plan, held, now, added: new NewRows(), taken: new Map(), filled: {} };
  const written: Written[] = [];
  for (const step of plan.steps)
    written.push(...[await applyStep(running, step)].filter((each) => each !== null));
  let rows: RowOutcome[] = [];
  for (const each of written) rows = rows.concat(await readBack(target, plan, each, running.added));

  const filled = Object.keys(running.filled).length > 0 && { filled: running.filled };
  const isUnrecorded = written.some((each) => each.rows.some(({ key }) => key.length === 0));
  if (rows.length === 0 && !filled && !(isUnrecorded && isSet(plan.attachment))) return APPLIED;
  const { step: _, number: __, ...own } = rows[0] ?? {};
  const facts = isSet(plan.attachment) ? { rows, ...(isUnrecorded && { unrecorded: true as const }) } : own;
  return { ...APPLIED, message: messageFor(plan, rows), ...filled, ...facts };
}
