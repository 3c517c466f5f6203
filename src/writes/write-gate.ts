import type { Clock } from '../common/clock.js';
import type { Docket } from '../docket/docket.js';
import type { Gate } from '../gate/gate.js';
import { createGate } from '../gate/index.js';
import type { Service } from '../protocol/context.js';
import { Refusal } from '../protocol/refusal.js';
import { readAttachment } from './attachment.js';
import { checkAmendments } from './review/amendments.js';
import { whyNotAllowed } from './review/authority.js';

export const EXECUTOR: Service = { kind: 'service', id: 'countersign-executor' };

/** A gate that takes every rule of a declared write from the entry's own attachment. */
export function createWriteGate(docket: Docket, clock: Clock): Gate {
  const gate: Gate = createGate({
    docket,
    clock,
    validateAmendments: (...given) => checkAmendments(gate, ...given),
    authorization: {
      mayDecide(principal, _entry, { act, attachment, labels }) {
        if (act === 'mark-executed') return principal.kind === 'service' && principal.id === EXECUTOR.id;
        if (principal.kind !== 'member') return false;
        const why = whyNotAllowed(principal, act, readAttachment(attachment), labels.proposer);
        if (why !== null) throw new Refusal('decision-unauthorized', why);
        return true;
      },
    },
  });
  return gate;
}
