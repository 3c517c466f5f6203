// Where foreign keys can carry a change, by the schema alone.
import { withComputedColumns } from '../../policy/computed-columns.js';
import { type Catalog, fullName, type TableName } from '../../sql/catalog.js';
import { sameTable } from '../declarations/bound-write.js';
import { SCHEMA_QUERIES } from './schema/index.js';
import type { Ask, Effect, ReferringKey } from './schema/schema-queries.js';

/** The stored columns that an update sets. Null for a delete. */
export type Sets = readonly string[] | null;

export interface Cascade {
  readonly key: ReferringKey;
  readonly effect: Effect;
}

export const setsInChild = ({ key, effect }: Cascade): Sets => (effect === 'deletes' ? null : key.columns);

function touches(
  { tables }: Catalog,
  table: TableName,
  sets: readonly string[],
  names: readonly string[],
): boolean {
  const changing = withComputedColumns(sets, tables.find((each) => sameTable(each, table))?.columns ?? []);
  return names.some((name) => changing.has(name.toLowerCase()));
}

/** The keys that carry this change on to the next rows. */
export async function cascadesFrom(
  ask: Ask,
  catalog: Catalog,
  table: TableName,
  sets: Sets,
): Promise<Cascade[]> {
  const keys = await SCHEMA_QUERIES[catalog.dialect].keysTo(ask, table, catalog);
  return keys.flatMap((key): Cascade[] => {
    const isRemoved = !sets || touches(catalog, table, sets, key.movingColumns);
    if (isRemoved && key.onDelete) return [{ key, effect: key.onDelete }];
    const isChanged = sets && key.changesOnUpdate && touches(catalog, table, sets, key.referencedColumns);
    return isChanged ? [{ key, effect: 'changes' }] : [];
  });
}

/** The same for a write's own table. Null if the engine keeps from this role a key that might. */
export async function firstCascades(
  ask: Ask,
  catalog: Catalog,
  table: TableName,
  sets: Sets,
): Promise<Cascade[] | null> {
  const { privilege } = SCHEMA_QUERIES[catalog.dialect];
  if (privilege) {
    const referable = sets && (await privilege.referable(ask, table));
    if (sets && referable && !touches(catalog, table, sets, referable)) return [];
    if (!(await privilege.isHeld(ask))) return null;
  }
  return cascadesFrom(ask, catalog, table, sets);
}

/** These, and all that they can set off in turn. */
export async function toAnyDepth(ask: Ask, catalog: Catalog, first: readonly Cascade[]): Promise<Cascade[]> {
  const idOf = ({ key, effect }: Cascade): string =>
    JSON.stringify([fullName(key.child), key.columns, effect]);
  const found = new Map(first.map((cascade) => [idOf(cascade), cascade]));
  // A Map's loop reaches what is added during it, and a key that is set again keeps its place.
  for (const cascade of found.values())
    for (const next of await cascadesFrom(ask, catalog, cascade.key.child, setsInChild(cascade)))
      found.set(idOf(next), next);
  return [...found.values()];
}
