import type { WriteEngine } from '../../engines/engine.js';
import { type Cascades, cascadesOf, triggersFor } from '../side-effects.js';
import { type Reach, reachesHiddenRows, reachOf } from '../target/cascades.js';
import { cellsBehind, mayHide, namesVisibleRow } from '../target/named-rows.js';
import type { RowChange } from '../target/row-change.js';
import { actAs, findRows, inTarget, type Target } from '../target/rows.js';
import type { Trigger } from '../target/schema/schema-queries.js';
import type { Cell } from '../values/column-spec.js';
import { WriteRefusal } from '../write-refusal.js';
import type { GivenCells } from './arguments.js';
import { refuseOwnMasks } from './masked-values.js';
import { notFound, type Scope } from './scope.js';

export interface CurrentRow {
  /** As stored, which a collation can let differ from what was given. */
  readonly key: readonly Cell[];
  /** Of the fields that may be set, or for a delete of the whole row. */
  readonly cells: readonly Cell[];
  readonly cascades: Cascades;
  readonly triggers: readonly Trigger[];
  /** Columns that are about to change, and that name a row which the proposer cannot see. */
  readonly namingHiddenRows: readonly string[];
}

const WOULD_CASCADE =
  'This would also delete or change other rows through a foreign key. The write would need "cascade: true" in the contract.';

const MAY_CASCADE =
  'This may also delete or change other rows through a foreign key, where the gateway\'s database role cannot look. That role needs the grants that "countersign ledger" prints, or the write needs "cascade: true" in the contract.';

async function checkCascades(
  target: Target,
  { write, catalog, access }: Scope,
  change: RowChange,
): Promise<Reach | null> {
  const reach = await reachOf(target, catalog, change);
  if (reach?.direct.length === 0) return reach;
  if (!write.declaration.cascade) {
    const isCertain = reach?.direct.some(({ key }) => key.isReadable);
    throw new WriteRefusal('blocked', 'would-cascade', isCertain ? WOULD_CASCADE : MAY_CASCADE);
  }
  if (await reachesHiddenRows(target, catalog, change, reach, access))
    throw new WriteRefusal(
      'blocked',
      'outside-row-rules',
      'Through a foreign key, this could change rows outside your own.',
    );
  return reach;
}

async function columnsNamingHiddenRows(
  target: Target,
  { write, access }: Scope,
  change: RowChange,
): Promise<string[]> {
  const asItIs = { access, change: { ...change, cells: [] } };
  const columns = new Set<string>();
  for (const reference of write.references) {
    const changing = change.cells
      ? cellsBehind(change, reference).map(({ column }) => column.stored)
      : reference.columns;
    if (
      changing.length > 0 &&
      mayHide(access, reference) &&
      !(await namesVisibleRow(target, asItIs, reference))
    )
      for (const name of changing) columns.add(name);
  }
  return [...columns];
}

/** Reads on the writing side, since a caller may be allowed to write to a table that it cannot read. */
export function readCurrentRow(writer: WriteEngine, scope: Scope, given: GivenCells): Promise<CurrentRow> {
  const { write, access, policy } = scope;
  const { table } = write;
  const isDelete = write.declaration.operation === 'delete';
  const set = write.fields.filter(
    ({ column, source }) => source || given.values.some((cell) => cell.column === column),
  );
  const columns = isDelete ? scope.rowColumns : set.map(({ column }) => column);
  return inTarget(writer, async (target) => {
    await actAs(target, access.caller.principal);
    const selection = { table, columns: [...write.key, ...columns], where: given.key };
    const [row, another] = await findRows(target, selection, policy);
    if (!row || another) throw notFound(write);
    const key = row.slice(0, write.key.length);
    const cells = row.slice(key.length);
    await refuseOwnMasks(target, policy, key, given.values);
    const change = { table, key, cells: isDelete ? null : cells };
    const reach = await checkCascades(target, scope, change);
    return {
      key,
      cells,
      cascades: cascadesOf(reach),
      triggers: await triggersFor(
        target,
        scope.catalog,
        table,
        write.declaration.operation ?? 'update',
        reach,
      ),
      namingHiddenRows: await columnsNamingHiddenRows(target, scope, change),
    };
  });
}
