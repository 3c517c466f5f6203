// MariaDB names a table's column as the query spells it, and a subquery's as the subquery does.
import type { BoundQuery } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import type { CatalogTable } from '../../sql/catalog.js';
import { construct } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { shownSlot } from './restrictions.js';
import type { PolicedScan } from './scan-subquery.js';

/** Gives an alias, in `expressions`, to each item that spells a ruled table's column in another case. */
export function keepWrittenNames(
  bound: BoundQuery,
  { spec }: Schema,
  ruled: readonly PolicedScan[],
  expressions: Map<Expr, Expr>,
): void {
  if (!spec.columns.tableColumnNamedAsWritten) return;
  const tables = ruled.filter(({ policy }) => (policy.table as CatalogTable).kind === 'table');
  const sources = new Set(tables.map(({ scan }) => scan.source));
  for (const { expr, alias } of bound.blocks.flatMap(({ select }) => select.items)) {
    if (alias || expr.kind !== 'column') continue;
    const [slot] = bound.references.get(expr) ?? [];
    const written = expr.parts.at(-1)?.name;
    if (!slot || !written || slot.name === written || !sources.has(shownSlot(slot).source)) continue;
    const words = ['', ` AS ${spec.printing.quoteName(written)}`];
    expressions.set(expr, construct('special', words, [expressions.get(expr) ?? { ...expr }], expr.start));
  }
}
