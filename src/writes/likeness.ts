import type { JsonObject } from '../common/json.js';
import { deriveId } from '../protocol/canonical.js';
import { fullName } from '../sql/catalog.js';
import type { Step } from './rows/row.js';
import type { Cell } from './values/column-spec.js';

const byStoredName = (cells: readonly Cell[]): JsonObject =>
  Object.fromEntries(cells.map(({ column, value }) => [column.stored, value]));

/**
 * Equal for entries that would do the same to one database, whoever proposed them and through whichever write.
 * Many rows count as they were proposed, so they need not be at hand.
 */
export function likenessOf(queue: string | null, steps: readonly Step[]): string {
  const [only, ...others] = steps.map(({ filed: { table, operation, key, many }, rows }) => ({
    table: fullName(table),
    operation,
    key: byStoredName(key),
    values: many?.likeness ?? byStoredName(rows[0]?.cells ?? []),
  }));
  return deriveId({ queue, ...only, ...(others.length > 0 && { others }) });
}
