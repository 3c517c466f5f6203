import type { Writes } from '../questions/writes.js';

export const writes: Writes = {
  instantRange: null,
  longTextType: 'TEXT',
  tableOptions: '',
  roles: 'none',
  padsFixedText: false,
  collationNamesCharset: false,
  printsAnyType: true,
  booleanIsTinyint: false,
  storesDecimalsAsDoubles: false,
  hasIdentityColumns: false,
  hasRowSecurity: false,
  lockNeedsUpdatePrivilege: false,
  guardsSchemasAndSequences: false,
  numbersPlaceholders: true,
  storesBooleansAsNumbers: false,
  readsZones: true,
  comparesTextAsDouble: false,
  printsSinglesShort: false,
  rowLocks: null,
  replacesOnConflict: false,
  hasReturning: true,
  stampsCatalogRows: false,
  zoneSwitch: null,
  typedValue: (place, { name, collation }) =>
    `CAST(${place} AS ${name})${collation ? ` COLLATE ${collation}` : ''}`,
};
