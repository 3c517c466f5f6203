import type { Writes } from '../questions/writes.js';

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
};
