// Which other rows a change to one row would reach.
import type { Access } from '../../policy/access.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { sameTable } from '../declarations/bound-write.js';
import { type Cascade, cascadesFrom, firstCascades, setsInChild, toAnyDepth } from './cascade-graph.js';
import type { RowChange } from './row-change.js';
import { askPolicy, type Target } from './rows.js';
import { askIn } from './schema/index.js';
import { conditionOf, quoteTable, type Statement, selectFrom } from './statements.js';

/** A query for some columns of a set of rows. */
type Rows = (columns: readonly string[]) => Statement;

export interface Reach {
  /** The keys by which rows depend on this one. One that cannot be looked through counts. */
  readonly direct: readonly Cascade[];
  /** Those, and the keys that lead on from them. */
  readonly all: readonly Cascade[];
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
    if (condition) outputs.push(`CASE WHEN ${condition} THEN 1 ELSE 0 END`);
    return [
      `SELECT ${outputs.join(', ') || '1'} FROM (${parent}) ${parentName} JOIN ${quoteTable(link.child, dialect)} ${name} ON ${joined.join(' AND ')}`,
      parameters,
    ];
  };
}

const rowOf =
  ({ dialect }: Target, { table, key }: RowChange): Rows =>
  (columns) =>
    selectFrom(dialect, table, columns, key);

/** Null if the writing role cannot list the keys that refer to the table. */
export async function reachOf(target: Target, catalog: Catalog, change: RowChange): Promise<Reach | null> {
  const ask = askIn(target);
  const sets = change.cells?.map(({ column }) => column.stored) ?? null;
  const cascades = await firstCascades(ask, catalog, change.table, sets);
  if (!cascades) return null;
  const direct: Cascade[] = [];
  for (const cascade of cascades) {
    const [children, parameters] = childrenOf(target, rowOf(target, change), cascade)([]);
    if (!cascade.key.isReadable || (await target.execute(`${children} LIMIT 1`, parameters)).rows.length > 0)
      direct.push(cascade);
  }
  return { direct, all: await toAnyDepth(ask, catalog, direct) };
}

/** Whether a cascade would, at any depth, reach a row that the caller cannot see, or might. */
export async function reachesHiddenRows(
  target: Target,
  catalog: Catalog,
  change: RowChange,
  reach: Reach | null,
  access: Access,
): Promise<boolean> {
  const seen = new Set<string>();
  async function reaches(cascades: readonly Cascade[], parents: Rows): Promise<boolean> {
    for (const cascade of cascades) {
      const { key } = cascade;
      if (!key.isReadable) return true;
      const child = catalog.tables.find((table) => sameTable(table, key.child));
      const policy = child && access.policyOf(child);
      const children = childrenOf(target, parents, cascade, policy?.alias);
      const names = child ? [...child.primaryKey, ...child.uniqueKeys.flat()] : [];
      const isVisible = policy && !policy.closure ? conditionOf(policy, target.dialect) : '1 = 0';
      const seenBefore = seen.size;
      for (const row of await askPolicy(target, children(names, isVisible))) {
        if (Number(row.at(-1)) !== 1) return true;
        seen.add(JSON.stringify([fullName(key.child), key.columns, row]));
      }
      // Rows can refer to each other in a ring.
      if (seen.size === seenBefore) continue;
      if (
        await reaches(await cascadesFrom(askIn(target), catalog, key.child, setsInChild(cascade)), children)
      )
        return true;
    }
    return false;
  }
  return access.hasRowRules && (!reach || reaches(reach.direct, rowOf(target, change)));
}
