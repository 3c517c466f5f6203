import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';

/** Some engines print a value of any type as text that reads back as the same value. */
export const printsAnyType = ({ dialect }: TypedColumn): boolean => writesSpec(dialect).printsAnyType;

/** Any other type. No declared field has one: only an undo writes it, restoring what the engine printed. */
export const printed: Codec = {
  normal(value, column) {
    if (typeof value === 'string' && printsAnyType(column)) return value;
    throw new UnfitValue(`is of a type that Countersign cannot check (${column.type.name || 'undeclared'})`);
  },
  // A SQLite column with no type finds a number only by a number.
  parameter: (value) => (typeof value === 'number' ? value : String(value)),
};
