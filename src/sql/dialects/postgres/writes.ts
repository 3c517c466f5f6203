import type { Writes } from '../questions/writes.js';
import { printing } from './printing.js';

export const writes: Writes = {
  instantRange: null,
  longTextType: 'TEXT',
  tableOptions: '',
  roles: 'name',
  padsFixedText: true,
  collationNamesCharset: false,
  printsAnyType: true,
  booleanIsTinyint: false,
  storesDecimalsAsDoubles: false,
  hasIdentityColumns: true,
  hasRowSecurity: true,
  lockNeedsUpdatePrivilege: true,
  guardsSchemasAndSequences: true,
  numbersPlaceholders: true,
  storesBooleansAsNumbers: false,
  readsZones: true,
  comparesTextAsDouble: false,
  printsSinglesShort: false,
  rowLocks: { exclusive: ' FOR UPDATE', shared: ' FOR SHARE' },
  replacesOnConflict: false,
  hasReturning: true,
  stampsCatalogRows: true,
  zoneSwitch: { toUtc: "SET LOCAL TimeZone = 'UTC'", back: 'SET LOCAL TimeZone TO DEFAULT' },
  typedValue: (place, { name, collation }) =>
    `CAST(${place} AS ${name})${collation ? ` COLLATE ${printing.quoteName(collation)}` : ''}`,
};
