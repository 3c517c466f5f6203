// Gives their values to the fields that have none until the write runs.
import { UnfitValue } from '../../codecs/codec.js';
import { groupsOf } from '../../common/collections.js';
import type { Json } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { ruleOf } from '../attachment.js';
import { isFilledLater } from '../rows/row.js';
import type { RowChange } from '../target/row-change.js';
import type { RawRow, Target } from '../target/rows.js';
import { boundedResult, breachOf } from '../values/bounds.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { carryOver, storedValue } from '../values/normalise.js';
import { nowIn } from '../values/now.js';
import { differenceIn, failureAt } from './differences.js';
import { boundsOf, type PlannedStep } from './plan.js';
import { columnsRead } from './stale-rows.js';

export interface Filling {
  readonly now: Date;
  /** What earlier steps' rows hold, by the `from` that asks for it. */
  readonly taken: Map<string, Json>;
  /** What `now` and `from` came to, by field. */
  readonly filled: Record<string, Json>;
}

/** A column with no zone gets the time that its own default would. */
async function offsetOf(target: Target, now: Date, { type }: ColumnSpec): Promise<number> {
  if (type.family === 'timestamptz' || !writesSpec(target.dialect).zoneSwitch) return 0;
  const { rows } = await target.execute(
    'SELECT CAST(extract(timezone FROM CAST($1 AS timestamptz)) AS int)',
    [now.toISOString()],
  );
  return 1000 * Number(rows[0]?.[0]);
}

async function fill(
  target: Target,
  planned: PlannedStep,
  column: ColumnSpec,
  { now, taken }: Filling,
): Promise<Json> {
  const { from } = ruleOf(planned.filed, column.name);
  const value =
    from === undefined
      ? nowIn(now, column, await offsetOf(target, now, column))
      : carryOver(taken.get(from) ?? null, column);
  const flaw =
    value instanceof UnfitValue ? value.message : breachOf(value, column, boundsOf(planned.step, column));
  if (value instanceof UnfitValue || flaw !== null)
    throw failureAt('out-of-bounds', planned, [], `${column.name} ${flaw}.`);
  return value;
}

/** `held` is what the step's rows hold as it begins. */
export async function resolveRows(
  target: Target,
  planned: PlannedStep,
  held: readonly (RawRow | undefined)[],
  filling: Filling,
): Promise<RowChange[]> {
  const { filed, rows, step } = planned;
  const { table } = step;
  const isLate = ({ name }: ColumnSpec): boolean =>
    isFilledLater(filed, name) || Boolean(ruleOf(filed, name).relative ?? ruleOf(filed, name).yields);
  if (!filed.fields.some(isLate))
    return rows.map(({ number, key, cells }) => ({
      number,
      table,
      key,
      cells: filed.operation === 'delete' ? null : cells,
    }));
  for (const column of filed.fields)
    if (isFilledLater(filed, column.name))
      filling.filled[inStep(filed.name, column.name)] = await fill(target, planned, column, filling);

  const columns = columnsRead(planned);
  const faults: { readonly number: number; readonly why: string }[] = [];
  const changes = rows.map(({ number, key, cells }, index): RowChange => {
    const resolved = cells.flatMap((cell): Cell[] => {
      const { column, value, previous } = cell;
      const { relative, yields } = ruleOf(filed, column.name);
      if (isFilledLater(filed, column.name))
        return [{ column, value: filling.filled[inStep(filed.name, column.name)] ?? null }];
      const raw = held[index]?.[columns.indexOf(column)] ?? null;
      if (!relative) return yields && differenceIn(column, previous, raw) ? [] : [cell];
      const result = boundedResult(storedValue(raw, column), value, column, boundsOf(step, column));
      if (!(result instanceof UnfitValue)) return [{ column, value: result }];
      faults.push({ number, why: `${column.name} ${result.message}.` });
      return [];
    });
    return { number, table, key, cells: resolved };
  });
  if (faults.length === 0) return changes;
  const causes = groupsOf(faults, ({ why }) => why).map(([first]) => first?.why);
  throw failureAt(
    'out-of-bounds',
    planned,
    [...new Set(faults.map(({ number }) => number))],
    causes.join(' '),
  );
}
