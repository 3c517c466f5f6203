import type { ColumnType } from '../../catalog.js';
import type { Writes } from '../questions/writes.js';

function typedValue(place: string, { family, scale = 0, collation }: ColumnType): string | null {
  switch (family) {
    case 'integer':
    case 'boolean':
    case 'decimal':
      return `CAST(${place} AS DECIMAL(65, ${scale}))`;
    case 'text':
    case 'enum':
      return collation ? `CONVERT(${place} USING ${collation.split('_', 1)[0]}) COLLATE ${collation}` : null;
    case 'date':
      return `CAST(${place} AS DATE)`;
    case 'time':
      return `CAST(${place} AS TIME(6))`;
    case 'timestamp':
    case 'timestamptz':
      return `CAST(${place} AS DATETIME(6))`;
    case 'binary':
      return `CAST(${place} AS BINARY)`;
    case 'uuid':
      return `CAST(${place} AS UUID)`;
    case 'float':
    case 'json':
    case 'other':
      return null;
  }
}

export const writes: Writes = {
  hasEndlessCalendar: false,
  times: 'durations',
  nonFiniteFloats: [],
  hasNonFiniteDecimals: false,
  readsShowPadding: false,
  instantRange: { from: '1970-01-01T00:00:01', to: '2038-01-19T03:14:07' },
  longTextType: 'LONGTEXT',
  tableOptions: 'ENGINE=InnoDB DEFAULT CHARSET=utf8mb4',
  roles: 'user-at-host',
  padsFixedText: true,
  collationNamesCharset: true,
  printsAnyType: false,
  arrays: null,
  booleanIsTinyint: true,
  storesDecimalsAsDoubles: false,
  hasIdentityColumns: false,
  hasRowSecurity: false,
  lockNeedsUpdatePrivilege: false,
  guardsSchemasAndSequences: false,
  numbersPlaceholders: false,
  placeInRead: (position) => `@countersign_${position}`,
  storesBooleansAsNumbers: true,
  readsZones: false,
  comparesTextAsDouble: true,
  printsSinglesShort: true,
  rowLocks: { exclusive: ' FOR UPDATE', shared: ' LOCK IN SHARE MODE' },
  replacesOnConflict: false,
  hasReturning: false,
  failsOver: true,
  stampsCatalogRows: false,
  zoneSwitch: null,
  typedValue,
};
