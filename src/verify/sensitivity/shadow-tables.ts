import type { Access } from '../../policy/access.js';
import type { Metric } from '../../semantic/model.js';
import { foldName, partsOf } from '../../semantic/names.js';
import { tablesIn } from '../../semantic/sql/nodes.js';
import { inDialect, orNull } from '../../semantic/sql/tokens.js';
import type { Dialect } from '../../sql/dialect.js';
import { parse } from '../../sql/syntax/parse.js';

/** A sentence for each table that a shadow reads and the caller cannot. `withTargets` adds those that they replace. */
export function shadowTableFaults(
  metric: Pick<Metric, 'name' | 'sensitivity'>,
  access: Access,
  dialect: Dialect,
  withTargets = false,
): string[] {
  const canRead = (table: string): boolean => {
    const parts = partsOf(table);
    return parts.length > 1
      ? access.findWritten(parts) !== null
      : access.tables.some((each) => foldName(each.name) === foldName(parts.join()));
  };
  return metric.sensitivity.flatMap(({ name, shadow }) => {
    const query = orNull(() => inDialect(dialect, shadow.sql, () => parse(shadow.sql, dialect)));
    return [...new Set([...(withTargets ? [shadow.table] : []), ...(query ? tablesIn(query) : [])])]
      .filter((table) => !canRead(table))
      .map(
        (table) => `The shadow of ${metric.name}'s "${name}" names ${table}, which the caller cannot read.`,
      );
  });
}
