// What a step would do beyond its own rows.
import type { FiledStep } from '../attachment.js';
import { sameTable } from '../declarations/bound-write.js';
import { isFilledLater, type Step } from '../rows/row.js';
import { type Cascades, cascadesOf, triggersFor } from '../side-effects.js';
import { type Released, reachingHiddenRows, reachOf } from '../target/cascades.js';
import { cellsBehind, mayHide, nameVisibleRows } from '../target/named-rows.js';
import type { Alike } from '../target/row-change.js';
import type { Target } from '../target/rows.js';
import { identityOf } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import type { Refuse } from './draft.js';
import type { Scope } from './scope.js';

export type SideEffects = Pick<FiledStep, 'cascades' | 'triggers' | 'namingHiddenRows'>;

const WOULD_CASCADE =
  'This would also delete or change other rows through a foreign key. The write would need "cascade: true" in the contract.';

const MAY_CASCADE =
  'This may also delete or change other rows through a foreign key, where the gateway\'s database role cannot look. That role needs the grants that "countersign ledger" prints, or the write needs "cascade: true" in the contract.';

/** Rows that an earlier step deletes, or points elsewhere, no longer depend on anything when this one runs. */
const releasedBy =
  (earlier: readonly Step[]): Released =>
  ({ key: { child, columns } }) => {
    const steps = earlier.filter(
      ({ filed }) => sameTable(filed.table, child) && filed.operation !== 'create',
    );
    const key = steps[0]?.filed.keyColumns;
    const rows = steps.flatMap(({ filed, rows }) =>
      rows.filter(
        ({ cells }) =>
          filed.operation === 'delete' ||
          cells.some(
            ({ column, value, previous }) =>
              columns.includes(column.stored) &&
              (isFilledLater(filed, column.name) || !sameValue(value, previous)),
          ),
      ),
    );
    const alike = rows.filter((row) =>
      row.key.every(({ column }, index) => column.stored === key?.[index]?.stored),
    );
    return key ? { key, rows: new Set(alike.map((row) => identityOf(row.key))) } : null;
  };

async function columnsNamingHiddenRows(
  target: Target,
  { step, access }: Scope,
  changes: Alike,
): Promise<string[]> {
  const asTheyAre = changes.map((change) => ({ ...change, cells: [], unknown: [] })) as unknown as Alike;
  const columns: string[] = [];
  for (const reference of step.references) {
    const changing = changes[0].cells
      ? cellsBehind(changes[0], reference).map(({ column }) => column.stored)
      : reference.columns;
    if (changing.length === 0 || !mayHide(access, reference)) continue;
    if (!(await nameVisibleRows(target, { access }, asTheyAre, reference)).every(Boolean))
      columns.push(...changing);
  }
  return columns;
}

const distinct = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export async function checkReach(
  target: Target,
  scope: Scope,
  groups: readonly Alike[],
  earlier: readonly Step[],
  refuse: Refuse,
): Promise<SideEffects> {
  const { step, catalog, access } = scope;
  const { operation, cascade } = step.declaration;
  if (operation === 'create')
    return {
      cascades: [],
      triggers: await triggersFor(target, catalog, step.table, operation),
      namingHiddenRows: [],
    };
  const all: SideEffects[] = [];
  for (const changes of groups) {
    const reach = await reachOf(target, catalog, changes, releasedBy(earlier));
    const reaching = changes.filter(({ number }) => reach?.rows.has(number) ?? true);
    const isCertain = reach?.direct.some(({ key }) => key.isReadable);
    if (!cascade)
      for (const row of reaching) refuse(row, 'would-cascade', isCertain ? WOULD_CASCADE : MAY_CASCADE);
    else if (reaching.length > 0)
      for (const number of await reachingHiddenRows(target, catalog, changes, reach, access))
        refuse(
          { number },
          'outside-row-rules',
          'Through a foreign key, this could change rows outside your own.',
        );
    all.push({
      cascades: cascadesOf(reach),
      triggers: await triggersFor(target, catalog, step.table, operation, reach),
      namingHiddenRows: await columnsNamingHiddenRows(target, scope, changes),
    });
  }
  const known = all
    .map(({ cascades }) => cascades)
    .filter((each): each is Exclude<Cascades, 'any'> => each !== 'any');
  return {
    cascades: known.length < all.length ? 'any' : distinct(known.flat()),
    triggers: distinct(all.flatMap(({ triggers }) => triggers)),
    namingHiddenRows: distinct(all.flatMap(({ namingHiddenRows }) => namingHiddenRows)),
  };
}
