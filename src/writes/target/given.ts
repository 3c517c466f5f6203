// Rows of values inside one statement. One row's values are plain parameters, and several rows' are a table.
import { codecOf } from '../../codecs/codecs.js';
import { isSinglePrecision } from '../../codecs/float.js';
import { printsAnyType } from '../../codecs/printed.js';
import type { Json } from '../../common/json.js';
import type { Parameter } from '../../engines/engine.js';
import type { TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { quoteName } from '../../sql/print/quote.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { GIVEN, ROW_SOURCES } from './row-sources.js';

export type Statement = readonly [sql: string, parameters: readonly Parameter[]];

/** Rows that have the same columns, in the same order. */
export interface Given {
  readonly rows: readonly (readonly Cell[])[];
  /** Where the first of them is in the whole list, from 0. */
  readonly first: number;
}

/** The same, by column. */
export type GivenColumns = readonly { readonly column: ColumnSpec; readonly values: readonly Json[] }[];

/** Well inside MariaDB's 16 MB for a statement, however its characters are escaped. */
const MOST_CHARACTERS = 2_000_000;

export const placeholder = (dialect: Dialect, position: number): string =>
  writesSpec(dialect).numbersPlaceholders ? `$${position}` : '?';

export const quoteTable = ({ schema, name }: TableName, dialect: Dialect): string =>
  `${quoteName(schema, dialect)}.${quoteName(name, dialect)}`;

export function parameterOf({ column, value: given }: Cell): Parameter {
  const value = withoutCurrency(given, column);
  return value === null ? null : (codecOf(column).parameter?.(value, column) ?? String(value));
}

function parametersOf(column: ColumnSpec, values: readonly Json[]): readonly Parameter[] {
  const needNothing =
    column.currency === null && (column.type.family === 'text' || column.type.family === 'integer');
  return needNothing
    ? (values as readonly Parameter[])
    : values.map((value) => parameterOf({ column, value }));
}

const sizeOf = ({ value }: Cell): number =>
  typeof value === 'string'
    ? value.length + 4
    : typeof value === 'object'
      ? JSON.stringify(value).length
      : 24;

/** As few batches as a statement's size allows. There is none for no rows. */
export function batchesOf(rows: Given['rows'], mostRows = Number.POSITIVE_INFINITY): Given[] {
  const batches: Given[] = [];
  let [first, size] = [0, 0];
  rows.forEach((row, index) => {
    for (const cell of row) size += sizeOf(cell);
    if (size < MOST_CHARACTERS && index + 1 - first < mostRows && index + 1 < rows.length) return;
    batches.push({ rows: rows.slice(first, index + 1), first });
    [first, size] = [index + 1, 0];
  });
  return batches;
}

/** Builds one statement. Its parts must be asked for in the order that they are written. */
export class Builder {
  readonly parameters: Parameter[] = [];
  readonly isMany: boolean;
  readonly #first: readonly Cell[];

  constructor(
    readonly dialect: Dialect,
    private readonly given: Given | GivenColumns,
  ) {
    this.isMany = ('rows' in given ? given.rows : (given[0]?.values ?? [])).length > 1;
    this.#first =
      'rows' in given
        ? (given.rows[0] ?? [])
        : given.map(({ column, values }) => ({ column, value: values[0] ?? null }));
  }

  name({ stored }: ColumnSpec): string {
    return quoteName(stored, this.dialect);
  }

  place(parameter: Parameter): string {
    return placeholder(this.dialect, this.parameters.push(parameter));
  }

  /** The given rows, for a FROM. */
  source(): string {
    if (!this.isMany) return `(SELECT 1 AS n) AS ${GIVEN}`;
    const { given } = this;
    const columns = this.#first.map(({ column }, index) => ({
      type: column.type,
      values: parametersOf(
        column,
        'rows' in given ? given.rows.map((row) => row[index]?.value ?? null) : (given[index]?.values ?? []),
      ),
    }));
    return ROW_SOURCES[this.dialect].table(columns, (text) => this.place(text));
  }

  /** A given row's place in its batch, from 1. */
  position(): string {
    return this.isMany ? ROW_SOURCES[this.dialect].position : '1';
  }

  /** The given cell at `index`, to be stored. */
  value(index: number): string {
    const cell = this.#first[index] as Cell;
    return this.isMany
      ? ROW_SOURCES[this.dialect].value(index, cell.column.type)
      : this.place(parameterOf(cell));
  }

  /** The same, made to compare as its column does. Null if nothing can, and the statement is then of no use. */
  typed(index: number): string | null {
    return writesSpec(this.dialect).typedValue(this.value(index), (this.#first[index] as Cell).column.type);
  }

  /** The first `count` given cells equal the columns of the row named `alias`. */
  matches(alias: string, count = this.#first.length): string {
    const equal = ({ column }: Cell, index: number): string =>
      `${alias}.${this.name(column)} = ${this.comparand(column, index)}`;
    return this.#first.slice(0, count).map(equal).join(' AND ');
  }

  /** The column of the row named `alias` holds the given cell at `index`, to the byte, or both are NULL. */
  holds(alias: string, index: number): string {
    const { column } = this.#first[index] as Cell;
    const isText = column.type.family === 'text' || column.type.family === 'enum';
    const value = isText ? this.value(index) : this.comparand(column, index);
    return ROW_SOURCES[this.dialect].same(`${alias}.${this.name(column)}`, value, isText);
  }

  /** `FROM … WHERE …`, for the rows of a table that the first `count` given cells name. */
  from(table: TableName, alias: string, count?: number): string {
    const joined = this.isMany ? `${this.source()} ${ROW_SOURCES[this.dialect].join} ` : '';
    const named = `FROM ${joined}${quoteTable(table, this.dialect)} AS ${alias}`;
    return this.isMany
      ? `${named} ON ${this.matches(alias, count)} WHERE 1 = 1`
      : `${named} WHERE ${this.matches(alias, count)}`;
  }

  /** A column as `storedValue` reads it. */
  output(column: ColumnSpec, alias?: string): string {
    const name = alias ? `${alias}.${this.name(column)}` : this.name(column);
    const { family, element } = column.type;
    if (family === 'other' && !element && printsAnyType(column)) return `CAST(${name} AS text)`;
    const losesDigits =
      writesSpec(this.dialect).printsSinglesShort && family === 'float' && isSinglePrecision(column);
    return losesDigits ? `${name} + 0e0` : name;
  }

  private comparand({ type }: ColumnSpec, index: number): string {
    const { comparesTextAsDouble, collationNamesCharset, typedValue } = writesSpec(this.dialect);
    const value = this.value(index);
    const isNumber = type.family === 'integer' || type.family === 'decimal';
    // Unlike a parameter, a column of the given rows has a collation of its own.
    const needsType = (comparesTextAsDouble && isNumber) || (collationNamesCharset && this.isMany);
    return (needsType && typedValue(value, type)) || value;
  }
}
