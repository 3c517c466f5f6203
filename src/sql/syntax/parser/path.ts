import type { Identifier } from '../tree.js';
import type { Cursor } from './cursor.js';

/** In BigQuery `` `dataset.table` `` is two parts. They share a `start`, by which the printer joins them again. */
export function pathParts(p: Cursor, written: Identifier): Identifier[] {
  if (!p.spec.names.quotesHoldPaths || !written.name.includes('.')) return [written];
  return written.name.split('.').map((name) => ({ ...written, name, key: p.spec.names.key(name) }));
}
