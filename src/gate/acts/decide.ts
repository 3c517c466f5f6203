import { isPlainObject } from '../../common/json.js';
import type { DocketRow } from '../../docket/row.js';
import type { DecideChange } from '../../docket/row-rules.js';
import { applyAmendments } from '../../protocol/amendments.js';
import { attestorOf, type PersonAttestor, personOf } from '../../protocol/attestation.js';
import { canonicalHash } from '../../protocol/canonical.js';
import type { Caller } from '../../protocol/context.js';
import { type Amendments, type DocketEntry, multiPartyOf } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { deliverCard } from '../delivery.js';
import { describeBlock } from '../filing/new-row.js';
import { checkOneOf, checkText } from '../input/values.js';
import type { Decision } from '../requests.js';
import { changeRow, viewOf } from '../rows.js';
import type { Call } from '../wiring.js';
import { admit } from './admission.js';
import { checkCorrections, preserveCorrections } from './corrections.js';
import { alreadySettled, announce, expired, isLate } from './transition.js';

export async function decide(
  call: Call,
  entryId: string,
  decision: Decision,
  ctx: Caller,
): Promise<DocketEntry> {
  checkOneOf(decision?.kind, ['approve', 'reject'], "A decision's kind");
  checkText(decision.reason ?? '', 'The reason');
  const { row: found, principal, deny } = await admit(call, entryId, ctx, decision.kind);
  const attestor = attestorOf(principal);

  const decided = await changeRow(call, found, async (row, raced) => {
    const { entry } = row;
    if (isLate(call, row)) throw deny(await lateRefusal(call, row, decision, attestor));
    if (entry.status !== 'pending') throw deny(alreadySettled(entry, raced));
    if (entry.blocked)
      throw new Refusal('decision-not-pending', describeBlock(entry.blocked), { blocked: entry.blocked });
    if (!attestor) throw deny(machineRefusal(), 'machine-attestation');
    const refusal = approverRefusal(entry, personOf(attestor), decision) ?? hashRefusal(entry, decision);
    if (refusal) throw deny(refusal);
    const change = await changeOf(call, row, decision, attestor);
    if (change.amended && isLate(call, row)) throw deny(await lateRefusal(call, row, decision, attestor));
    return change;
  });

  if (decided.entry.status === 'pending') await deliverCard(call, viewOf(decided, call.now));
  else await announce(call, 'pending', decided.entry);
  return decided.entry;
}

function amendmentsOf(decision: Decision): Amendments | null {
  const amendments = (decision.kind === 'approve' && decision.amendments) || null;
  return isPlainObject(amendments) && Object.keys(amendments).length === 0 ? null : amendments;
}

async function changeOf(
  call: Call,
  row: DocketRow,
  decision: Decision,
  by: PersonAttestor,
): Promise<DecideChange> {
  const { entryId, affidavit } = row.entry;
  const attestation = { by, at: call.at, entryId };
  const change = {
    kind: 'decide',
    decision: decision.kind,
    reason: decision.reason ?? null,
    attestation,
  } as const;
  const given = amendmentsOf(decision);
  if (!given) return change;
  const { amendments, onceKeys } = await checkCorrections(call, row, given);
  if (Object.keys(amendments).length === 0) return change;
  const act = { entryId, decisionAt: call.at, by: personOf(by) };
  return {
    ...change,
    amended: { amendments, affidavit: applyAmendments(affidavit, amendments, act) },
    onceKeys,
  };
}

async function lateRefusal(
  call: Call,
  row: DocketRow,
  decision: Decision,
  attestor: PersonAttestor | null,
): Promise<Refusal> {
  const { entry } = row;
  const amendments = amendmentsOf(decision);
  if (!amendments || !attestor || multiPartyOf(entry) || hashRefusal(entry, decision)) return expired(entry);
  return expired(entry, await preserveCorrections(call, row, amendments, personOf(attestor)));
}

function machineRefusal(): Refusal {
  return new Refusal(
    'decision-unauthorized',
    'A service can decide only by relaying a person: it needs both assertedMember and relay (AZ-3).',
  );
}

function approverRefusal(entry: DocketEntry, person: string, decision: Decision): Refusal | null {
  const multiParty = multiPartyOf(entry);
  if (!multiParty) return null;
  if (!multiParty.approvers.includes(person))
    return new Refusal('approver-not-listed', `${person} is not one of this entry's approvers.`);
  if (entry.approvals?.some(({ approver }) => approver === person))
    return new Refusal('approver-already-decided', `${person} has already decided this entry.`);
  if (amendmentsOf(decision))
    return new Refusal(
      'decision-not-amendable',
      'An entry with several approvers cannot be amended. Reject it, and have it proposed again.',
    );
  return null;
}

function hashRefusal(entry: DocketEntry, { hash }: Decision): Refusal | null {
  if (hash === undefined || hash === canonicalHash(entry)) return null;
  return new Refusal(
    'decision-hash-mismatch',
    'The entry is not the record that this decision names. Look at it again, then decide.',
  );
}
