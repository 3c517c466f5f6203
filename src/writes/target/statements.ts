// The only SQL that changes data. Names come from the catalog, and values are always parameters.

import { codecOf } from '../../codecs/codecs.js';
import { isSinglePrecision } from '../../codecs/float.js';
import { printsAnyType } from '../../codecs/printed.js';
import type { Parameter } from '../../engines/engine.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { printExpression } from '../../sql/print/print.js';
import { quoteName } from '../../sql/print/quote.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { type Cell, type ColumnSpec, cellStoredIn } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';

export type Statement = readonly [sql: string, parameters: readonly Parameter[]];

export const placeholder = (dialect: Dialect, position: number): string =>
  writesSpec(dialect).numbersPlaceholders ? `$${position}` : '?';

export const quoteTable = ({ schema, name }: TableName, dialect: Dialect): string =>
  `${quoteName(schema, dialect)}.${quoteName(name, dialect)}`;

export function parameterOf({ column, value: given }: Cell): Parameter {
  const value = withoutCurrency(given, column);
  return value === null ? null : (codecOf(column).parameter?.(value, column) ?? String(value));
}

/** Builds one statement, numbering its parameters in the order that they are asked for. */
class Builder {
  readonly parameters: Parameter[] = [];

  constructor(private readonly dialect: Dialect) {}

  name({ stored }: ColumnSpec): string {
    return quoteName(stored, this.dialect);
  }

  value(cell: Cell): string {
    return placeholder(this.dialect, this.parameters.push(parameterOf(cell)));
  }

  where(cells: readonly Cell[]): string {
    return cells.map((cell) => `${this.name(cell.column)} = ${this.comparand(cell)}`).join(' AND ');
  }

  outputs(columns: readonly ColumnSpec[]): string {
    return columns.map((column) => this.output(column)).join(', ') || '1';
  }

  private comparand(cell: Cell): string {
    const { family, scale = 0 } = cell.column.type;
    const needsCast =
      writesSpec(this.dialect).comparesTextAsDouble && (family === 'integer' || family === 'decimal');
    return needsCast ? `CAST(${this.value(cell)} AS DECIMAL(65, ${scale}))` : this.value(cell);
  }

  private output(column: ColumnSpec): string {
    const name = this.name(column);
    const { family, element } = column.type;
    if (family === 'other' && !element && printsAnyType(column)) return `CAST(${name} AS text)`;
    const losesDigits =
      writesSpec(this.dialect).printsSinglesShort && family === 'float' && isSinglePrecision(column);
    return losesDigits ? `${name} + 0e0` : name;
  }
}

export interface Selection {
  readonly table: TableName;
  readonly columns: readonly ColumnSpec[];
  readonly where: readonly Cell[];
  readonly lock?: 'exclusive' | 'shared' | undefined;
  readonly limit?: number;
}

/** True for the rows that the policy shows, of a table named by its alias. */
export const conditionOf = ({ rows }: TablePolicy, dialect: Dialect): string =>
  rows ? `(${printExpression(rows.condition, dialect)})` : '1 = 1';

export function select(dialect: Dialect, selection: Selection, policy?: TablePolicy): Statement {
  const { table, columns, where, lock, limit } = selection;
  const sql = new Builder(dialect);
  const alias = policy ? ` AS ${quoteName(policy.alias, dialect)}` : '';
  const within = policy ? ` AND ${conditionOf(policy, dialect)}` : '';
  const limiting = limit === undefined ? '' : ` LIMIT ${limit}`;
  const locking = (lock && writesSpec(dialect).rowLocks?.[lock]) ?? '';
  return [
    `SELECT ${sql.outputs(columns)} FROM ${quoteTable(table, dialect)}${alias} WHERE ${sql.where(where)}${within}${limiting}${locking}`,
    sql.parameters,
  ];
}

