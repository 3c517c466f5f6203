import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import { isNumeric, numberIn, resultOf } from './amounts.js';
import type { ColumnSpec } from './column-spec.js';
import { sameValue } from './normalise.js';
import { showBriefly } from './show-value.js';

/** A field's `min`, `max`, `one_of` and `pattern`, in normal forms. */
export interface Bounds {
  readonly min?: string;
  readonly max?: string;
  readonly oneOf?: readonly Json[];
  readonly pattern?: string;
}

const patterns = new WeakMap<Bounds, RegExp>();

function matches(value: Json, bounds: Bounds): boolean {
  const pattern = patterns.get(bounds) ?? new RegExp(`^(?:${bounds.pattern})$`, 'u');
  patterns.set(bounds, pattern);
  return pattern.test(String(value));
}

function secondsIn(time: string): number {
  const seconds = time.split(':').reduce((sum, part) => sum * 60 + Math.abs(Number(part)), 0);
  return time.startsWith('-') ? -seconds : seconds;
}

/** A year past 9999 starts with a plus sign. */
const sortable = (moment: string): string => moment.replace(/Z$/, '').replace(/^\+/, ':');

/** Below, at or above zero. NaN for what is no finite number, so that it is within no bounds. */
function compare(value: Json, bound: string, column: ColumnSpec): number {
  if (isNumeric(column))
    return numberIn(value, column)?.compare(ExactNumber.parse(bound) as ExactNumber) ?? Number.NaN;
  if (column.type.family === 'time') return secondsIn(String(value)) - secondsIn(bound);
  const [left, right] = [sortable(String(value)), sortable(bound)];
  return Number(left > right) - Number(left < right);
}

/** What the value must be and is not, to follow its column's name. It never quotes the value. */
export function breachOf(value: Json, column: ColumnSpec, bounds: Bounds | undefined): string | null {
  if (!bounds) return null;
  const { min, max, oneOf, pattern } = bounds;
  if (oneOf && !oneOf.some((each) => sameValue(each, value)))
    return `must be one of ${oneOf.map(showBriefly).join(', ')}`;
  if (value === null) return null;
  if (min !== undefined && !(compare(value, min, column) >= 0)) return `must be at least ${min}`;
  if (max !== undefined && !(compare(value, max, column) <= 0)) return `must be at most ${max}`;
  return pattern === undefined || matches(value, bounds) ? null : `must match ${pattern}`;
}

/** What a relative field makes of `held`, or why it may not. */
export function boundedResult(
  held: Json,
  value: Json,
  column: ColumnSpec,
  bounds: Bounds | undefined,
): Json | UnfitValue {
  const result = resultOf(held, value, column);
  if (result === null) return new UnfitValue('holds no number to add to');
  const breach = result instanceof UnfitValue ? result.message : breachOf(result, column, bounds);
  return breach === null ? result : new UnfitValue(`cannot take this amount: the result ${breach}`);
}
