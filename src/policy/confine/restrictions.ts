import type { Condition, Slot, Source } from '../../sql/bind/bound-query.js';

/** Whether a row of the source takes part in the result only where the condition holds. */
export const restricts = ({ block, clause, from, to, position }: Condition, source: Source): boolean =>
  block === source.block &&
  clause !== 'having' &&
  from <= source.position &&
  source.position < to &&
  position < source.sealedAt;

/** The column of a FROM item that a column of `USING`, or of a list of new names, shows. */
export function shownSlot(slot: Slot): Slot {
  const [shown, rival] = slot.source.renames ? (slot.output?.slots ?? []) : [];
  return shown && !rival ? shownSlot(shown) : slot;
}
