import { nameKey } from '../names.js';
import type { Identifier } from '../tree.js';
import type { Cursor } from './cursor.js';

/** In BigQuery `` `dataset.table` `` is two parts. They share a `start`, by which the printer joins them again. */
export function pathParts({ dialect }: Cursor, written: Identifier): Identifier[] {
  if (dialect !== 'bigquery' || !written.name.includes('.')) return [written];
  return written.name.split('.').map((name) => ({ ...written, name, key: nameKey(name, dialect) }));
}
