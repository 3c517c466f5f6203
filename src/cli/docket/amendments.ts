import { SET_NULL } from '../../codecs/json.js';
import type { Json, JsonObject } from '../../common/json.js';
import { findNamed } from '../../writes/declarations/bound-write.js';
import { ReviewError } from '../../writes/review/review-error.js';
import type { FieldView, ReviewView } from '../../writes/review/review-view.js';

export interface AmendmentFlags {
  readonly amend?: readonly string[];
  readonly setNull?: readonly string[];
  readonly clear?: readonly string[];
}

/** A declared write reads text by its column's type. A host's field keeps the JSON type that it has. */
function amendedValue(text: string, { name, type, after }: FieldView): Json {
  if (type) return type.family === 'json' ? { $json: text } : text;
  if (typeof after === 'string' || after === null) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new ReviewError(
      'amendment-invalid',
      `${name} must be JSON, like its proposed ${JSON.stringify(after)}.`,
    );
  }
}

export function amendmentsFrom(
  { amend = [], setNull = [], clear = [] }: AmendmentFlags,
  { fields }: ReviewView,
): JsonObject {
  const amendments = new Map<string, Json>();
  const add = (written: string, value: (field: FieldView) => Json): void => {
    const field = findNamed(fields, written.trim(), ({ name }) => name);
    const proposed = fields.map(({ name }) => name).join(', ') || 'none';
    if (!field)
      throw new ReviewError(
        'amendment-invalid',
        `${written} is not one of the proposed fields: ${proposed}.`,
      );
    if (amendments.has(field.name))
      throw new ReviewError('amendment-invalid', `${field.name} is corrected twice.`);
    amendments.set(field.name, value(field));
  };
  for (const pair of amend) {
    const equals = pair.indexOf('=');
    if (equals < 1) throw new ReviewError('invalid-request', `--amend takes FIELD=VALUE, not "${pair}".`);
    add(pair.slice(0, equals), (field) => amendedValue(pair.slice(equals + 1), field));
  }
  for (const name of setNull)
    add(name, ({ type }) => {
      if (type) return SET_NULL;
      throw new ReviewError(
        'amendment-invalid',
        '--set-null is for declared writes. Use --clear on this entry.',
      );
    });
  for (const name of clear) add(name, () => null);
  return Object.fromEntries(amendments);
}
