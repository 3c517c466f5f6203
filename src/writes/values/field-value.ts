import { UnfitValue } from '../../codecs/codec.js';
import { couldHaveLostDigits } from '../../codecs/decimal.js';
import { isPlainObject, type Json } from '../../common/json.js';
import type { FieldRule } from '../attachment.js';
import { addendSpec, numberIn } from './amounts.js';
import { breachOf } from './bounds.js';
import type { ColumnSpec } from './column-spec.js';
import { givenValue } from './normalise.js';

/** What an agent or a reviewer sent for a field, in its normal form and within its bounds. */
export function fieldValue(
  sent: unknown,
  column: ColumnSpec,
  { relative, bounds }: FieldRule,
  numbersMayBeRounded = false,
): Json | UnfitValue {
  if (relative) {
    if (!isPlainObject(sent) || Object.keys(sent).join() !== 'add')
      return new UnfitValue('takes an amount to add, as in { "add": -2 }');
    const add = fieldValue(sent.add, addendSpec(column), {}, numbersMayBeRounded);
    if (add instanceof UnfitValue) return add;
    return numberIn(add, column) ? { add } : new UnfitValue('takes a finite amount to add');
  }
  if (numbersMayBeRounded && couldHaveLostDigits(sent, column))
    return new UnfitValue('keeps more digits than a JSON number does: send it as a string');
  const value = givenValue(sent, column);
  const breach = value instanceof UnfitValue ? null : breachOf(value, column, bounds);
  return breach === null ? value : new UnfitValue(breach);
}
