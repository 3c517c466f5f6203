import type { DocketRow } from '../../docket/row.js';
import { readRow } from '../../docket/row-rules.js';
import type { DocketEntry, Status } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { notify } from '../delivery.js';
import type { Call } from '../wiring.js';

/** Reads the clock afresh, since the deadline may have passed while the host's ports were answering. */
export function isLate({ wiring, now }: Call, row: DocketRow): boolean {
  return [now, wiring.clock.now()].some((instant) => readRow(row, instant).status === 'expired');
}

export function expired({ entryId, expiresAt }: DocketEntry, amendmentsPreserved = false): Refusal {
  const message = `Entry ${entryId} expired at ${expiresAt}. Resubmit it to have it reviewed again`;
  return amendmentsPreserved
    ? new Refusal('decision-expired', `${message}; the corrections are kept.`, {
        status: 'expired',
        reason: 'amendments-preserved',
      })
    : new Refusal('decision-expired', `${message}.`, { status: 'expired' });
}

export function alreadySettled({ entryId, status }: DocketEntry, raced: boolean): Refusal {
  return raced
    ? new Refusal('decision-lost-race', `Entry ${entryId} was ${status} by someone else a moment ago.`, {
        status,
      })
    : new Refusal('decision-not-pending', `Entry ${entryId} is already ${status}.`, { status });
}

/** Tells of a transition that is already stored. */
export async function announce(call: Call, from: Status, entry: DocketEntry): Promise<void> {
  const { status: to, execution } = entry;
  call.emit('docket.transition', {
    'entry.id': entry.entryId,
    'gen_ai.conversation.id': entry.conversationId,
    from,
    to,
    execution,
    'decision.kind': entry.decision?.kind,
    'attestation.kind': entry.attestation?.by.kind,
    amended: entry.amendments !== null,
  });
  await notify(call, entry, { kind: 'docket-transition', from, to, execution });
}
