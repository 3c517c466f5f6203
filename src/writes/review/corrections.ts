// A reviewer's corrections are held to the same types, bounds and listed values as the proposal. The executor
// checks the rest.
import { UnfitValue } from '../../codecs/codec.js';
import { isSetNull } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { type FiledStep, ruleOf } from '../attachment.js';
import type { RowCell } from '../rows/row.js';
import { boundedResult } from '../values/bounds.js';
import { fieldValue } from '../values/field-value.js';
import { brokenList } from '../values/listed-values.js';
import { isStarred } from '../values/mask-shapes.js';
import { showBriefly } from '../values/show-value.js';

/** A date picker turns `85` into `0085`. A stored date may have such a year, but a typed one is a slip. */
export const hasShortYear = (given: Json | undefined): boolean =>
  typeof given === 'string' && /^\s*0?\d{1,3}-/.test(given);

export const SHORT_YEAR = 'needs a year of four digits, such as 1985';
export const NOT_AMENDABLE = 'cannot be corrected. Reject the write if it is wrong';

export function outsideLists({ listed }: FiledStep, { column }: RowCell, value: Json): UnfitValue | null {
  const broken = brokenList(listed, [{ column, value }]);
  return broken
    ? new UnfitValue(`must stay within the proposer's rows: ${showBriefly(broken.values)}`)
    : null;
}

/** The value that replaces the cell's, in its normal form. */
export function correctedValue(
  filed: FiledStep,
  cell: RowCell,
  given: Json,
  isRequired: boolean,
): Json | UnfitValue {
  const { column } = cell;
  const rule = ruleOf(filed, column.name);
  if (['date', 'timestamp', 'timestamptz'].includes(column.type.family) && hasShortYear(given))
    return new UnfitValue(SHORT_YEAR);
  if (isRequired && (given === null || isSetNull(given))) return new UnfitValue('is required');
  const value = fieldValue(given, column, rule);
  if (value instanceof UnfitValue) return value;
  if (filed.masked.includes(column.name) && isStarred(value))
    return new UnfitValue('is given a mask. Give the real value');
  const result = rule.relative ? boundedResult(cell.previous, value, column, rule.bounds) : value;
  return result instanceof UnfitValue ? result : (outsideLists(filed, cell, result) ?? value);
}
