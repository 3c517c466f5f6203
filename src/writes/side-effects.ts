// What a write does beyond its own row, as its card tells it.
import type { WriteOperation } from '../contract/declared-write.js';
import { type Catalog, fullName, type TableName } from '../sql/catalog.js';
import type { Reach } from './target/cascades.js';
import type { Target } from './target/rows.js';
import { askIn, SCHEMA_QUERIES } from './target/schema/index.js';
import type { Effect, Trigger } from './target/schema/schema-queries.js';

/** The tables whose rows foreign keys may delete or change with the write. */
export type Cascades = readonly { readonly table: string; readonly effect: Effect }[] | 'any';

export const cascadesOf = (reach: Reach | null): Cascades =>
  reach?.all.map(({ key, effect }) => ({ table: fullName(key.child), effect })) ?? 'any';

/** Whether a card that showed `shown` told of all that is `found`. */
export const covers = (shown: Cascades, found: Cascades): boolean =>
  shown === 'any' ||
  (found !== 'any' &&
    found.every((each) => shown.some(({ table, effect }) => table === each.table && effect === each.effect)));

/** The table's own triggers, and those that a cascade would set off, which count as triggers on `operation`. */
export async function triggersFor(
  target: Target,
  { dialect }: Catalog,
  table: TableName,
  operation: WriteOperation,
  reach: Reach | null = null,
): Promise<Trigger[]> {
  const triggersOn = (each: TableName): Promise<Trigger[]> =>
    SCHEMA_QUERIES[dialect].triggersOn(askIn(target), each);
  const triggers = await triggersOn(table);
  for (const { key, effect } of reach?.all ?? [])
    for (const { name, on } of await triggersOn(key.child))
      if (on === (effect === 'deletes' ? 'delete' : 'update')) triggers.push({ name, on: operation });
  return triggers;
}

const listOf = (names: readonly string[]): string => [...new Set(names)].join(', ');

function cascadeWarnings(cascades: Cascades): string[] {
  if (cascades === 'any')
    return [
      'Through foreign keys, this may also delete or change rows of any table that refers to this one.',
    ];
  return (['deletes', 'changes'] as const).flatMap((effect) => {
    const tables = listOf(cascades.filter((each) => each.effect === effect).map(({ table }) => table));
    return tables ? [`Through foreign keys, this also ${effect} rows of ${tables}.`] : [];
  });
}

/** For the card alone: they can name tables that the agent may not see. */
export const sideEffectWarnings = (steps: readonly Parameters<typeof warningsOf>[0][]): string[] => [
  ...new Set(steps.flatMap(warningsOf)),
];

function warningsOf(write: {
  readonly operation: WriteOperation;
  readonly cascades: Cascades;
  readonly triggers: readonly Trigger[];
}): string[] {
  if (write.operation === 'call')
    return ['This runs a procedure of the database. Its effects are not shown, and cannot be undone.'];
  const triggers = listOf(write.triggers.filter(({ on }) => on === write.operation).map(({ name }) => name));
  return [
    ...cascadeWarnings(write.cascades),
    ...(triggers
      ? [
          `The database runs these triggers with it: ${triggers}. What they do is not shown, and is not undone.`,
        ]
      : []),
  ];
}
