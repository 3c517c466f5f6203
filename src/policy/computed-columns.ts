import type { CatalogColumn } from '../sql/catalog.js';

/** The names, lower-cased, with those of the columns that the database computes from them. */
export function withComputedColumns(
  hidden: Iterable<string>,
  columns: readonly CatalogColumn[],
): Set<string> {
  const names = new Set(Array.from(hidden, (name) => name.toLowerCase()));
  // A Set's loop reaches what is added during it, so columns computed from computed ones are found too.
  for (const name of names)
    for (const column of columns) if (isComputedFrom(column, name)) names.add(column.name.toLowerCase());
  return names;
}

/** Searches the text, so that an expression which the parser cannot read still counts. */
export function isComputedFrom(column: CatalogColumn, name: string): boolean {
  if (!column.expression) return false;
  const escaped = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/["`]/g, '$&+');
  return new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, 'iu').test(column.expression);
}
