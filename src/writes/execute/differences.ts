import type { Json } from '../../common/json.js';
import { isSet } from '../attachment.js';
import { type ChangedValue, WriteFailure, type WriteFailureCode } from '../outcome.js';
import { placeOf, type Step } from '../rows/row.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { sameValue, storedValue } from '../values/normalise.js';

/** Null if the engine's `raw` is `expected`. As a rule it is spelt alike, and need not be put in its normal form. */
export function differenceIn(column: ColumnSpec, expected: Json, raw: Json = null): ChangedValue | null {
  if (raw === expected) return null;
  const found = storedValue(raw, column);
  return sameValue(expected, found) ? null : { field: column.name, expected, found };
}

/** Opens a sentence about some of a step's rows. A write of one row has no need of it. */
export const at = ({ filed }: Pick<Step, 'filed'>, rows: readonly number[]): string =>
  isSet({ steps: [filed] }) ? `${placeOf(filed.name, filed.many ? rows : [])}: ` : '';

export function failureAt(
  code: WriteFailureCode,
  step: Pick<Step, 'filed'>,
  rows: readonly number[],
  why = '',
): WriteFailure {
  const place = at(step, rows);
  const facts = place ? { rows: rows.map((number) => ({ step: step.filed.name, number })) } : {};
  return new WriteFailure(code, why ? place + why : place.replace(/: $/, '.'), facts);
}
