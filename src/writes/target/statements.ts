// The only SQL that changes data. Names come from the catalog, and values are always parameters.

import type { TablePolicy } from '../../policy/table-policy.js';
import type { TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { printExpression } from '../../sql/print/print.js';
import { quoteName } from '../../sql/print/quote.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { Builder, type Given, type GivenColumns, parameterOf, quoteTable, type Statement } from './given.js';
import { ROW_SOURCES } from './row-sources.js';

const ROW = 'countersign_target';

/** What a subquery calls a given row's position. */
export const POSITION = 'countersign_position';

/** SQL over a table's row, which it knows as `alias`. */
export interface RowTest {
  readonly alias: string;
  readonly condition: string;
}

export interface Selection {
  readonly table: TableName;
  readonly columns: readonly ColumnSpec[];
  /** More outputs, as SQL over the test's alias. */
  readonly expressions?: readonly string[];
  readonly lock?: 'exclusive' | 'shared' | undefined;
  /** No more than this many are needed for each given row. */
  readonly limit?: number;
}

/** True for the rows that the policy shows, of a table named by its alias. */
export const conditionOf = ({ rows }: TablePolicy, dialect: Dialect): string =>
  rows ? `(${printExpression(rows.condition, dialect)})` : '1 = 1';

/** The rows that the given cells name, each with its position last. */
export function select(dialect: Dialect, selection: Selection, given: Given, test?: RowTest): Statement {
  const { table, columns, expressions = [], lock, limit } = selection;
  const sql = new Builder(dialect, given);
  const alias = test ? quoteName(test.alias, dialect) : ROW;
  const outputs = [...columns.map((column) => sql.output(column, alias)), ...expressions, sql.position()];
  const locking = (lock && writesSpec(dialect).rowLocks?.[lock]) ?? '';
  const once = sql.isMany && limit === 1 && !locking ? 'DISTINCT ' : '';
  const within = test ? ` AND ${test.condition}` : '';
  const order = sql.isMany && locking ? ` ORDER BY ${sql.position()}` : '';
  const limiting = limit === undefined || sql.isMany ? '' : ` LIMIT ${limit}`;
  return [
    `SELECT ${once}${outputs.join(', ')} ${sql.from(table, alias)}${within}${order}${limiting}${locking}`,
    sql.parameters,
  ];
}

/** The named rows' columns, unconverted, for use as a subquery. */
export function selectFrom(
  dialect: Dialect,
  table: TableName,
  columns: readonly string[],
  keys: Given,
): Statement {
  const sql = new Builder(dialect, keys);
  const names = columns.map((column) => `${ROW}.${quoteName(column, dialect)}`);
  return [
    `SELECT ${[...names, `${sql.position()} AS ${POSITION}`].join(', ')} ${sql.from(table, ROW)}`,
    sql.parameters,
  ];
}

export interface WouldBeRows {
  readonly table: TableName;
  /** Each given row is this many cells of a key, and then those that are set. */
  readonly keyLength: number;
  /** Columns that keep what they hold in the row of that key. */
  readonly kept: readonly string[];
}

/** The positions at which the policy would show a row of these values. Null if one cannot be given its type. */
export function selectWouldBe(
  dialect: Dialect,
  { table, keyLength, kept }: WouldBeRows,
  given: Given,
  policy: TablePolicy,
): Statement | null {
  const sql = new Builder(dialect, given);
  const items = [
    `${sql.position()} AS ${POSITION}`,
    ...kept.map((name) => `${ROW}.${quoteName(name, dialect)}`),
  ];
  for (const [index, { column }] of (given.rows[0] ?? []).entries()) {
    if (index < keyLength) continue;
    const typed = sql.typed(index);
    if (typed === null) return null;
    items.push(`${typed} AS ${sql.name(column)}`);
  }
  const from = keyLength > 0 ? sql.from(table, ROW, keyLength) : `FROM ${sql.source()}`;
  return [
    `SELECT ${POSITION} FROM (SELECT ${items.join(', ')} ${from}) AS ${quoteName(policy.alias, dialect)} WHERE ${conditionOf(policy, dialect)}`,
    sql.parameters,
  ];
}

const onConflict = (dialect: Dialect): string => (writesSpec(dialect).replacesOnConflict ? ' OR ABORT' : '');

/** It lists its values, since only then does every engine number new rows in their order and without gaps. */
export function insert(
  dialect: Dialect,
  table: TableName,
  given: Given,
  returning: readonly ColumnSpec[],
): Statement {
  const sql = new Builder(dialect, given);
  const names = (given.rows[0] ?? []).map(({ column }) => sql.name(column)).join(', ');
  const values = given.rows.map((row) => `(${row.map((cell) => sql.place(parameterOf(cell))).join(', ')})`);
  // Only an undo names an identity column: it puts a deleted row back under its old key.
  const overriding = writesSpec(dialect).hasIdentityColumns ? ' OVERRIDING SYSTEM VALUE' : '';
  const outputs =
    returning.length > 0 ? ` RETURNING ${returning.map((column) => sql.output(column)).join(', ')}` : '';
  return [
    `INSERT${onConflict(dialect)} INTO ${quoteTable(table, dialect)} (${names})${overriding} VALUES ${values.join(', ')}${outputs}`,
    sql.parameters,
  ];
}

export interface Update {
  readonly table: TableName;
  /** Each given row is this many cells of a key, and then a cell for each of `set`. */
  readonly keyLength: number;
  readonly set: readonly ColumnSpec[];
  /** These are set to themselves, so that they keep their spelling, such as the last zero of a numeric's 1.50. */
  readonly held?: readonly ColumnSpec[];
  /** Each given row ends with what `set` must hold beforehand. A row that does not is passed over. */
  readonly isGuarded?: boolean;
}

export function update(
  dialect: Dialect,
  { table, keyLength, set, held = [], isGuarded }: Update,
  given: Given | GivenColumns,
): Statement {
  const sql = new Builder(dialect, given);
  const { changes, join } = ROW_SOURCES[dialect];
  const named = `${quoteTable(table, dialect)} AS ${ROW}`;
  const assignments = (prefix = ''): string =>
    [
      ...set.map((column, index) => `${prefix}${sql.name(column)} = ${sql.value(keyLength + index)}`),
      ...held.map((column) => `${prefix}${sql.name(column)} = ${ROW}.${sql.name(column)}`),
    ].join(', ');
  const condition = (): string =>
    [
      sql.matches(ROW, keyLength),
      ...(isGuarded ? set : []).map((_, index) => sql.holds(ROW, keyLength + set.length + index)),
    ].join(' AND ');
  const text =
    sql.isMany && changes === 'join'
      ? `UPDATE ${sql.source()} ${join} ${named} ON ${condition()} SET ${assignments(`${ROW}.`)}`
      : `UPDATE${onConflict(dialect)} ${named} SET ${assignments()}${sql.isMany ? ` FROM ${sql.source()}` : ''} WHERE ${condition()}`;
  return [text, sql.parameters];
}

/** Locks the rows of these keys in their order, and reads none. */
export function lockRows(dialect: Dialect, table: TableName, keys: GivenColumns): Statement {
  const sql = new Builder(dialect, keys);
  const locking = `SELECT 1 AS one ${sql.from(table, ROW)} ORDER BY ${sql.position()}${writesSpec(dialect).rowLocks?.exclusive ?? ''}`;
  return [`SELECT count(*) FROM (${locking}) AS locked`, sql.parameters];
}

export function remove(dialect: Dialect, table: TableName, keys: Given): Statement {
  const sql = new Builder(dialect, keys);
  const { changes, join } = ROW_SOURCES[dialect];
  const name = quoteTable(table, dialect);
  const key = keys.rows[0] ?? [];
  const forms = {
    one: () => `DELETE FROM ${name} WHERE ${sql.matches(name)}`,
    from: () => `DELETE FROM ${name} AS ${ROW} USING ${sql.source()} WHERE ${sql.matches(ROW)}`,
    join: () => `DELETE ${name} FROM ${sql.source()} ${join} ${name} ON ${sql.matches(name)}`,
    in: () =>
      `DELETE FROM ${name} WHERE (${key.map(({ column }) => sql.name(column)).join(', ')}) IN (SELECT ${key.map((_, index) => sql.value(index)).join(', ')} FROM ${sql.source()})`,
  };
  return [forms[sql.isMany ? changes : 'one'](), sql.parameters];
}