/** One of the policy's expressions, over one row. */
export function selectOver(
  dialect: Dialect,
  { table, alias }: TablePolicy,
  value: Expr,
  key: readonly Cell[],
): Statement {
  const sql = new Builder(dialect);
  return [
    `SELECT ${printExpression(value, dialect)} FROM ${quoteTable(table, dialect)} AS ${quoteName(alias, dialect)} WHERE ${sql.where(key)}`,
    sql.parameters,
  ];
}

export interface WouldBeRow {
  readonly table: TableName;
  readonly set: readonly Cell[];
  /** Columns that keep what they hold in the row of `key`. */
  readonly kept: readonly string[];
  readonly key: readonly Cell[];
}

/** It gives a row if the policy would show a row of these values. Null if one of them cannot be given its type. */
export function selectWouldBe(
  dialect: Dialect,
  { table, set, kept, key }: WouldBeRow,
  policy: TablePolicy,
): Statement | null {
  const sql = new Builder(dialect);
  const items = kept.map((name) => quoteName(name, dialect));
  for (const cell of set) {
    const typed = writesSpec(dialect).typedValue(sql.value(cell), cell.column.type);
    if (typed === null) return null;
    items.push(`${typed} AS ${sql.name(cell.column)}`);
  }
  const from = kept.length > 0 ? ` FROM ${quoteTable(table, dialect)} WHERE ${sql.where(key)}` : '';
  return [
    `SELECT 1 FROM (SELECT ${items.join(', ') || '1 AS one'}${from}) AS ${quoteName(policy.alias, dialect)} WHERE ${conditionOf(policy, dialect)}`,
    sql.parameters,
  ];
}

const onConflict = (dialect: Dialect): string => (writesSpec(dialect).replacesOnConflict ? ' OR ABORT' : '');

export function insert(
  dialect: Dialect,
  table: TableName,
  cells: readonly Cell[],
  returning: readonly ColumnSpec[],
): Statement {
  const sql = new Builder(dialect);
  const names = cells.map(({ column }) => sql.name(column)).join(', ');
  const values = cells.map((cell) => sql.value(cell)).join(', ');
  // Only an undo names an identity column: it puts a deleted row back under its old key.
  const overriding = writesSpec(dialect).hasIdentityColumns ? ' OVERRIDING SYSTEM VALUE' : '';
  const outputs = returning.length > 0 ? ` RETURNING ${sql.outputs(returning)}` : '';
  return [
    `INSERT${onConflict(dialect)} INTO ${quoteTable(table, dialect)} (${names})${overriding} VALUES (${values})${outputs}`,
    sql.parameters,
  ];
}

export function update(
  dialect: Dialect,
  table: TableName,
  cells: readonly Cell[],
  key: readonly Cell[],
  held: readonly Cell[],
): Statement {
  const sql = new Builder(dialect);
  // A value that the row holds already keeps its spelling, such as the last zero of a numeric's 1.50.
  const isHeld = ({ column, value }: Cell): boolean =>
    JSON.stringify(cellStoredIn(held, column.stored)?.value) === JSON.stringify(value);
  const assignments = cells
    .map((cell) => `${sql.name(cell.column)} = ${isHeld(cell) ? sql.name(cell.column) : sql.value(cell)}`)
    .join(', ');
  return [
    `UPDATE${onConflict(dialect)} ${quoteTable(table, dialect)} SET ${assignments} WHERE ${sql.where(key)}`,
    sql.parameters,
  ];
}

export function remove(dialect: Dialect, table: TableName, key: readonly Cell[]): Statement {
  const sql = new Builder(dialect);
  return [`DELETE FROM ${quoteTable(table, dialect)} WHERE ${sql.where(key)}`, sql.parameters];
}

/** One row's columns, unconverted, for use as a subquery. */
export function selectFrom(
  dialect: Dialect,
  table: TableName,
  columns: readonly string[],
  key: readonly Cell[],
): Statement {
  const sql = new Builder(dialect);
  const names = columns.map((column) => quoteName(column, dialect)).join(', ');
  return [`SELECT ${names} FROM ${quoteTable(table, dialect)} WHERE ${sql.where(key)}`, sql.parameters];
}
