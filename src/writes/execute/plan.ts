import { durationMs } from '../../contract/duration.js';
import { callerOf } from '../../policy/caller.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { Catalog } from '../../sql/catalog.js';
import { acceptedCells, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { bindWrites } from '../declarations/bind-write.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { WriteFailure } from '../outcome.js';
import { brokenRule, rowRulesOf } from '../target/row-rules.js';
import { type Cell, specOf, UnfitValue } from '../values/column-spec.js';
import { tryNormalise } from '../values/normalise.js';
import type { Plan } from './change-row.js';

/** A column may have been narrowed since the proposal, and would now round or cut the value. */
function checkFit({ table }: BoundWrite, { column, value }: Cell): void {
  const live = table.columns.find(({ name }) => name === column.stored);
  if (!live) throw new WriteFailure('schema-changed', `${column.name} is gone.`);
  const normal = tryNormalise(value, specOf(live, column.dialect, column.name, column.currency));
  if (normal instanceof UnfitValue)
    throw new WriteFailure('schema-changed', `${column.name} ${normal.message}.`);
}

/** Makes every check that needs no row. Throws a `WriteFailure`. */
export function planWrite(
  { contract, reader, clock }: WriteContext,
  entry: DocketEntry,
  attachment: WriteAttachment,
  catalog: Catalog,
): Plan {
  const binding = bindWrites(contract, catalog).get(entry.toolName);
  if (!binding) throw new WriteFailure('declaration-gone');
  if (binding.hash !== attachment.declarationHash) throw new WriteFailure('declaration-changed');
  const { write, faults } = binding;
  if (!write) throw new WriteFailure('schema-changed', faults.join(' '));
  const within = write.declaration.execute_within;
  const age = clock.now().getTime() - Date.parse(entry.decidedAt ?? entry.filedAt);
  if (age > durationMs(within)) throw new WriteFailure('approval-too-old', `It was good for ${within}.`);

  const cells = acceptedCells(entry, attachment);
  for (const cell of cells) checkFit(write, cell);
  const access = reader.cachedAccess(
    callerOf(contract, { principal: attachment.principal, tenant: entry.tenantId }),
  );
  const rulesNow = rowRulesOf(access, write.table, catalog.dialect);
  const rowRules = [...attachment.rowRules, ...(rulesNow ?? [])];
  if (!rulesNow || brokenRule(rowRules, cells, attachment.operation === 'create'))
    throw new WriteFailure('outside-row-rules');
  const expected =
    attachment.operation === 'delete'
      ? attachment.row
      : cells.map(({ column, previous }) => ({ column, value: previous }));
  return { attachment, catalog, access, table: write.table, cells, expected, rowRules };
}
