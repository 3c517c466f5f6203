import type { Slot, Source } from '../../sql/bind/bound-query.js';
import { unquotedSpelling } from '../../sql/bind/schema.js';
import type { Dialect } from '../../sql/dialect.js';
import { nameKey } from '../../sql/syntax/names.js';

/** The keys that a column named in a contract can have in a query. */
export const columnKeys = (name: string, dialect: Dialect): string[] => [
  nameKey(name, dialect),
  nameKey(unquotedSpelling(name, dialect), dialect),
];

/** The source's column of this name, if the query mentions it. */
export function mentionedColumn(source: Source, name: string, dialect: Dialect): Slot | undefined {
  const [exact = '', folded = ''] = columnKeys(name, dialect);
  const output = source.relation.index?.get(exact);
  return output ? source.slots.get(output) : (source.slots.get(exact) ?? source.slots.get(folded));
}
