// What the built-in masks give. No stored value is read, so a refusal tells nothing of one.
import type { Json } from '../../common/json.js';
import type { MaskName } from '../../contract/access-section.js';

/** `a***@example.org`, `****0142` or `****`, which no real value is likely to be. */
export const isStarred = (value: Json): boolean =>
  typeof value === 'string' && /^(?:.\*{3}@.*|\*{4}.{0,4})$/su.test(value);

const matches = (shape: RegExp) => (value: Json) => typeof value === 'string' && shape.test(value);

export const HAS_SHAPE: Readonly<Record<MaskName, (value: Json) => boolean>> = {
  email: isStarred,
  last4: isStarred,
  redact: isStarred,
  nullify: (value) => value === null,
  year: matches(/^\d{4}-01-01(?:[T ]00:00:00(?:\.0+)?Z?)?$/),
  hash: matches(/^[\da-f]{64}$/i),
};
