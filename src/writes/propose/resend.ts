// A call that finds its entry is told that it ran only while the database still bears that out.

import { groupsOf } from '../../common/collections.js';
import { isTombstone, type Tombstone } from '../../docket/row.js';
import type { EntryView } from '../../gate/requests.js';
import type { Access } from '../../policy/access.js';
import type { TypeFamily } from '../../sql/catalog.js';
import { readAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { type BoundStep, isObscured } from '../declarations/bound-write.js';
import { outcomeOf } from '../outcome.js';
import { loadSteps } from '../rows/accepted.js';
import { cellsLeft, factsIn, wholeOutcome } from '../rows/results.js';
import { shapeOf } from '../rows/row.js';
import { actAs, cellsOf, findEach, inTarget, type Target } from '../target/rows.js';
import { type Cell, cellsFrom } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { WriteRefusal } from '../write-refusal.js';
import type { GivenStep } from './arguments.js';
import type { GivenRow } from './given-row.js';

type Found = EntryView | Tombstone;

interface Left {
  readonly step: BoundStep;
  readonly rows: readonly Pick<GivenRow, 'key' | 'values'>[];
}

/** An engine's `=` cannot be trusted to find these. */
const UNMATCHABLE: readonly TypeFamily[] = ['json', 'float', 'other'];
const MOST_LOOKALIKES = 100;

async function lastResubmission({ gate }: WriteContext, found: Found, tenantId: string): Promise<Found> {
  for (let latest = found; ; ) {
    const nextId = isTombstone(latest) ? latest.supersededBy : latest.entry.lineage.supersededBy;
    const next = nextId ? await gate.find(nextId, { tenantId }) : null;
    if (!next) return latest;
    latest = next;
  }
}

/** Of a tombstone, only the call itself tells what was written. */
async function leftBy(
  { gate }: WriteContext,
  found: Found,
  given: readonly GivenStep[],
): Promise<readonly Left[]> {
  const attachment = isTombstone(found) ? null : readAttachment(found.attachment);
  if (isTombstone(found) || !attachment) return given;
  const outcome = await wholeOutcome(gate, found);
  const factsOf = factsIn(outcome);
  return (await loadSteps(gate, found.entry, attachment)).flatMap(({ filed, rows }) => {
    const step = given.find((each) => each.step.declaration.name === filed.name)?.step;
    const left = rows.map((row) => {
      const facts = factsOf(filed.name, row.number);
      return {
        key: facts?.key ? cellsFrom(filed.keyColumns, facts.key) : row.key,
        values: cellsLeft({ filed }, row, outcome, facts),
      };
    });
    return step ? [{ step, rows: left }] : [];
  });
}

async function isAsLeft(
  target: Target,
  access: Access,
  { step: { table, declaration }, rows }: Left,
): Promise<boolean> {
  const isMatchable = ({ column, value }: Cell): boolean =>
    value !== null && !UNMATCHABLE.includes(column.type.family);
  const isStillThere = ({ column }: Cell): boolean =>
    table.columns.some(({ name }) => name === column.stored);
  const policy = access.policyOf(table);
  const sought = rows.map(({ key, values }) => ({
    values,
    where: key.length > 0 ? key : values.filter(isMatchable),
  }));
  if (rows.length === 0 || policy.closure) return false;
  for (const group of groupsOf(sought, ({ where, values }) => `${shapeOf(where)}\n${shapeOf(values)}`)) {
    const { where = [], values = [] } = group[0] ?? {};
    if (where.length === 0 || ![...where, ...values].every(isStillThere)) return false;
    const columns = values.map(({ column }) => column);
    const found = await findEach(
      target,
      { table, columns, where: group.map((row) => row.where), limit: MOST_LOOKALIKES },
      policy,
    );
    const holds = group.every((row, place) => {
      const stored = (found[place] ?? []).map((raw) => cellsOf(columns, raw));
      if (declaration.operation === 'delete') return stored.length === 0;
      return stored.some((cells) =>
        row.values.every(({ value }, index) => sameValue(value, cells[index]?.value ?? null)),
      );
    });
    if (!holds) return false;
  }
  return true;
}

/** No row can show whether it has run, and two honest calls can look alike. */
const isRepeatable = ({ step, rows, query }: GivenStep): boolean =>
  step.routine !== null ||
  step.fields.some(
    ({ column, rule }) =>
      rule.relative &&
      (query !== null || rows.some(({ values }) => values.some((cell) => cell.column === column))),
  );

/** Throws if the entry ran, and a row is no longer as it left it. One that the caller cannot see counts as gone. */
export async function refuseIfOvertaken(
  context: WriteContext,
  access: Access,
  given: readonly GivenStep[],
  earlier: Found,
  hasRequestId: boolean,
): Promise<void> {
  const found = await lastResubmission(context, earlier, access.caller.tenant);
  const { entryId, status, execution, decidedAt } = isTombstone(found) ? found : found.entry;
  const ranAt =
    execution === 'executed' ? ((isTombstone(found) ? null : outcomeOf(found)?.at) ?? decidedAt) : null;
  const refusal = (what: string): WriteRefusal =>
    new WriteRefusal(
      'blocked',
      'sent-before',
      `Nothing new was filed. This same call ${what}. To file it anew, send a new request_id.`,
      { entryId, ranAt },
    );
  const ran = `ran as entry ${entryId} at ${ranAt}`;
  if (given.some(isRepeatable)) {
    if (hasRequestId || status === 'pending' || execution === 'unexecuted') return;
    throw refusal(
      execution === 'executed' ? ran : `was filed as entry ${entryId}, which ended as ${execution ?? status}`,
    );
  }
  if (execution !== 'executed') return;
  const left = await leftBy(context, found, given);
  // Two answers would let the caller test a value that it may not read.
  if (
    left.some(({ step, rows }) =>
      rows.some(({ values }) => values.some(({ column }) => isObscured(access, step.table, column.stored))),
    )
  )
    throw refusal(`${ran}, and you may not read whether the row is still as that left it`);
  const holds = await inTarget(context.writer, async (target) => {
    await actAs(target, access.caller.principal);
    for (const each of left) if (!(await isAsLeft(target, access, each))) return false;
    return true;
  });
  if (!holds) throw refusal(`${ran}, but the row is no longer as that left it`);
}
