import type { WideScope } from '../docket/docket.js';
import { notify } from './delivery.js';
import type { Gate } from './gate.js';
import { checkScope } from './input/context.js';
import { checkCount, demand } from './input/values.js';
import type { Call } from './wiring.js';

export async function expireDue(call: Call, scope: WideScope, limit: number): ReturnType<Gate['expireDue']> {
  const { rows, more } = await call.wiring.docket.expireDue(
    checkScope(scope),
    checkCount(limit, 'limit'),
    call.now,
  );
  for (const { entry } of rows) {
    call.emit('docket.expired', { 'entry.id': entry.entryId });
    await notify(call, entry, { kind: 'docket-expired' });
  }
  return { expired: rows.map(({ entry }) => entry.entryId), more };
}

export async function retire(
  { wiring, now }: Call,
  olderThan: Date,
  scope: WideScope,
  limit: number,
): ReturnType<Gate['retention']> {
  demand(olderThan instanceof Date && !Number.isNaN(olderThan.getTime()), 'olderThan must be a valid Date.');
  // A cut-off in the future would take entries that are still pending.
  const cutOff = new Date(Math.min(olderThan.getTime(), now.getTime()));
  return wiring.docket.retire(checkScope(scope), checkCount(limit, 'limit'), cutOff);
}
