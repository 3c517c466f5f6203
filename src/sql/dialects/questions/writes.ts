/** How an engine stores a value, and what a write needs of it. */
export interface Writes {
  /** The instants that a column holds, in UTC. Null if it holds the years 1 to 9999. */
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
}
