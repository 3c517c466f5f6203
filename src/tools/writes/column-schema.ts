import { isMysqlBoolean } from '../../codecs/integer.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { TypeFamily } from '../../sql/catalog.js';
import type { ColumnSpec } from '../../writes/values/column-spec.js';

const HINTS: Partial<Record<TypeFamily, string>> = {
  date: 'As in 2026-03-01.',
  time: 'As in 14:30:00.',
  timestamp: 'As in 2026-03-01T14:30:00, with no zone.',
  timestamptz: 'As in 2026-03-01T14:30:00Z.',
  uuid: 'A UUID.',
  json: 'JSON text.',
  binary: 'Hexadecimal, as in \\xc0ffee.',
};

/** Text, where a JSON number could lose digits on its way through a client. */
function typeOf(column: ColumnSpec): string {
  const { type, currency } = column;
  if (isMysqlBoolean(column)) return 'integer';
  if (currency !== null) return 'object';
  if (type.element) return 'array';
  if (type.family === 'integer')
    return type.range && Number.isSafeInteger(Number(type.range.max)) ? 'integer' : 'string';
  if (type.family === 'float') return 'number';
  return type.family === 'boolean' ? 'boolean' : 'string';
}

function hintOn(column: ColumnSpec): string | undefined {
  const { family, name } = column.type;
  if (isMysqlBoolean(column)) return '1 is true, and 0 is false.';
  if (family === 'integer') return typeOf(column) === 'string' ? 'A whole number.' : undefined;
  return family === 'decimal' ? `An exact ${name}.` : HINTS[family];
}

function limitsOf(column: ColumnSpec): JsonObject {
  const { type, currency } = column;
  const { length, members, range, element } = type;
  if (element) return { items: columnSchema({ ...column, type: element }, []) };
  if (currency !== null)
    return objectOf({ amount: { type: 'string' }, currency: { type: 'string', enum: [currency] } }, [
      'amount',
      'currency',
    ]);
  if (members) return { enum: members };
  if (range && Number.isSafeInteger(Number(range.max)))
    return { minimum: Number(range.min), maximum: Number(range.max) };
  return type.family === 'text' && length !== undefined ? { maxLength: length } : {};
}

export function columnSchema(column: ColumnSpec, notes: readonly (string | null)[]): JsonObject {
  const description = [...notes, hintOn(column)].filter(Boolean).join(' ');
  return { ...limitsOf(column), type: typeOf(column), ...(description !== '' && { description }) };
}

export function objectOf(properties: Record<string, Json>, required: readonly string[]): JsonObject {
  return {
    type: 'object',
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** With no more than a client needs to send it. */
export function bareSchema(column: ColumnSpec): JsonObject {
  const type = typeOf(column);
  return type === 'object' || type === 'array' ? { ...limitsOf(column), type } : { type };
}
