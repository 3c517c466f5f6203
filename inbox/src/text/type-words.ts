import type { FieldView } from '../api/types.js';
import { counted } from './words.js';

type FieldType = NonNullable<FieldView['type']>;

// The browser's own pickers for times drop the zone and the microseconds, so these are typed.
const WORDS: Record<FieldType['family'], (type: FieldType) => string> = {
  text: ({ length }) => (length === undefined ? 'Text' : `Text, up to ${counted(length, 'character')}`),
  integer: () => 'A whole number',
  decimal: ({ scale }) => {
    if (scale === undefined) return 'A number';
    return scale > 0 ? `A number with up to ${counted(scale, 'decimal place')}` : 'A whole number';
  },
  float: () => 'A number',
  date: () => 'A date',
  time: () => 'As in 14:30:00',
  timestamp: () => 'As in 2026-03-01T14:30:00',
  timestamptz: () => 'As in 2026-03-01T14:30:00Z',
  uuid: () => 'An identifier, as in 123e4567-e89b-12d3-a456-426614174000',
  json: () => 'A JSON document',
  binary: () => 'Bytes, as in \\xc0ffee',
  boolean: () => '',
  enum: () => '',
  other: () => '',
};

function boundsInWords({ min, max }: NonNullable<FieldView['bounds']>): string {
  if (min !== undefined && max !== undefined) return `from ${min} to ${max}`;
  return (min !== undefined && `at least ${min}`) || (max !== undefined && `at most ${max}`) || '';
}

/** What may be typed for a field. Empty where the input itself shows it. */
export function whatFits({ type, relative, bounds }: FieldView): string[] {
  if (!type) return [];
  if (relative) return ['How much to add. To take away, start with -'];
  if (type.element) return ['A list, as in ["one", "two"]'];
  return [WORDS[type.family](type), bounds ? boundsInWords(bounds) : ''];
}
