import type { ColumnType } from '../sql/catalog.js';

export function integerRange(bits: number, signed = true): NonNullable<ColumnType['range']> {
  const size = 1n << BigInt(signed ? bits - 1 : bits);
  return { min: signed ? String(-size) : '0', max: String(size - 1n) };
}

/** The labels of `enum('a','b''c')`. */
export function enumMembers(type: string): string[] {
  return [...type.matchAll(/'((?:[^']|'')*)'/g)].map(([, label = '']) => label.replaceAll("''", "'"));
}

/** Runs one of the gateway's own queries. */
export type OwnQuery = <Row>(sql: string) => Promise<Row[]>;

/** Rows as objects, for the gateway's own queries, whose shape their author knows. */
export function namedRows<Row>(result: {
  readonly columns: readonly { readonly name: string }[];
  readonly rows: readonly (readonly unknown[])[];
}): Row[] {
  return result.rows.map(
    (row) => Object.fromEntries(result.columns.map(({ name }, index) => [name, row[index]])) as Row,
  );
}
