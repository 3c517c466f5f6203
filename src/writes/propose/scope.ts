// Holds a proposal to the proposer's row and column rules.

import type { WriteEngine } from '../../engines/engine.js';
import type { Access } from '../../policy/access.js';
import type { Catalog } from '../../sql/catalog.js';
import { type BoundWrite, dotted } from '../declarations/bound-write.js';
import { leavesRowRules, tablesReachedBy } from '../target/cascades.js';
import { brokenRule, type RowRule, rowRulesOf } from '../target/row-rules.js';
import { actAs, findRows, inTarget } from '../target/rows.js';
import { type Cell, type ColumnSpec, specOf, UnfitValue } from '../values/column-spec.js';
import { carryOver } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import type { GivenCells } from './arguments.js';

export interface Scope {
  readonly rowRules: readonly RowRule[];
  /** The row's other columns that the proposer's rules do not block, and the names of those that they do. */
  readonly rowColumns: readonly ColumnSpec[];
  readonly withheld: readonly string[];
}

/** The same answer for a row that is absent and for one that is someone else's. */
function notFound({ table }: BoundWrite): WriteRefusal {
  return new WriteRefusal('blocked', 'row-not-found', `No row of ${dotted(table)} has this key.`);
}

export function scopeOf(write: BoundWrite, access: Access, { dialect }: Catalog): Scope {
  const { table, key, keyColumns, declaration } = write;
  const blocked = key.find(({ stored }) => access.isBlocked(table, stored));
  if (blocked) {
    const message = `This write finds its row by ${blocked.name}, which you may not read.`;
    throw new WriteRefusal('blocked', 'key-blocked', message);
  }
  const rowRules = rowRulesOf(access, table, dialect);
  if (!rowRules)
    throw declaration.operation === 'create'
      ? new WriteRefusal(
          'blocked',
          'outside-row-rules',
          `The contract gives you no rows in ${dotted(table)}.`,
        )
      : notFound(write);
  const others = (declaration.operation === 'update' ? [] : table.columns)
    .filter(({ name }) => !keyColumns.some(({ stored }) => stored === name))
    .map((column) => specOf(column, dialect));
  const isBlocked = ({ stored }: ColumnSpec): boolean => access.isBlocked(table, stored);
  return {
    rowRules,
    rowColumns: others.filter((column) => !isBlocked(column)),
    withheld: others.filter((column) => isBlocked(column) && !column.computed).map(({ name }) => name),
  };
}

/** A new row's ruled columns that were left out, where the proposer has only one value for them. */
export function cellsFromRules(write: BoundWrite, rules: readonly RowRule[], given: readonly Cell[]): Cell[] {
  const cells: Cell[] = [];
  if (write.declaration.operation !== 'create') return cells;
  for (const { column: ruled, values } of rules) {
    const isRuled = ({ column }: { readonly column: ColumnSpec }): boolean => column.stored === ruled.stored;
    const field = write.fields.find(isRuled);
    if (values.length > 1 || field?.source || ruled.computed || [...given, ...cells].some(isRuled)) continue;
    const column = field?.column ?? ruled;
    const value = carryOver(values[0] ?? null, column);
    if (!(value instanceof UnfitValue)) cells.push({ column, value });
  }
  return cells;
}

export function checkRowRules(write: BoundWrite, rules: readonly RowRule[], values: readonly Cell[]): void {
  const broken = brokenRule(rules, values, write.declaration.operation === 'create');
  if (broken)
    throw new WriteRefusal(
      'blocked',
      'outside-row-rules',
      `The row would be outside your rows: ${broken.column.name} must be ${showBriefly(broken.values.length === 1 ? (broken.values[0] ?? null) : broken.values)}.`,
    );
}

export interface CurrentRow {
  /** As stored, which a collation can let differ from what was given. */
  readonly key: readonly Cell[];
  /** Of the fields that may be set, or for a delete of the whole row. */
  readonly cells: readonly Cell[];
  /** The tables in which a declared cascade will change rows. */
  readonly cascadesTo: readonly string[];
}

/** Reads on the writing side, since a principal may be allowed to write to a table that it cannot read. */
export function readCurrentRow(
  writer: WriteEngine,
  subject: {
    readonly write: BoundWrite;
    readonly catalog: Catalog;
    readonly access: Access;
  },
  scope: Scope,
  given: GivenCells,
): Promise<CurrentRow> {
  const { write, catalog, access } = subject;
  const { table, declaration } = write;
  const isDelete = declaration.operation === 'delete';
  const set = write.fields.filter(
    ({ column, source }) => source || given.values.some((cell) => cell.column === column),
  );
  const columns = isDelete ? scope.rowColumns : set.map(({ column }) => column);
  return inTarget(writer, async (target) => {
    await actAs(target, access.caller.principal);
    const selection = { table, columns: [...write.key, ...columns], where: given.key };
    const [row, another] = await findRows(target, selection, scope.rowRules);
    if (!row || another) throw notFound(write);
    const key = row.slice(0, write.key.length);
    const change = { table, key, sets: isDelete ? null : columns.map(({ stored }) => stored) };
    const cascadesTo = await tablesReachedBy(target, catalog, change);
    if (cascadesTo.length > 0 && !declaration.cascade)
      throw new WriteRefusal(
        'blocked',
        'would-cascade',
        'This would also delete or change other rows through a foreign key. The write would need "cascade: true" in the contract.',
      );
    if (cascadesTo.length > 0 && (await leavesRowRules(target, catalog, change, access)))
      throw new WriteRefusal(
        'blocked',
        'outside-row-rules',
        'Through a foreign key, this would change rows outside your own.',
      );
    return { key, cells: row.slice(key.length), cascadesTo };
  });
}
