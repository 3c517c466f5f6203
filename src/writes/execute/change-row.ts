import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { SourceReading, WriteAttachment } from '../attachment.js';
import { dotted } from '../declarations/bound-write.js';
import { APPLIED, type ChangedValue, type Outcome, WriteFailure, type WriteFailureCode } from '../outcome.js';
import { leavesRowRules, tablesReachedBy } from '../target/cascades.js';
import type { RowRule } from '../target/row-rules.js';
import { cellsOf, findRows, type Target } from '../target/rows.js';
import { insert, remove, update } from '../target/statements.js';
import { type Cell, valuesOf } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';

/** An approved write, ready for its transaction. */
export interface Plan {
  readonly attachment: WriteAttachment;
  readonly catalog: Catalog;
  readonly access: Access;
  readonly table: CatalogTable;
  readonly cells: readonly Cell[];
  /** What the reviewer saw in the row. */
  readonly expected: readonly Cell[];
  /** The proposer's rules when it proposed, and its rules now. */
  readonly rowRules: readonly RowRule[];
}

function refuseChanges(code: WriteFailureCode, expected: readonly Cell[], found: readonly Cell[]): void {
  const changes = expected.flatMap(({ column, value }, index): ChangedValue[] => {
    const now = found[index]?.value ?? null;
    return sameValue(value, now) ? [] : [{ field: column.name, expected: value, found: now }];
  });
  const sentences = changes.map(
    (each) => `${each.field} was ${showBriefly(each.expected)} and is now ${showBriefly(each.found)}.`,
  );
  if (changes.length > 0) throw new WriteFailure(code, sentences.join(' '), changes);
}

async function checkSource(target: Target, { table, found, match, rowRules }: SourceReading): Promise<void> {
  const rows = await findRows(target, { table, columns: [found.column], where: match }, rowRules);
  const [row, another] = rows;
  if (!row || another)
    throw new WriteFailure('source-changed', `${dotted(table)} now has ${rows.length} matching rows.`);
  const name = `${dotted(table)}.${found.column.stored}`;
  refuseChanges('source-changed', [{ ...found, column: { ...found.column, name } }], row);
}

async function lockRow(target: Target, plan: Plan): Promise<void> {
  const { attachment, catalog, access, table, cells, expected, rowRules } = plan;
  const { key, operation, cascade } = attachment;
  const columns = expected.map(({ column }) => column);
  const [row] = await findRows(target, { table, columns, where: key, lock: 'exclusive' }, rowRules);
  if (!row)
    throw new WriteFailure('row-missing', "It was deleted, or is no longer among the proposer's rows.");
  refuseChanges('row-changed', expected, row);
  const change = {
    table,
    key,
    sets: operation === 'delete' ? null : cells.map(({ column }) => column.stored),
  };
  if (cascade && (await leavesRowRules(target, catalog, change, access)))
    throw new WriteFailure(
      'outside-row-rules',
      "A foreign key would carry the change to someone else's rows.",
    );
  const reached = cascade ? [] : await tablesReachedBy(target, catalog, change);
  if (reached.length > 0) throw new WriteFailure('would-cascade', `They are in ${reached.join(', ')}.`);
}

function expectOneRow(changed: number): void {
  if (changed !== 1) throw new WriteFailure('not-one-row', `It matched ${changed}.`);
}

/** Null if the table has no key, or MySQL generated one that is not AUTO_INCREMENT. */
async function insertRow(target: Target, { attachment, table, cells }: Plan): Promise<Cell[] | null> {
  const { dialect } = target;
  const { keyColumns } = attachment;
  const result = await target.execute(
    ...insert(dialect, table, cells, writesSpec(dialect).hasReturning ? keyColumns : []),
  );
  expectOneRow(result.changed);
  if (keyColumns.length === 0) return null;
  const given = keyColumns.map(({ stored }) => cells.find(({ column }) => column.stored === stored));
  const isGenerated = Number(result.insertId) > 0;
  const fromMysql = keyColumns.map((column, index) => {
    const value = given[index]?.value ?? null;
    // MySQL reads 0 in an AUTO_INCREMENT column as "generate one".
    const takesId = isGenerated && keyColumns.length - given.filter((cell) => cell?.value).length === 1;
    return !value && takesId && column.type.family === 'integer' ? (result.insertId ?? null) : value;
  });
  const key = cellsOf(keyColumns, result.rows[0] ?? fromMysql);
  return key.some(({ value }) => value === null) ? null : key;
}

/** Reads the new row back: an undo must know all of it, and a trigger may have moved it out of bounds. */
async function createRow(target: Target, plan: Plan): Promise<Outcome> {
  const key = await insertRow(target, plan);
  if (!key) return APPLIED;
  const selection = { table: plan.table, columns: plan.attachment.rowColumns, where: key };
  const [row] = await findRows(target, selection, plan.rowRules);
  if (!row) throw new WriteFailure('outside-row-rules');
  return { ...APPLIED, key: valuesOf(key), row: valuesOf(row) };
}

/** Changes one row, or throws. The caller holds the transaction. */
export async function changeRow(target: Target, plan: Plan): Promise<Outcome> {
  const { attachment, table, cells, rowRules } = plan;
  const { operation, key, sources } = attachment;
  if (operation !== 'create') await lockRow(target, plan);
  for (const source of sources) await checkSource(target, source);
  if (operation === 'create') return createRow(target, plan);
  const statement =
    operation === 'delete' ? remove(target.dialect, table, key) : update(target.dialect, table, cells, key);
  expectOneRow((await target.execute(...statement)).changed);
  if (operation === 'update' && rowRules.length > 0) {
    // A trigger or a generated column may have moved the row out of bounds.
    const [row] = await findRows(target, { table, columns: [], where: key }, rowRules);
    if (!row) throw new WriteFailure('outside-row-rules');
  }
  return APPLIED;
}
