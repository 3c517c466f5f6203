// How each engine reads many rows of values from a few parameters. A parameter for each value costs several
// times the write itself, and passes an engine's limit on their number.
import type { Parameter } from '../../engines/engine.js';
import type { ColumnType, TypeFamily } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';

export const GIVEN = 'countersign_given';

export interface GivenColumn {
  readonly type: ColumnType;
  readonly values: readonly Parameter[];
}

export interface RowSource {
  /** A table named `GIVEN`. `place` adds a parameter, and gives its placeholder. */
  table(columns: readonly GivenColumn[], place: (text: string) => string): string;
  /** A row's place among them, from 1. */
  readonly position: string;
  /** A column's value, which the engine then converts as it would a parameter. */
  value(index: number, type: ColumnType): string;
  /** True only of two values that no collation could tell apart, or two NULLs. */
  same(stored: string, given: string, isText: boolean): string;
  /** It keeps the given rows on the outside, so that the table is searched by its index. */
  readonly join: string;
  /** How an UPDATE or a DELETE names a second table. */
  readonly changes: 'from' | 'join' | 'in';
}

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

const asText = (value: Parameter): string | null =>
  value === null || typeof value === 'string'
    ? value
    : value instanceof Uint8Array
      ? hex(value)
      : String(value);

function rowsOf<Value>(
  columns: readonly GivenColumn[],
  convert: (value: Parameter, type: ColumnType) => Value,
): Value[][] {
  return (columns[0]?.values ?? []).map((_, row) =>
    columns.map(({ values, type }) => convert(values[row] ?? null, type)),
  );
}

/** These need no name of a user's type, and no cast to them cuts a value. */
const BUILT_IN: Partial<Record<TypeFamily, string>> = {
  integer: 'int8',
  decimal: 'numeric',
  text: 'text',
  date: 'date',
};

const builtIn = ({ family, comparesLoosely }: ColumnType): string | undefined =>
  comparesLoosely ? undefined : BUILT_IN[family];

function arrayLiteral(values: readonly Parameter[]): string {
  const element = (text: string | null): string =>
    text === null ? 'NULL' : `"${/["\\]/.test(text) ? text.replace(/["\\]/g, '\\$&') : text}"`;
  return `{${values.map((value) => element(asText(value))).join(',')}}`;
}

const POSTGRES: RowSource = {
  table(columns, place) {
    const arrays = columns.map(
      ({ type, values }) => `pg_catalog.unnest(${place(arrayLiteral(values))}::${builtIn(type) ?? 'text'}[])`,
    );
    return `ROWS FROM (${arrays.join(', ')}) WITH ORDINALITY AS ${GIVEN} (${columns.map((_, index) => `c${index}`).join(', ')}, n)`;
  },
  position: `${GIVEN}.n`,
  value(index, type) {
    const value = `${GIVEN}.c${index}`;
    if (type.family === 'binary') return `pg_catalog.decode(${value}, 'hex')`;
    return builtIn(type) ? value : `CAST(${value} AS ${type.name})`;
  },
  same: (stored, given, isText) =>
    [stored, given]
      .map((value) => (isText ? `CAST(${value} AS text) COLLATE "C"` : value))
      .join(' IS NOT DISTINCT FROM '),
  join: 'JOIN',
  changes: 'from',
};

const DUCKDB: RowSource = {
  table(columns, place) {
    const lists = columns.map(
      ({ values }, index) =>
        `unnest(from_json(${place(JSON.stringify(values.map(asText)))}, '["VARCHAR"]')) AS c${index}`,
    );
    return `(SELECT unnest(range(1, ${(columns[0]?.values.length ?? 0) + 1})) AS n, ${lists.join(', ')}) AS ${GIVEN}`;
  },
  position: `${GIVEN}.n`,
  value: (index, type) =>
    type.family === 'binary' ? `unhex(${GIVEN}.c${index})` : `CAST(${GIVEN}.c${index} AS ${type.name})`,
  same: (stored, given, isText) =>
    [stored, given]
      .map((value) => (isText ? `encode(CAST(${value} AS VARCHAR))` : value))
      .join(' IS NOT DISTINCT FROM '),
  join: 'JOIN',
  changes: 'from',
};

const MYSQL: RowSource = {
  table(columns, place) {
    const paths = columns.map(
      (_, index) => `c${index} LONGTEXT CHARACTER SET utf8mb4 PATH '$[${index}]' ERROR ON ERROR`,
    );
    return `JSON_TABLE(${place(JSON.stringify(rowsOf(columns, asText)))}, '$[*]' COLUMNS (n FOR ORDINALITY, ${paths.join(', ')})) AS ${GIVEN}`;
  },
  position: `${GIVEN}.n`,
  value: (index, { family }) => (family === 'binary' ? `UNHEX(${GIVEN}.c${index})` : `${GIVEN}.c${index}`),
  same: (stored, given, isText) =>
    [stored, given]
      .map((value) => (isText ? `CAST(CONVERT(${value} USING utf8mb4) AS BINARY)` : value))
      .join(' <=> '),
  join: 'STRAIGHT_JOIN',
  changes: 'join',
};

const MAY_BE_DOUBLES: readonly TypeFamily[] = ['decimal', 'float', 'other'];

/** SQLite's own reading of a numeral can be off in the last bit, so a double goes as a whole number and a power of two. */
function exactDouble(value: number): [whole: number, power: number] {
  if (!Number.isFinite(value)) return [Math.sign(value), 1024];
  let [whole, power] = [value, 0];
  for (; !Number.isInteger(whole); power--) whole *= 2;
  for (; !Number.isSafeInteger(whole); power++) whole /= 2;
  return [whole, power];
}

const SQLITE: RowSource = {
  table(columns, place) {
    const rows = rowsOf(columns, (value) =>
      typeof value !== 'number' ? asText(value) : Number.isSafeInteger(value) ? value : exactDouble(value),
    );
    return `jsonb_each(${place(JSON.stringify(rows))}) AS ${GIVEN}`;
  },
  position: `${GIVEN}.key + 1`,
  value(index, { family }) {
    const at = (path: string): string => `(${GIVEN}.value ->> '$[${index}]${path}')`;
    if (family === 'binary') return `unhex(${at('')})`;
    return MAY_BE_DOUBLES.includes(family)
      ? `coalesce(${at('[0]')} * pow(2, ${at('[1]')}), ${at('')})`
      : at('');
  },
  same: (stored, given) => `${stored} IS ${given} COLLATE BINARY`,
  join: 'CROSS JOIN',
  changes: 'in',
};

/** No write reaches the last three. */
export const ROW_SOURCES: Readonly<Record<Dialect, RowSource>> = {
  postgres: POSTGRES,
  mysql: MYSQL,
  sqlite: SQLITE,
  duckdb: DUCKDB,
  trino: POSTGRES,
  bigquery: POSTGRES,
  snowflake: POSTGRES,
};
