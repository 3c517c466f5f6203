import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { ListedValue, WriteField } from '../../contract/declared-write.js';
import type { TypeFamily } from '../../sql/catalog.js';
import type { FieldRule } from '../attachment.js';
import { isNumeric } from '../values/amounts.js';
import { type Bounds, breachOf } from '../values/bounds.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { givenValue } from '../values/normalise.js';
import { nowIn } from '../values/now.js';
import type { CatalogNames } from './catalog-names.js';

const MOMENTS: readonly TypeFamily[] = ['date', 'time', 'timestamp', 'timestamptz'];

/** Puts a field's bounds and its fixed value in their normal forms. */
export function bindRule(field: WriteField, column: ColumnSpec, names: CatalogNames): FieldRule {
  const { name, type } = column;
  const refuse = (key: string, needs: string): undefined =>
    names.fault(`${name} has ${key}, which needs ${needs}, not ${type.name}.`);
  const normal = (value: ListedValue, key: string): Json | undefined => {
    const result = givenValue(String(value), column);
    return result instanceof UnfitValue
      ? names.fault(`${key} of ${name} is ${value}, which ${result.message}.`)
      : result;
  };
  const limit = (key: 'min' | 'max'): Bounds => {
    const given = field[key];
    if (given === undefined) return {};
    if (isNumeric(column) && typeof given !== 'string') return { [key]: given.text };
    const moment = MOMENTS.includes(type.family)
      ? normal(given, key)
      : refuse(key, typeof given === 'string' ? 'a date or a time' : 'a number');
    return moment === undefined ? {} : { [key]: String(moment) };
  };
  const { relative, one_of: listed, pattern, now, from } = field;
  if (relative && !isNumeric(column)) refuse('relative', 'a number');
  if (pattern !== undefined && type.family !== 'text') refuse('a pattern', 'text');
  if (
    now &&
    (![...MOMENTS, 'text'].includes(type.family) || nowIn(new Date(2e12), column) instanceof UnfitValue)
  )
    refuse('now', 'a date or a time');
  const bounds: Bounds = {
    ...limit('min'),
    ...limit('max'),
    ...(listed && { oneOf: listed.map((value) => normal(value, 'An item in one_of') ?? null) }),
    ...(pattern !== undefined && { pattern }),
  };
  const fixed = field.fixed === undefined ? undefined : normal(field.fixed, 'The fixed value');
  const breach = fixed === undefined ? null : breachOf(fixed, column, bounds);
  if (breach) names.fault(`${name} is fixed at ${field.fixed}, but ${breach}.`);
  return {
    ...(Object.keys(bounds).length > 0 && { bounds }),
    ...(relative && { relative }),
    ...(fixed !== undefined && { fixed }),
    ...(now && { now }),
    ...(from !== undefined && { from }),
  };
}
