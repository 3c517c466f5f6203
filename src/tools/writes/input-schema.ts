import { isMysqlBoolean } from '../../codecs/integer.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { Access } from '../../policy/access.js';
import { fullName, type TypeFamily } from '../../sql/catalog.js';
import { type BoundField, type BoundWrite, mayRead } from '../../writes/declarations/bound-write.js';
import type { ColumnSpec } from '../../writes/values/column-spec.js';

export const MOST_CITATIONS = 20;
export const LONGEST_REASON = 2000;
export const LONGEST_REQUEST_ID = 200;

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

function columnSchema(column: ColumnSpec, notes: readonly (string | null)[]): JsonObject {
  const description = [...notes, hintOn(column)].filter(Boolean).join(' ');
  return { ...limitsOf(column), type: typeOf(column), ...(description !== '' && { description }) };
}

function objectOf(properties: Record<string, Json>, required: readonly string[]): JsonObject {
  return {
    type: 'object',
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** The gateway sets a ruled column of a new row where the caller has only one value for it. */
function isFilledByRule({ declaration, table }: BoundWrite, { column }: BoundField, access: Access): boolean {
  return (
    declaration.operation === 'create' && access.policyOf(table).rows?.fixedValues.has(column.stored) === true
  );
}

function noteOn(field: BoundField, access: Access): string | null {
  const { source } = field;
  if (source) {
    const isVisible = mayRead(access, source.table, source.column.stored);
    return `Leave it out: the gateway looks it up${isVisible ? ` in ${fullName(source.table)}.${source.column.stored}` : ''}.`;
  }
  const from = field.evidenceFrom(access);
  if (field.require_evidence) return `Needs evidence from ${from ?? 'a column that you may not read'}.`;
  return field.listsEvidence && from ? `Evidence can come from ${from}.` : null;
}

/** It names no table or column that the caller may not read, beyond the write's own. */
export function inputSchemaOf(write: BoundWrite, access: Access): JsonObject {
  const { key, fields } = write;
  const mustBeGiven = fields.filter(
    (field) => field.required && !field.source && !isFilledByRule(write, field, access),
  );
  const values = fields.map((field) => [
    field.column.name,
    columnSchema(field.column, [field.description, noteOn(field, access)]),
  ]);
  const nullable = fields.filter(({ column, required, source }) => column.nullable && !required && !source);
  return objectOf(
    {
      ...(key.length > 0 && {
        key: objectOf(
          Object.fromEntries(key.map((column) => [column.name, columnSchema(column, [])])),
          key.map(({ name }) => name),
        ),
      }),
      ...(fields.length > 0 && {
        values: {
          ...objectOf(
            Object.fromEntries(values),
            mustBeGiven.map(({ column }) => column.name),
          ),
          description: 'Only the fields given here are written.',
        },
      }),
      ...(nullable.length > 0 && {
        set_null: {
          type: 'array',
          items: { type: 'string', enum: nullable.map(({ column }) => column.name) },
          description: 'The fields to set to NULL.',
        },
      }),
      evidence: {
        type: 'array',
        items: { type: 'string' },
        maxItems: MOST_CITATIONS,
        description:
          'SELECT queries that show the reviewer where values came from. Each returns one row. Name an output column after a field (SELECT billing_city AS city FROM … WHERE id = 98), and find the row by other columns.',
      },
      reason: {
        type: 'string',
        maxLength: LONGEST_REASON,
        description: 'Why, for the reviewer. Always give one.',
      },
      request_id: {
        type: 'string',
        maxLength: LONGEST_REQUEST_ID,
        description:
          'The same call never files twice. Give a new request_id only to propose the same thing again on purpose.',
      },
    },
    [...(key.length > 0 ? ['key'] : []), ...(mustBeGiven.length > 0 ? ['values'] : [])],
  );
}
