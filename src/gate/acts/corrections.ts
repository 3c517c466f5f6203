import { isPlainObject } from '../../common/json.js';
import type { DocketRow } from '../../docket/row.js';
import { readRow } from '../../docket/row-rules.js';
import { checkAmendedNames } from '../../protocol/amendments.js';
import type { Amendments } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { checkFieldValue, checkJson } from '../input/json.js';
import { checkOnceKeys } from '../input/proposal.js';
import { demand } from '../input/values.js';
import { changeRow } from '../rows.js';
import type { Call } from '../wiring.js';
import { factsOf } from './admission.js';

interface Corrections {
  readonly amendments: Amendments;
  readonly onceKeys: readonly string[] | undefined;
}

/** A reviewer's amendments as the host's validator wants them recorded. */
export async function checkCorrections(
  { wiring, now }: Call,
  row: DocketRow,
  given: Amendments,
): Promise<Corrections> {
  const amendments = checkAmendments(row, given);
  const checked = await wiring.validateAmendments?.(amendments, readRow(row, now), factsOf(row, 'approve'));
  return {
    amendments: checked?.amendments ? checkAmendments(row, checked.amendments) : amendments,
    onceKeys: checked?.onceKeys && checkOnceKeys(checked.onceKeys),
  };
}

function checkAmendments({ entry }: DocketRow, amendments: Amendments): Amendments {
  demand(isPlainObject(amendments), 'Amendments must be an object from field name to value.');
  checkAmendedNames(entry.affidavit, amendments);
  checkJson(amendments, 'The map of amendments', 'recordLength');
  return Object.fromEntries(
    Object.entries(amendments).map(([name, value]) => [name, checkFieldValue(value, name)]),
  );
}

/** Keeps a late reviewer's corrections for a resubmission. Returns whether these are the ones that were kept. */
export async function preserveCorrections(
  call: Call,
  row: DocketRow,
  given: Amendments,
  by: string,
): Promise<boolean> {
  const corrections = await checkCorrections(call, row, given).catch((error: unknown) => {
    if (error instanceof Refusal) return null;
    throw error;
  });
  if (!corrections) return false;
  // A decision that became late while it was being checked is dated at the deadline.
  const at = new Date(Math.max(call.now.getTime(), Date.parse(row.entry.expiresAt))).toISOString();
  const { amendments, onceKeys } = corrections;
  let kept = false;
  await changeRow(call, row, (current) => {
    kept = current.entry.preservedAmendments === null && readRow(current, new Date(at)).status === 'expired';
    return kept ? { kind: 'preserve', preserved: { amendments, at, by }, onceKeys } : null;
  });
  return kept;
}
