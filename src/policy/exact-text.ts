import type { Schema } from '../sql/bind/schema.js';
import type { ColumnType } from '../sql/catalog.js';

/** Whether `=` on a text value of this type could match other bytes, as `ACME` and `'acme '` match `acme`. */
export function comparesLoosely({ spec }: Schema, type: ColumnType | null, inView: boolean): boolean {
  const { plainTextIsExact } = spec.policy;
  if (plainTextIsExact === 'never' || (plainTextIsExact === 'in-tables' && inView)) return true;
  return type?.family !== 'enum' && (type?.family !== 'text' || type.comparesLoosely === true);
}
