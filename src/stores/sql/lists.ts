import type { Database } from './database.js';

interface List {
  /** The one parameter that holds the numbers, so that a statement's text does not depend on their count. */
  readonly value: string;
  /** What follows a column that must be one of them. */
  among(parameter: string): string;
  /** A table named `item`, with one column, `value`. */
  table(parameter: string): string;
}

export function itemsOf(dialect: Database['dialect'], numbers: readonly number[]): List {
  return dialect === 'sqlite'
    ? {
        value: `[${numbers}]`,
        among: (parameter) => `IN (SELECT value FROM json_each(${parameter}))`,
        table: (parameter) => `json_each(${parameter}) AS item`,
      }
    : {
        value: `{${numbers}}`,
        among: (parameter) => `= ANY (${parameter}::bigint[])`,
        table: (parameter) => `unnest(${parameter}::bigint[]) AS item (value)`,
      };
}
