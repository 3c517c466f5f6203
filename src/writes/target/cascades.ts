// Which other rows changes to some rows would reach.
import type { Access } from '../../policy/access.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { sameTable } from '../declarations/bound-write.js';
import { type ColumnSpec, identityOf } from '../values/column-spec.js';
import { type Cascade, cascadesFrom, firstCascades, setsInChild, toAnyDepth } from './cascade-graph.js';
import { batchesOf, type Given, quoteTable, type Statement } from './given.js';
import type { Alike } from './row-change.js';
import { askPolicy, cellsOf, type Target } from './rows.js';
import { askIn } from './schema/index.js';
import { conditionOf, POSITION, selectFrom } from './statements.js';

/** A query for some columns of a set of rows, and then the position of the changed row that leads to each. */
type Rows = (columns: readonly string[]) => Statement;

export interface Reach {
  /** The keys by which rows depend on these. One that cannot be looked through counts. */
  readonly direct: readonly Cascade[];
  /** Those, and the keys that lead on from them. */
  readonly all: readonly Cascade[];
  /** The numbers of the rows that others depend on, or may. */
  readonly rows: ReadonlySet<number>;
}

/** `condition` is SQL over a row named `alias`. Whether it holds is given as a last column, of 1 or 0. */
function childrenOf(
  { dialect }: Target,
  parents: Rows,
  { key: link }: Cascade,
  alias = 'child',
): (columns: readonly string[], condition?: string) => Statement {
  const name = quoteName(alias, dialect);
  const parentName = alias.toLowerCase() === 'parent' ? 'other_parent' : 'parent';
  const of = (table: string, column = ''): string => `${table}.${quoteName(column, dialect)}`;
  // The parent's column comes first, since SQLite follows a foreign key by the parent's collation.
  const joined = link.columns.map(
    (column, index) => `${of(parentName, link.referencedColumns[index])} = ${of(name, column)}`,
  );
  const [parent, parameters] = parents(link.referencedColumns);
  return (columns, condition) => {
    const outputs = columns.map((column) => of(name, column));
    outputs.push(`${parentName}.${POSITION}`);
    if (condition) outputs.push(`CASE WHEN ${condition} THEN 1 ELSE 0 END`);
    return [
      `SELECT ${outputs.join(', ')} FROM (${parent}) ${parentName} JOIN ${quoteTable(link.child, dialect)} ${name} ON ${joined.join(' AND ')}`,
      parameters,
    ];
  };
}

const rowsOf =
  ({ dialect }: Target, [{ table }]: Alike, keys: Given): Rows =>
  (columns) =>
    selectFrom(dialect, table, columns, keys);

const keysOf = (changes: Alike): Given[] => batchesOf(changes.map(({ key }) => key));

const numberAt = (changes: Alike, { first }: Given, position: unknown): number =>
  changes[first + Number(position) - 1]?.number ?? 0;

/** The rows that an earlier step takes off a foreign key, by their own keys. */
export type Released = (
  cascade: Cascade,
) => { readonly key: readonly ColumnSpec[]; readonly rows: ReadonlySet<string> } | null;

/** Null if the writing role cannot list the keys that refer to the table. */
export async function reachOf(
  target: Target,
  catalog: Catalog,
  changes: Alike,
  released?: Released,
): Promise<Reach | null> {
  const ask = askIn(target);
  const [{ table, cells }] = changes;
  const cascades = await firstCascades(
    ask,
    catalog,
    table,
    cells?.map(({ column }) => column.stored) ?? null,
  );
  if (!cascades) return null;
  const direct = new Set<Cascade>();
  const rows = new Set<number>();
  for (const cascade of cascades) {
    const reached: number[] = cascade.key.isReadable ? [] : changes.map(({ number }) => number);
    const spared = released?.(cascade);
    const key = spared?.key ?? [];
    for (const keys of cascade.key.isReadable ? keysOf(changes) : []) {
      const [children, parameters] = childrenOf(
        target,
        rowsOf(target, changes, keys),
        cascade,
      )(key.map(({ stored }) => stored));
      const isOneEnough = keys.rows.length === 1 && !spared;
      const sql = isOneEnough ? `${children} LIMIT 1` : children.replace('SELECT', 'SELECT DISTINCT');
      for (const row of (await target.execute(sql, parameters)).rows)
        if (!spared?.rows.has(identityOf(cellsOf(key, row))))
          reached.push(numberAt(changes, keys, row.at(-1)));
    }
    if (reached.length > 0) direct.add(cascade);
    for (const number of reached) rows.add(number);
  }
  return { direct: [...direct], all: await toAnyDepth(ask, catalog, [...direct]), rows };
}

/** The numbers of the rows whose cascades would, at any depth, reach a row that the caller cannot see, or might. */
export async function reachingHiddenRows(
  target: Target,
  catalog: Catalog,
  changes: Alike,
  reach: Reach | null,
  access: Access,
): Promise<number[]> {
  if (!access.hasRowRules) return [];
  if (!reach) return changes.map(({ number }) => number);
  const found = new Set<number>();
  async function follow(
    cascades: readonly Cascade[],
    parents: Rows,
    keys: Given,
    seen: Set<string>,
  ): Promise<void> {
    for (const cascade of cascades) {
      const { key } = cascade;
      if (!key.isReadable) {
        for (const number of reach?.rows ?? []) found.add(number);
        return;
      }
      const child = catalog.tables.find((table) => sameTable(table, key.child));
      const policy = child && access.policyOf(child);
      const children = childrenOf(target, parents, cascade, policy?.alias);
      const names = child ? [...child.primaryKey, ...child.uniqueKeys.flat()] : [];
      const isVisible = policy && !policy.closure ? conditionOf(policy, target.dialect) : '1 = 0';
      const seenBefore = seen.size;
      for (const row of await askPolicy(target, children(names, isVisible)))
        if (Number(row.at(-1)) === 1) seen.add(JSON.stringify([fullName(key.child), key.columns, row]));
        else found.add(numberAt(changes, keys, row.at(-2)));
      // Rows can refer to each other in a ring.
      if (seen.size === seenBefore) continue;
      await follow(
        await cascadesFrom(askIn(target), catalog, key.child, setsInChild(cascade)),
        children,
        keys,
        seen,
      );
    }
  }
  for (const keys of keysOf(changes))
    await follow(reach.direct, rowsOf(target, changes, keys), keys, new Set());
  return [...found].sort((left, right) => left - right);
}
