// What a write adds to a type's codec: NULL, Money, and a limit on size.
import { UnfitValue } from '../../codecs/codec.js';
import { codecOf } from '../../codecs/codecs.js';
import { documentOf, isSetNull, textOfDocument } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { canonicalJson } from '../../protocol/canonical.js';
import type { ColumnSpec } from './column-spec.js';
import { amountOf } from './money.js';

const LONGEST_VALUE = 65_536;

/** The one spelling of `value` in this column. Throws `UnfitValue` unless the column would keep it exactly. */
export function normalise(value: unknown, column: ColumnSpec): Json {
  if (value === null || isSetNull(value)) {
    if (!column.nullable) throw new UnfitValue('cannot be NULL');
    return null;
  }
  const { currency, type } = column;
  const codec = codecOf(column);
  if (currency !== null) {
    const amount = String(codec.normal(amountOf(value, currency), column));
    if (!/\d/.test(amount)) throw new UnfitValue('must be a finite amount');
    return { amount, currency };
  }
  const normal = codec.normal(value, column);
  if (
    (type.family === 'json' || type.element ? textOfDocument(normal) : String(normal)).length > LONGEST_VALUE
  )
    throw new UnfitValue(`is longer than the limit of ${LONGEST_VALUE} characters`);
  return normal;
}

/** `normalise`, with the failure as a value. */
export function tryNormalise(value: unknown, column: ColumnSpec): Json | UnfitValue {
  return orUnfit(() => normalise(value, column));
}

/** What an agent or a reviewer sent, in its normal form. It may be just as a read gave it. */
export function givenValue(value: unknown, column: ColumnSpec): Json | UnfitValue {
  return orUnfit(() => normalise(codecOf(column).given?.(value, column) ?? value, column));
}

function orUnfit(convert: () => Json): Json | UnfitValue {
  try {
    return convert();
  } catch (error) {
    if (error instanceof UnfitValue) return error;
    throw error;
  }
}

/** What an engine returned, in its normal form. A value that has none, as SQLite allows, stays as it is. */
export function storedValue(raw: Json, column: ColumnSpec): Json {
  if (raw === null) return null;
  const value = (codecOf(column).stored?.(raw, column) ?? raw) as Json;
  const normal = tryNormalise(typeof value === 'number' ? String(value) : value, column);
  if (!(normal instanceof UnfitValue)) return normal;
  return column.type.family === 'json' ? value : raw;
}

function comparable(value: Json): string {
  const document = documentOf(value);
  return document === undefined ? `text ${textOfDocument(value).trim()}` : canonicalJson(document);
}

/** Exact equality of two normal forms, whatever the engine's collation would say, and however JSON is spaced. */
export function sameValue(left: Json, right: Json): boolean {
  if (left === right || left === null || right === null) return left === right;
  return (typeof left === 'object' || typeof right === 'object') && comparable(left) === comparable(right);
}

/** One column's stored value as another column would hold it. */
export function carryOver(value: Json, to: ColumnSpec): Json | UnfitValue {
  if (to.type.family === 'json') return tryNormalise(value, to);
  const plain = documentOf(value) ?? value;
  return tryNormalise(typeof plain === 'number' ? String(plain) : plain, to);
}
