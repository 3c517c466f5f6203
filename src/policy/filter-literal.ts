// A contract's filter values, as literals in the types of columns.
import { ExactNumber } from '../common/yaml/exact-number.js';
import type { FilterValue } from '../contract/contract.js';
import { UNKNOWN_TYPE } from '../sql/bind/column-types.js';
import type { ColumnType } from '../sql/catalog.js';
import { literal, unary } from '../sql/syntax/build.js';
import type { Expr } from '../sql/syntax/tree.js';

export const BOOLEANS = new Map([
  ['true', 'TRUE'],
  ['1', 'TRUE'],
  ['false', 'FALSE'],
  ['0', 'FALSE'],
]);

export const isNumeric = ({ family }: ColumnType): boolean =>
  family === 'integer' || family === 'decimal' || family === 'float';

function numberLiteral({ text }: ExactNumber): Expr {
  return text.startsWith('-') ? unary('-', literal('number', text.slice(1)), 0) : literal('number', text);
}

/** The value as a literal that the column compares with no conversion. Null if the column cannot hold it. */
export function filterLiteral(value: FilterValue, type: ColumnType | null): Expr | null {
  const text = String(value);
  if (type?.family === 'boolean') {
    const truth = BOOLEANS.get(text.toLowerCase());
    return truth ? literal('boolean', truth) : null;
  }
  // SQLite's columns with no type convert nothing, so there the contract's own type stands.
  const untyped =
    type === null || type === UNKNOWN_TYPE || type.name === '' || type.name.toUpperCase() === 'ANY';
  if (untyped ? typeof value === 'string' : !isNumeric(type)) return literal('string', text);
  const number = ExactNumber.parse(text);
  return number && (type?.family !== 'integer' || !number.text.includes('.')) ? numberLiteral(number) : null;
}
