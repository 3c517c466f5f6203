import type { Caller } from '../../protocol/context.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { checkText, demand } from '../input/values.js';
import { changeRow } from '../rows.js';
import type { Call } from '../wiring.js';
import { admit } from './admission.js';
import { alreadySettled, announce, expired, isLate } from './transition.js';

export async function withdraw(
  call: Call,
  entryId: string,
  reason: string,
  ctx: Caller,
): Promise<DocketEntry> {
  demand(checkText(reason, 'The reason').trim() !== '', 'A withdrawal needs a reason.');
  const { row: found, principal, deny } = await admit(call, entryId, ctx, 'withdraw');
  const by = (principal.kind === 'service' && principal.assertedMember) || principal.id;
  const { entry } = await changeRow(call, found, (row, raced) => {
    if (isLate(call, row)) throw deny(expired(row.entry));
    if (row.entry.status !== 'pending') throw deny(alreadySettled(row.entry, raced));
    return { kind: 'withdraw', reason, at: call.at, by };
  });
  await announce(call, 'pending', entry);
  return entry;
}
