import type { Json, JsonObject } from '../../common/json.js';
import type { Access } from '../../policy/access.js';
import { fullName } from '../../sql/catalog.js';
import {
  type BoundField,
  type BoundStep,
  type BoundWrite,
  isFilled,
  mayRead,
} from '../../writes/declarations/bound-write.js';
import { needsInput } from '../../writes/propose/arguments.js';
import { expectable, MOST_CITATIONS } from '../../writes/propose/given-row.js';
import { addendSpec } from '../../writes/values/amounts.js';
import { showValue } from '../../writes/values/show-value.js';
import { bareSchema, columnSchema, objectOf } from './column-schema.js';

export const LONGEST_REASON = 2000;
export const LONGEST_REQUEST_ID = 200;

interface Members {
  readonly properties: Record<string, Json>;
  readonly required: readonly string[];
}

/** The gateway sets a ruled column of a new row where the caller has only one value for it. */
function isFilledByRule({ declaration, table }: BoundStep, { column }: BoundField, access: Access): boolean {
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

function fieldSchema(field: BoundField, access: Access): JsonObject {
  const { column, description, rule } = field;
  const { min, max, oneOf, pattern } = rule.bounds ?? {};
  const limits = [
    min !== undefined && `at least ${min}`,
    max !== undefined && `at most ${max}`,
    oneOf && `one of ${oneOf.map(showValue).join(', ')}`,
    pattern !== undefined && `a whole match of /${pattern}/`,
  ].filter(Boolean);
  const bounds =
    limits.length > 0 ? `${rule.relative ? 'The result' : 'It'} must be ${limits.join(' and ')}.` : null;
  if (!rule.relative) return columnSchema(column, [description, noteOn(field, access), bounds]);
  const add = columnSchema(addendSpec(column), [
    'Added to what the row holds when the write runs. Negative subtracts.',
  ]);
  const words = [description, bounds].filter(Boolean).join(' ');
  return { ...objectOf({ add }, ['add']), ...(words !== '' && { description: words }) };
}

function rowMembers(step: BoundStep, access: Access): Members {
  const { key } = step;
  const fields = step.fields.filter(({ rule }) => !isFilled(rule));
  const mustBeGiven = fields.filter(
    (field) => field.required && !field.source && !isFilledByRule(step, field, access),
  );
  const nullable = fields.filter(
    ({ column, required, source, rule }) =>
      column.nullable && !required && !source && !rule.relative && !rule.bounds?.oneOf,
  );
  const expected = expectable(step, access).filter(
    ({ stored }) => !key.some((column) => column.stored === stored),
  );
  const properties = {
    ...(key.length > 0 && {
      key: objectOf(
        Object.fromEntries(key.map((column) => [column.name, columnSchema(column, [])])),
        key.map(({ name }) => name),
      ),
    }),
    ...(fields.length > 0 && {
      values: {
        ...objectOf(
          Object.fromEntries(fields.map((field) => [field.column.name, fieldSchema(field, access)])),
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
    ...(expected.length > 0 && {
      expect: {
        ...objectOf(Object.fromEntries(expected.map((column) => [column.name, bareSchema(column)])), []),
        description: 'What you read in the row. If it differs, nothing is filed.',
      },
    }),
    evidence: {
      type: 'array',
      items: { type: 'string' },
      maxItems: MOST_CITATIONS,
      description:
        'SELECT queries that show the reviewer where values came from. Each returns one row. Name an output column after a field (SELECT billing_city AS city FROM … WHERE id = 98), and find the row by other columns.',
    },
  };
  return {
    properties,
    required: [...(key.length > 0 ? ['key'] : []), ...(mustBeGiven.length > 0 ? ['values'] : [])],
  };
}

function stepMembers(step: BoundStep, access: Access): Members {
  const { max_rows: most, operation } = step.declaration;
  const row = rowMembers(step, access);
  if (most === 1) return row;
  const fields = step.fields.filter(({ rule, source }) => !isFilled(rule) && !source);
  const outputs = [...step.key, ...fields.map(({ column }) => column)].map(({ name }) => name).join(', ');
  const notes = [
    `In place of rows: a SELECT whose output columns are named after the key and the fields (${outputs}). Its rows are frozen for the reviewer, and never pass through you.`,
    operation === 'update' && 'Those that would not change are dropped.',
    fields.some(({ rule }) => rule.relative) && 'For a field that takes "add", select the amount to add.',
  ];
  const properties = {
    rows: { type: 'array', items: objectOf(row.properties, row.required), maxItems: most },
    from_query: { type: 'string', description: notes.filter(Boolean).join(' ') },
  };
  return { properties, required: [] };
}

/** Such as "update up to 50 rows of shop.products". */
export function actionOf({ declaration: { operation, max_rows: most }, table }: BoundStep): string {
  return operation === 'call'
    ? `call ${fullName(table)}`
    : `${operation} ${most > 1 ? `up to ${most} rows` : 'one row'} of ${fullName(table)}`;
}

function stepsMembers({ steps }: BoundWrite, access: Access): Members {
  const each = steps.map((step) => {
    const { name, description, optional, only_if: onlyIf } = step.declaration;
    const { properties, required } = stepMembers(step, access);
    const words = [
      description,
      `To ${actionOf(step)}${onlyIf === null ? '' : `, only if ${onlyIf}`}.`,
      optional && 'It may be left out.',
    ];
    return [name, { ...objectOf(properties, required), description: words.filter(Boolean).join(' ') }];
  });
  const required = steps.flatMap((step) =>
    step.declaration.optional || !needsInput(step) ? [] : (step.declaration.name ?? []),
  );
  return {
    properties: { steps: objectOf(Object.fromEntries(each), required) },
    required: required.length > 0 ? ['steps'] : [],
  };
}

/** It names no table or column that the caller may not read, beyond the write's own. */
export function inputSchemaOf(write: BoundWrite, access: Access): JsonObject {
  const { properties, required } = write.declaration.steps
    ? stepsMembers(write, access)
    : stepMembers(write.steps[0] as BoundStep, access);
  return objectOf(
    {
      ...properties,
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
    required,
  );
}
