import type { JsonObject } from '../common/json.js';
import { deriveId } from '../protocol/canonical.js';
import { fullName } from '../sql/catalog.js';
import type { WriteAttachment } from './attachment.js';
import type { Cell } from './values/column-spec.js';

const byStoredName = (cells: readonly Cell[]): JsonObject =>
  Object.fromEntries(cells.map(({ column, value }) => [column.stored, value]));

/** Equal for entries that would do the same to one database, whoever proposed them and through whichever write. */
export function likenessOf(
  queue: string | null,
  { table, operation, key }: WriteAttachment,
  values: readonly Cell[],
): string {
  const identity = {
    queue,
    table: fullName(table),
    operation,
    key: byStoredName(key),
    values: byStoredName(values),
  };
  return deriveId(identity);
}
