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
};
