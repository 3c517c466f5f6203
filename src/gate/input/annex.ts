import type { Docket } from '../../docket/docket.js';
import { Refusal } from '../../protocol/refusal.js';
import { LIMITS, limitExceeded } from './limits.js';
import { demand, isStorable } from './values.js';

export function checkAnnex(annex: string | undefined, docket: Docket): void {
  if (annex === undefined) return;
  demand(typeof annex === 'string' && isStorable(annex), 'An annex must be well-formed text with no NUL.');
  if (annex.length > LIMITS.annexLength) throw limitExceeded('The annex', 'annexLength');
  if (!docket.annex)
    throw new Refusal('wireup-invalid', 'This Docket keeps no annexes: it has no annex method.');
}
