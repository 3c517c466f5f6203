import type { Json } from '../../common/json.js';
import { canonicalJson } from '../../protocol/canonical.js';
import type { TypeFamily } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { type ColumnSpec, UnfitValue } from './column-spec.js';
import { documentFromText, isSetNull, textOfDocument, toDocument } from './json-document.js';
import { amountOf, isSinglePrecision, shortestSingle, toDecimal, toFloat, toInteger } from './numbers.js';
import { toDate, toInstant, toTime, toTimestamp } from './temporal.js';

const LONGEST_VALUE = 65_536;
const NUL_OR_LONE_SURROGATE = /[\0\p{Surrogate}]/u;
const UUID = /^([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})$/;

/** What MySQL's narrower character sets lack, by the first word of a collation. Its latin1 is Windows-1252. */
const OUTSIDE_CHARSET = new Map([
  ['ascii', /\P{ASCII}/u],
  ['latin1', /[^\p{ASCII}\xa0-\xff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/u],
  ['utf8', /[\u{10000}-\u{10ffff}]/u],
  ['utf8mb3', /[\u{10000}-\u{10ffff}]/u],
]);

function isPadded({ type, dialect }: ColumnSpec): boolean {
  return writesSpec(dialect).padsFixedText && /^(?:bpchar|char|character)(?:\(|$)/i.test(type.name);
}

function toText(value: unknown, column: ColumnSpec): string {
  const text = Number.isSafeInteger(value) ? String(value) : value;
  if (typeof text !== 'string') throw new UnfitValue('must be text');
  if (NUL_OR_LONE_SURROGATE.test(text)) throw new UnfitValue('holds a NUL or half of a Unicode character');
  const { length, name, collation } = column.type;
  const charset = (writesSpec(column.dialect).collationNamesCharset && collation?.split('_')[0]) || '';
  const [outsider] = OUTSIDE_CHARSET.get(charset)?.exec(text) ?? [];
  if (outsider) throw new UnfitValue(`holds "${outsider}", which its character set, ${charset}, lacks`);
  if (length !== undefined && text.length > length && [...text].length > length)
    throw new UnfitValue(`is longer than the ${length} characters that ${name} holds`);
  if (isPadded(column) && text.endsWith(' ')) throw new UnfitValue(`would lose its last spaces in ${name}`);
  return text;
}

function toBoolean(value: unknown): boolean {
  const text = typeof value === 'object' ? '' : String(value).trim().toLowerCase();
  if (text === 'true' || text === '1') return true;
  if (text === 'false' || text === '0') return false;
  throw new UnfitValue('must be true or false');
}

function toMember(value: unknown, { type }: ColumnSpec): string {
  const member = type.members?.find((each) => each === value);
  if (member === undefined) throw new UnfitValue(`must be one of ${JSON.stringify(type.members)}`);
  return member;
}

function toUuid(value: unknown): string {
  const groups = typeof value === 'string' ? UUID.exec(value.trim().toLowerCase()) : null;
  if (!groups) throw new UnfitValue('must be a UUID');
  return groups.slice(1).join('-');
}

function toBytes(value: unknown, { type }: ColumnSpec): string {
  if (typeof value !== 'string' || !/^\\x[\da-f]*$/i.test(value) || value.length % 2 === 1)
    throw new UnfitValue('must be bytes in hexadecimal, as in \\xc0ffee');
  const size = value.length / 2 - 1;
  const [, varies, declared] = /^(var)?binary\((\d+)\)/i.exec(type.name) ?? [];
  if (declared && (varies ? size > Number(declared) : size !== Number(declared)))
    throw new UnfitValue(`would be cut or padded by ${type.name}`);
  return value.toLowerCase();
}

/** Some engines print a value of any type as text that reads back as the same value. */
export const printsAnyType = ({ dialect }: ColumnSpec): boolean => writesSpec(dialect).printsAnyType;

/** No declared field has such a type. Only an undo writes one, restoring what the engine printed. */
function toPrinted(value: unknown, column: ColumnSpec): string {
  if (typeof value === 'string' && printsAnyType(column)) return value;
  throw new UnfitValue(`is of a type that Countersign cannot check (${column.type.name || 'undeclared'})`);
}

const CONVERTERS: Record<TypeFamily, (value: unknown, column: ColumnSpec) => Json> = {
  integer: toInteger,
  decimal: toDecimal,
  float: toFloat,
  text: toText,
  boolean: toBoolean,
  date: toDate,
  time: toTime,
  timestamp: toTimestamp,
  timestamptz: toInstant,
  uuid: toUuid,
  json: toDocument,
  enum: toMember,
  binary: toBytes,
  other: toPrinted,
};

/** The one spelling of `value` in this column. Throws `UnfitValue` unless the column would keep it exactly. */
export function normalise(value: unknown, column: ColumnSpec): Json {
  if (value === null || isSetNull(value)) {
    if (!column.nullable) throw new UnfitValue('cannot be NULL');
    return null;
  }
  const { currency, type } = column;
  const convert = CONVERTERS[type.family];
  if (currency !== null) return { amount: String(convert(amountOf(value, currency), column)), currency };
  const normal = convert(value, column);
  if ((type.family === 'json' ? textOfDocument(normal) : String(normal)).length > LONGEST_VALUE)
    throw new UnfitValue(`is longer than the limit of ${LONGEST_VALUE} characters`);
  return normal;
}

/** `normalise`, with the failure as a value. */
export function tryNormalise(value: unknown, column: ColumnSpec): Json | UnfitValue {
  return orUnfit(() => normalise(value, column));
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
  const normal = orUnfit(() => {
    if (column.type.family === 'json') return documentFromText(String(raw));
    if (typeof raw === 'string') return normalise(isPadded(column) ? withoutPadding(raw) : raw, column);
    if (typeof raw !== 'number') return normalise(raw, column);
    const isSingle = column.type.family === 'float' && isSinglePrecision(column);
    return normalise(String(isSingle ? shortestSingle(raw) : raw), column);
  });
  if (!(normal instanceof UnfitValue)) return normal;
  return column.type.family === 'json' ? { $json: String(raw) } : raw;
}

function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

/** Exact equality of two normal forms, whatever the engine's collation would say. */
export function sameValue(left: Json, right: Json): boolean {
  return left === right || (typeof left === 'object' && canonicalJson(left) === canonicalJson(right));
}

/** One column's stored value as another column would hold it. */
export function carryOver(value: Json, to: ColumnSpec): Json | UnfitValue {
  return tryNormalise(typeof value === 'number' && to.type.family !== 'json' ? String(value) : value, to);
}
