import type { DocketEntry } from '../../protocol/entry.js';
import type { WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { WriteFailure } from '../outcome.js';
import type { StaleRow } from '../review/set-view.js';
import { actAs, inTarget } from '../target/rows.js';
import { valuesOf } from '../values/column-spec.js';
import { load, planWrite } from './plan.js';
import { findStale, readRows } from './stale-rows.js';

/** The rows that would fail the entry if it ran now. It locks and changes nothing. Null if it could not run at all. */
export async function staleRowsOf(
  context: WriteContext,
  entry: DocketEntry,
  attachment: WriteAttachment,
): Promise<StaleRow[] | null> {
  try {
    const plan = planWrite(context, await load(context, entry, attachment), await context.reader.catalog());
    const stale = await inTarget(context.writer, async (target) => {
      await actAs(target, attachment.principal);
      return findStale(target, plan, await readRows(target, plan, false));
    });
    return stale.map(({ step, row, cause, changes }) => ({
      step: step.filed.name,
      row: row.number,
      key: valuesOf(row.key),
      missing: cause === 'row-missing',
      changes,
    }));
  } catch (error) {
    if (error instanceof WriteFailure) return null;
    throw error;
  }
}
