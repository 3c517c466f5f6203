// A query of many rows does not show where each value is from, so each is sought among the rows of its own target.
import type { Json } from '../../common/json.js';
import type { CatalogTable } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { listed } from '../looking/lists.js';
import { quoteTable } from '../target/given.js';
import { conditionOf } from '../target/statements.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { pathsBetween } from './owner-paths.js';
import type { Naming } from './row-labels.js';

export interface Shown {
  readonly key: readonly Cell[];
  /** As `column` holds it. */
  readonly value: Json;
}

/** For each, whether foreign keys lead from `table` to `target`, and no row that is the target row's own holds the value. */
export async function areAnothers(
  { looker, catalog, access }: Naming,
  table: CatalogTable,
  column: ColumnSpec,
  target: CatalogTable,
  shown: readonly Shown[],
): Promise<boolean[]> {
  const { dialect } = catalog;
  const key = shown[0]?.key.map((cell) => cell.column) ?? [];
  const paths = table === target ? [[]] : pathsBetween(table, target, catalog);
  if (key.length === 0 || paths.length === 0) return shown.map(() => false);
  const of = (alias: string, name = ''): string => `${alias}.${quoteName(name, dialect)}`;
  const policy = access.policyOf(table);
  const start = quoteName(policy.alias, dialect);
  const list = listed(
    dialect,
    [column, ...key],
    shown.map((each) => [each.value, ...each.key.map(({ value }) => value)]),
  );
  const own = new Set<number>();
  for (const path of paths) {
    const aliases = [start, ...path.map((_, index) => `countersign_owner_${index}`)];
    const joins = path.map(({ from, table: parent, to }, index) => {
      const [child = '', alias = ''] = aliases.slice(index);
      return `JOIN ${quoteTable(parent, dialect)} AS ${alias} ON ${from.map((name, place) => `${of(alias, to[place])} = ${of(child, name)}`).join(' AND ')}`;
    });
    const held = [of(start, column.stored), ...key.map(({ stored }) => of(aliases.at(-1) ?? start, stored))];
    const found = await looker.forShowing(
      `SELECT n FROM ${list} AS shown WHERE (${held.map((_, index) => `v${index}`).join(', ')}) IN
       (SELECT ${held.join(', ')} FROM ${quoteTable(table, dialect)} AS ${start} ${joins.join(' ')} WHERE ${conditionOf(policy, dialect)})`,
    );
    for (const [place] of found ?? []) own.add(Number(place));
    if (own.size === shown.length) break;
  }
  return shown.map(({ value }, place) => value !== null && !own.has(place));
}
