// Rows as a write would leave them, as a table in a query. What a row keeps is read where it is stored.
import type { Json } from '../../common/json.js';
import { isComputedFrom } from '../../policy/computed-columns.js';
import type { CatalogColumn, CatalogTable } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { quoteName } from '../../sql/print/quote.js';
import { quoteTable } from '../target/given.js';
import { type Cell, type ColumnSpec, specOf } from '../values/column-spec.js';
import { flagColumn, listed, typed } from './lists.js';

/** `value` is undefined where only the execution will tell. It is never Money. */
export interface Setting {
  readonly value: Json | undefined;
}

export interface WouldBeRow {
  /** Empty for a new row. */
  readonly key: readonly Cell[];
  /** By stored column. */
  readonly set: ReadonlyMap<string, Setting>;
}

export interface Shape {
  readonly dialect: Dialect;
  readonly table: CatalogTable;
  /** The types under PostgreSQL's domains, by column. A cast to the domain itself would fail on a bad value. */
  readonly baseTypes?: Readonly<Record<string, string>>;
}

/** The column that gives a row's place among those asked for. */
export const PLACE = 'countersign_place';

const isFormula = ({ expression }: CatalogColumn): boolean => expression !== undefined;

/** The columns, with those that the database computes them from. */
export function withInputs({ columns }: CatalogTable, names: readonly string[]): CatalogColumn[] {
  const named = columns.filter(({ name }) => names.includes(name));
  return columns.filter((each) =>
    named.some((column) => column === each || isComputedFrom(column, each.name)),
  );
}

/** Whether all these columns of the row can be told now. They come from `withInputs`. */
export const isKnown = ({ key, set }: WouldBeRow, columns: readonly CatalogColumn[]): boolean =>
  columns.every((column) => {
    const setting = set.get(column.name);
    if (setting) return setting.value !== undefined;
    return key.length > 0 || isFormula(column) || !(column.hasDefault || column.generated);
  });

function specIn({ dialect, baseTypes = {} }: Shape, column: CatalogColumn): ColumnSpec {
  const name = Object.hasOwn(baseTypes, column.name) ? baseTypes[column.name] : undefined;
  return specOf(name ? { ...column, type: { ...column.type, name } } : column, dialect);
}

/** A FROM item under the table's own name, with `PLACE` and these columns. The rows that have a key share its columns. */
export function wouldBe(
  shape: Shape,
  columns: readonly CatalogColumn[],
  rows: readonly WouldBeRow[],
): string {
  const { dialect, table } = shape;
  const quoted = (name: string): string => quoteName(name, dialect);
  const specs: ColumnSpec[] = [];
  const readers: ((row: WouldBeRow) => Json)[] = [];
  const sent = (spec: ColumnSpec, read: (row: WouldBeRow) => Json): string => {
    readers.push(read);
    return `given.v${specs.push(spec) - 1}`;
  };

  let readsStored = false;
  const items = columns
    .filter((column) => !isFormula(column))
    .map((column) => {
      const { name } = column;
      const keeps = (row: WouldBeRow): boolean => row.key.length > 0 && !row.set.has(name);
      const [spec, kept] = [specIn(shape, column), `kept.${quoted(name)}`];
      readsStored ||= rows.some(keeps);
      if (rows.every(keeps)) return `${kept} AS ${quoted(name)}`;
      const given = sent(spec, (row) => row.set.get(name)?.value ?? null);
      if (!rows.some(keeps)) return `${given} AS ${quoted(name)}`;
      const isKept = sent(flagColumn(dialect), (row) => Number(keeps(row)));
      return `${typed(`CASE WHEN ${isKept} = 1 THEN ${kept} ELSE ${given} END`, spec)} AS ${quoted(name)}`;
    });
  const key = readsStored ? (rows.find((row) => row.key.length > 0)?.key ?? []) : [];
  const matches = key.map(
    ({ column }, index) =>
      `kept.${quoted(column.stored)} = ${sent(column, (row) => row.key[index]?.value ?? null)}`,
  );
  const given = listed(
    dialect,
    specs,
    rows.map((row) => readers.map((read) => read(row))),
  );
  const join =
    matches.length > 0 ? ` LEFT JOIN ${quoteTable(table, dialect)} AS kept ON ${matches.join(' AND ')}` : '';
  const plain = `(SELECT ${[`given.n AS ${PLACE}`, ...items].join(', ')} FROM ${given} AS given${join}) AS ${quoted(table.name)}`;
  const formulas = columns
    .filter(isFormula)
    .map((column) => `${typed(`(${column.expression})`, specIn(shape, column))} AS ${quoted(column.name)}`);
  return formulas.length === 0
    ? plain
    : `(SELECT ${quoted(table.name)}.*, ${formulas.join(', ')} FROM ${plain}) AS ${quoted(table.name)}`;
}
