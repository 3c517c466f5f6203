// A type's file holds the form in which every engine's reads give it, and the codec that takes that form back.
import type { Json } from '../common/json.js';
import type { ColumnType } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';

export interface TypedColumn {
  readonly dialect: Dialect;
  readonly type: ColumnType;
}

/** A value that its column would refuse, round or cut. The message follows the column's name. */
export class UnfitValue extends Error {
  override name = 'UnfitValue';
}

/** No method is given SQL's NULL. All but `parameter` throw `UnfitValue`. */
export interface Codec {
  /** The one spelling of a value, which entries store and cards show. It is its own normal form. */
  normal(value: unknown, column: TypedColumn): Json;
  /** Readies for `normal` what an agent or a reviewer sent. */
  given?(value: unknown, column: TypedColumn): unknown;
  /** Readies for `normal` what a read gave. */
  stored?(raw: Json, column: TypedColumn): unknown;
  /** What the database is sent for a normal form. By default, its text. */
  parameter?(value: Json, column: TypedColumn): string | number | Uint8Array;
}
