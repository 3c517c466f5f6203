import { foldName } from '../names.js';
import type { DimensionName } from '../typed/expression.js';
import { isDatePart, isGrain, METRIC_TIME } from '../typed/time.js';
import type { TypedModel } from '../typed/typed-model.js';

export function splitName(written: string, model: TypedModel): DimensionName {
  const named = (name: string): string => (foldName(name) === METRIC_TIME ? METRIC_TIME : name);
  const whole = { name: named(written), grain: null, part: null };
  const [dunder, dot] = [written.lastIndexOf('__'), written.lastIndexOf('.')];
  const cut = Math.max(dunder, dot);
  if (cut <= 0) return whole;
  const suffix = foldName(written.slice(cut + (cut === dot ? 1 : 2)));
  const part = suffix.startsWith('extract_') ? suffix.slice('extract_'.length) : '';
  const isCustom = model.timeSpines.some(({ customGrains }) =>
    customGrains.some(({ name }) => name === suffix),
  );
  if (!isGrain(suffix) && !isCustom && !isDatePart(part)) return whole;
  // A dimension can itself be called `month`.
  if (model.findDimension(written, null).length > 0) return whole;
  const name = named(written.slice(0, cut));
  return isDatePart(part) ? { name, grain: null, part } : { name, grain: suffix, part: null };
}
