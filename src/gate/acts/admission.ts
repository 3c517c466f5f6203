import type { DocketRow } from '../../docket/row.js';
import { readRow } from '../../docket/row-rules.js';
import type { Caller, Principal } from '../../protocol/context.js';
import { Refusal } from '../../protocol/refusal.js';
import { isPrincipal } from '../input/context.js';
import { isEntryId } from '../input/values.js';
import type { ActFacts } from '../ports.js';
import { entryNotFound, isRow, lookUp } from '../rows.js';
import type { Call } from '../wiring.js';

/** A known principal acting on an entry of its own tenant. */
interface Admitted {
  readonly row: DocketRow;
  readonly principal: Principal;
  /** Reports a refusal of this act, and returns it to be thrown. */
  deny(refusal: Refusal, reason?: string): Refusal;
}

export const factsOf = ({ attachment, labels }: DocketRow, act: ActFacts['act']): ActFacts => ({
  act,
  attachment,
  labels,
});

/** The checks that come before every act on an entry. A withdrawal does not ask the host. */
export async function admit(
  call: Call,
  entryId: string,
  ctx: Caller,
  act: ActFacts['act'] | 'withdraw',
): Promise<Admitted> {
  const principal = isPrincipal(ctx.principal) ? ctx.principal : null;
  const deny = (refusal: Refusal, reason: string = refusal.code): Refusal => {
    call.emit('decision.unauthorized', {
      'entry.id': isEntryId(entryId) ? entryId : null,
      'gen_ai.conversation.id': ctx.conversationId,
      'principal.kind': principal?.kind,
      path: act === 'approve' || act === 'reject' ? 'decide' : act,
      reason,
    });
    return refusal;
  };

  if (!principal)
    throw deny(
      new Refusal('decision-unauthorized', 'The caller is not identified, so it cannot act on an entry.'),
      'identity-unresolved',
    );
  const row = await lookUp(call, ctx.tenantId, entryId);
  if (!isRow(row)) throw deny(entryNotFound(), row === 'foreign' ? 'tenant-mismatch' : 'entry-not-found');
  const refusal = act === 'withdraw' ? null : await hostRefusal(call, principal, row, act);
  if (refusal) throw deny(refusal, 'not-authorized');
  return { row, principal, deny };
}

async function hostRefusal(
  { wiring, now }: Call,
  principal: Principal,
  row: DocketRow,
  act: ActFacts['act'],
): Promise<Refusal | null> {
  const refusal = (): Refusal =>
    new Refusal('decision-unauthorized', 'The caller is not authorized to act on this entry.');
  try {
    const answer = await wiring.authorization?.mayDecide(principal, readRow(row, now), factsOf(row, act));
    return answer === true ? null : refusal();
  } catch (cause) {
    if (cause instanceof Refusal) return new Refusal('decision-unauthorized', cause.message, cause.details);
    return Object.assign(refusal(), { cause });
  }
}
