import type { Writes } from '../questions/writes.js';

export const writes: Writes = {
  instantRange: { from: '1970-01-01T00:00:01', to: '2038-01-19T03:14:07' },
  longTextType: 'LONGTEXT',
  tableOptions: 'ENGINE=InnoDB DEFAULT CHARSET=utf8mb4',
  roles: 'user-at-host',
  padsFixedText: true,
  collationNamesCharset: true,
  printsAnyType: false,
  booleanIsTinyint: true,
  storesDecimalsAsDoubles: false,
  hasIdentityColumns: false,
  hasRowSecurity: false,
  lockNeedsUpdatePrivilege: false,
  guardsSchemasAndSequences: false,
};
