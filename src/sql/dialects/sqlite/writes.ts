import type { ColumnType, TypeFamily } from '../../catalog.js';
import type { Writes } from '../questions/writes.js';
import { printing } from './printing.js';

/** A date has no cast: its column keeps it as text, where a cast to its affinity would leave the year. */
const AFFINITIES: Partial<Record<TypeFamily, string>> = {
  integer: 'INTEGER',
  boolean: 'INTEGER',
  decimal: 'NUMERIC',
  float: 'REAL',
  text: 'TEXT',
};

function typedValue(place: string, { family, collation }: ColumnType): string | null {
  if (family === 'other') return null;
  const affinity = AFFINITIES[family];
  const value = affinity ? `CAST(${place} AS ${affinity})` : place;
  return collation ? `${value} COLLATE ${printing.quoteName(collation)}` : value;
}

export const writes: Writes = {
  hasEndlessCalendar: false,
  times: 'of-the-day',
  nonFiniteFloats: ['Infinity', '-Infinity'],
  hasNonFiniteDecimals: false,
  readsShowPadding: false,
  instantRange: null,
  longTextType: 'TEXT',
  tableOptions: '',
  roles: 'none',
  padsFixedText: false,
  collationNamesCharset: false,
  printsAnyType: false,
  arrays: null,
  booleanIsTinyint: false,
  storesDecimalsAsDoubles: true,
  hasIdentityColumns: false,
  hasRowSecurity: false,
  lockNeedsUpdatePrivilege: false,
  guardsSchemasAndSequences: false,
  numbersPlaceholders: false,
  placeInRead: (position) => `?${position}`,
  storesBooleansAsNumbers: true,
  readsZones: true,
  comparesTextAsDouble: false,
  printsSinglesShort: false,
  rowLocks: null,
  replacesOnConflict: true,
  hasReturning: true,
  failsOver: false,
  stampsCatalogRows: false,
  zoneSwitch: null,
  typedValue,
};
