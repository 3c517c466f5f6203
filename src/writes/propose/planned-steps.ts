// The gathered steps, in the terms in which their conflicts and labels are looked for.
import { UnfitValue } from '../../codecs/codec.js';
import { splitFrom } from '../../contract/declared-write.js';
import { ruleOf } from '../attachment.js';
import { findNamed, mayRead } from '../declarations/bound-write.js';
import type { PlannedStep, PlannedValue } from '../foresee/plan.js';
import type { RowCell } from '../rows/row.js';
import { resultOf } from '../values/amounts.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver, sameValue } from '../values/normalise.js';
import { nowIn } from '../values/now.js';
import type { GatheredStep, Gathering } from './draft.js';

type Known = Omit<PlannedValue, 'field'>;

const UNKNOWN: Known = { value: undefined, isGiven: false };

/** Only a stored row's key is sure to be at execution what it is now. */
function takenFrom(from: string, { column }: RowCell, steps: readonly GatheredStep[]): Known {
  const [name, taken] = splitFrom(from);
  const earlier = steps.find(({ filed }) => filed.name === name);
  const stored = earlier && findNamed(earlier.step.table.columns, taken, (each) => each.name);
  const kept = earlier?.rows[0]?.key.find((cell) => cell.column.stored === stored?.name);
  const value = kept && carryOver(kept.value, column);
  if (value !== undefined && !(value instanceof UnfitValue))
    return { value: withoutCurrency(value, column), isGiven: true };
  const isKey = earlier?.step.table.primaryKey.includes(stored?.name ?? '');
  return stored && (isKey || !stored.nullable) ? { value: undefined, isGiven: true, sameAs: from } : UNKNOWN;
}

/** Null for a value that the row holds already, unless a different answer would confirm a guess at a hidden one. */
function knownOf(
  { at, access }: Gathering,
  { filed, step }: GatheredStep,
  cell: RowCell,
  earlier: readonly GatheredStep[],
): Known | null {
  const { column, previous } = cell;
  const { now, from, relative } = ruleOf(filed, column.name);
  if (from !== undefined) return takenFrom(from, cell, earlier);
  if (now) {
    const about = nowIn(new Date(at), column);
    return { value: undefined, isGiven: true, ...(!(about instanceof UnfitValue) && { about }) };
  }
  const value = relative ? resultOf(previous, cell.value, column) : cell.value;
  // What an earlier step adds to the same column is not counted here.
  const addsToo = (other: GatheredStep): boolean =>
    other.filed.operation === 'update' &&
    other.step.table === step.table &&
    other.filed.fields.some(({ stored }) => stored === column.stored);
  if (value instanceof UnfitValue || (relative && earlier.some(addsToo))) return UNKNOWN;
  const isHeld = filed.operation === 'update' && sameValue(value, previous);
  if (isHeld && mayRead(access, step.table, column.stored)) return null;
  return { value: withoutCurrency(value, column), isGiven: !relative };
}

export function plannedSteps(gathering: Gathering, steps: readonly GatheredStep[]): PlannedStep[] {
  return steps.map((each, place) => {
    const earlier = steps.slice(0, place);
    const { name, operation, cascades } = each.filed;
    const rows = each.rows.map(({ number, key, cells }) => {
      const set = new Map<string, PlannedValue>();
      for (const cell of cells) {
        const known = knownOf(gathering, each, cell, earlier);
        if (known) set.set(cell.column.stored, { ...known, field: cell.column.name });
      }
      return { number, key, set };
    });
    return {
      name,
      operation,
      cascades,
      table: each.step.routine ? null : each.step.table,
      rows,
      isPartial: gathering.faults.hasStep(name),
    };
  });
}
