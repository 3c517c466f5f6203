import type { ColumnType } from '../../catalog.js';

/** How an engine stores a value, and what a write needs of it. */
export interface Writes {
  /** Dates go on before the year 1 and after 9999, as far as `-infinity` and `infinity`. */
  readonly hasEndlessCalendar: boolean;
  /** A time is one of the day, may also be `24:00:00`, or is a length of time with a sign. */
  readonly times: 'of-the-day' | 'to-midnight' | 'durations';
  readonly nonFiniteFloats: readonly string[];
  readonly hasNonFiniteDecimals: boolean;
  /** A read gives a `CHAR(n)` with the spaces that fill it. */
  readonly readsShowPadding: boolean;
  /** The instants that a column holds, in UTC. Null if it holds all of the calendar. */
  readonly instantRange: { readonly from: string; readonly to: string } | null;
  readonly longTextType: string;
  /** What makes a new table transactional, and able to hold any text. */
  readonly tableOptions: string;
  /** How a GRANT names who gets it. */
  readonly roles: 'name' | 'user-at-host' | 'none';
  /** `CHAR(n)` is filled with spaces, so a value loses its own last ones. */
  readonly padsFixedText: boolean;
  /** A collation's first word is the column's character set. */
  readonly collationNamesCharset: boolean;
  /** A value of any type prints as text that reads back as the same value. */
  readonly printsAnyType: boolean;
  /** How an array's literal is written. With `hasDimensions`, one type holds arrays of any depth, if they are not ragged. */
  readonly arrays: {
    readonly open: string;
    readonly close: string;
    readonly hasDimensions: boolean;
    bytes(hex: string): string;
  } | null;
  readonly booleanIsTinyint: boolean;
  readonly storesDecimalsAsDoubles: boolean;
  /** A generated column with no formula is one, and an undo may set it. */
  readonly hasIdentityColumns: boolean;
  /** `row_security_active` tells whether a table hides rows from the writing role. */
  readonly hasRowSecurity: boolean;
  /** Only a role that may update some column of a row can lock it. */
  readonly lockNeedsUpdatePrivilege: boolean;
  /** A role needs USAGE on them, besides its privileges on a table. */
  readonly guardsSchemasAndSequences: boolean;
  /** `$1`, `$2`…, and not `?`. */
  readonly numbersPlaceholders: boolean;
  /** How a query of the reading side names one of its parameters, from 1. */
  readonly placeInRead: (position: number) => string;
  readonly storesBooleansAsNumbers: boolean;
  /** It reads the `Z` that ends an instant. */
  readonly readsZones: boolean;
  /** It compares a number with text as doubles, which would match a 64-bit key's neighbours. */
  readonly comparesTextAsDouble: boolean;
  /** It prints only six digits of a single-precision float. */
  readonly printsSinglesShort: boolean;
  /** What ends a query that locks its rows. Null where one writing transaction runs at a time. */
  readonly rowLocks: { readonly exclusive: string; readonly shared: string } | null;
  /** A constraint can be declared to delete the other row, unless the statement says `OR ABORT`. */
  readonly replacesOnConflict: boolean;
  readonly hasReturning: boolean;
  /** A server can become a read-only replica while its connections stay open. */
  readonly failsOver: boolean;
  /** The catalog's rows carry the transaction that last changed them. */
  readonly stampsCatalogRows: boolean;
  /** Reads run in UTC, and writes in the session's zone. These switch to the one, and back. */
  readonly zoneSwitch: { readonly toUtc: string; readonly back: string } | null;
  /** A placeholder's value, made to compare as a column of this type does. Null where nothing can. */
  readonly typedValue: (place: string, type: ColumnType) => string | null;
}
