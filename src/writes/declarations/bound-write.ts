import type { DeclaredStep, DeclaredWrite, WriteField } from '../../contract/declared-write.js';
import type { Routine } from '../../engines/routine.js';
import type { Access } from '../../policy/access.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { CatalogTable, TableName } from '../../sql/catalog.js';
import type { FieldRule } from '../attachment.js';
import type { RowTest } from '../target/statements.js';
import type { ColumnSpec } from '../values/column-spec.js';

export interface BoundSource {
  readonly table: CatalogTable;
  readonly column: ColumnSpec;
  /** The source's own columns, each named after the field or key column that it must equal. */
  readonly match: readonly ColumnSpec[];
}

export interface BoundField
  extends Pick<WriteField, 'required' | 'description' | 'require_evidence' | 'any_row'> {
  readonly column: ColumnSpec;
  /** Whether a citation of this stored column vouches for the field. */
  acceptsEvidence(table: TableName, column: string): boolean;
  /** Those columns in words, less any that the caller may not read. Null if none is left. */
  evidenceFrom(access: Access): string | null;
  /** The contract names them itself. */
  readonly listsEvidence: boolean;
  readonly source: BoundSource | null;
  readonly rule: FieldRule;
}

export interface Referent {
  readonly table: CatalogTable;
  readonly columns: readonly string[];
}

/** Columns that name a row of one of the referents. All are spelt as stored, and pair up by position. */
export interface Reference {
  readonly columns: readonly string[];
  readonly referents: readonly Referent[];
}

/** A declaration, with every name found in one catalog. */
export interface BoundWrite {
  readonly declaration: DeclaredWrite;
  readonly steps: readonly BoundStep[];
}

/** The contract gives its value, so the agent may not. */
export const isFilled = ({ fixed, now, from }: FieldRule): boolean =>
  fixed !== undefined || now !== undefined || from !== undefined;

export interface BoundStep {
  readonly declaration: DeclaredStep;
  /** For a call, the procedure, with its arguments as columns. */
  readonly table: CatalogTable;
  /** What the agent gives as `key`. Empty for a create. */
  readonly key: readonly ColumnSpec[];
  /** What identifies a row. A create that declares no key has the table's own, if there is one. */
  readonly keyColumns: readonly ColumnSpec[];
  readonly fields: readonly BoundField[];
  readonly references: readonly Reference[];
  /** With the tables that its subqueries read. */
  readonly onlyIf: (RowTest & { readonly tables: readonly TableName[] }) | null;
  readonly routine: Routine | null;
}

export const sameTable = (left: TableName, right: TableName): boolean =>
  left.schema === right.schema && left.name === right.name;

/** The item spelt exactly so, or else the only one that matches in any case. */
export function findNamed<Item>(
  items: readonly Item[],
  name: string,
  nameOf: (item: Item) => string,
): Item | undefined {
  const alike = items.filter((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  return alike.find((item) => nameOf(item) === name) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** The caller gets the column masked, or not at all. */
export const isObscured = (access: Access, table: TableName, column: string): boolean =>
  access.isBlocked(table, column) || access.isMasked(table, column);

/** Whether the caller may read the column's real values. */
export const mayRead = (access: Access, table: TableName, column: string): boolean =>
  access.canRead(table) && !isObscured(access, table, column);

/** No row rule speaks of a procedure. */
export function policyFor(access: Access, { table, routine }: BoundStep): TablePolicy {
  if (!routine) return access.policyOf(table);
  const open = { closure: null, rows: null, filtered: false, masks: new Map() };
  return { table, alias: '', ...open, rules: [], filters: [], blocks: [], grounds: [] };
}
