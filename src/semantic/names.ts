import type { JoinEnd } from './model.js';

/** Splits at the last dot: `a.b.c` gives `a.b` and `c`, and a name with no dot gives `''` and itself. */
export function splitLast(name: string): [qualifier: string, last: string] {
  const dot = name.lastIndexOf('.');
  return [name.slice(0, Math.max(0, dot)), name.slice(dot + 1)];
}

/** Names in a semantic model match whatever their case, and however their accents were typed. */
export const foldName = (name: string): string => name.normalize().toLowerCase();

/** As files and replies write it: `schema.table.column`, or a list of them for a composite key. */
export function writeJoinEnd({ table, columns }: JoinEnd): string | string[] {
  const names = columns.map((column) => `${table}.${column}`);
  return names.length > 1 ? names : names.join();
}

/** `"db"."a".b` gives `db`, `a` and `b`. */
export const partsOf = (name: string): string[] =>
  name
    .trim()
    .replace(/["`[\]]/g, '')
    .split('.');

/** `schema.table` from a name of two or more parts. */
export const tableNameOf = (name: string): string => partsOf(name).slice(-2).join('.');
