import type { TypedColumn } from '../../codecs/codec.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { CatalogColumn } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';

/** All that is needed to check a value for one column. It is plain JSON, so an entry can carry it. */
export interface ColumnSpec extends TypedColumn {
  /** As the contract and the Affidavit spell it. */
  readonly name: string;
  /** As the database spells it. */
  readonly stored: string;
  readonly nullable: boolean;
  /** The database derives it from other columns, so a restored row leaves it out. */
  readonly computed: boolean;
  /** Set on a Money field. */
  readonly currency: string | null;
}

export interface Cell {
  readonly column: ColumnSpec;
  readonly value: Json;
}

export function specOf(
  column: CatalogColumn,
  dialect: Dialect,
  name = column.name,
  currency: string | null = null,
): ColumnSpec {
  const isIdentity = writesSpec(dialect).hasIdentityColumns && column.expression === undefined;
  return {
    name,
    stored: column.name,
    dialect,
    type: column.type,
    nullable: column.nullable,
    computed: column.generated && !isIdentity,
    currency,
  };
}

export function cellNamed(cells: readonly Cell[], name: string): Cell | undefined {
  return cells.find(({ column }) => column.name === name);
}

export function cellStoredIn(cells: readonly Cell[], stored: string): Cell | undefined {
  return cells.find(({ column }) => column.stored === stored);
}

export function valuesOf(cells: readonly Cell[]): Record<string, Json> {
  return Object.fromEntries(cells.map(({ column, value }) => [column.name, value]));
}

export const cellsFrom = (columns: readonly ColumnSpec[], values: JsonObject = {}): Cell[] =>
  columns.map((column) => ({ column, value: values[column.name] ?? null }));

/** Equal for cells of the same values, in the same order. */
export const identityOf = (cells: readonly Cell[]): string => JSON.stringify(cells.map(({ value }) => value));
