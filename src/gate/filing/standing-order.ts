import { type Affidavit, isCleared, isEmpty } from '../../protocol/affidavit.js';
import { isAboveConversation } from '../../protocol/provenance.js';
import type { Policy, Verdict } from '../ports.js';
import type { AttributesOf } from '../telemetry/keys.js';

/** Why a Standing Order does not fire. */
export interface Degrade {
  /** For the card. */
  readonly reason: string;
  readonly attributes: AttributesOf<'standing-order.blocked'>;
}

const ASKED = 'so a person is asked';

export const UNDO_DEGRADE: Degrade = {
  reason: `This write undoes another, ${ASKED}.`,
  attributes: { 'blocked.reason': 'undo' },
};

export function evidenceDegrade({ fields }: Affidavit, { declaredInputs = [] }: Policy): Degrade | null {
  const empty = fields
    .filter((field) => field.isMandatory && (isEmpty(field) || isCleared(field)))
    .map((field) => field.name);
  if (empty.length > 0) {
    return {
      reason: `A mandatory field has no value (${empty.join(', ')}), ${ASKED} (GT-5).`,
      attributes: {
        'blocked.reason': 'mandatory-field-empty',
        'affidavit.empty_mandatory_fields': empty.join(', '),
      },
    };
  }
  const unbound = fields.find(
    ({ provenance: { current } }) =>
      current.binding === null &&
      isAboveConversation(current.source) &&
      declaredInputs.includes(current.source),
  );
  if (!unbound) return null;
  const { source } = unbound.provenance.current;
  return {
    reason: `The field "${unbound.name}" carries a ${source} tag with no binding, ${ASKED} (PV-4).`,
    attributes: {
      'blocked.reason': 'unbound-declared-input',
      'provenance.field': unbound.name,
      'provenance.source': source,
    },
  };
}

export function riskDegrade(score: number | undefined, threshold: number): Degrade {
  return {
    reason: `The risk score ${score} is above the Standing Order's threshold of ${threshold}, ${ASKED} (GT-5).`,
    attributes: {
      'blocked.reason': 'risk-above-threshold',
      'risk.score': score,
      'risk.threshold': threshold,
    },
  };
}

export function claimDegrade(claim: 'once' | 'counters', claims: Verdict['claims']): Degrade {
  const [code, reason] =
    claim === 'once'
      ? ['already-claimed', `A write like this one has already been approved, ${ASKED}.`]
      : ['cap-reached', `The Standing Order has reached its cap, ${ASKED}.`];
  // The host's own sentence may quote a value, so telemetry gets the plain one.
  return { reason: claims?.reasons?.[claim] ?? reason, attributes: { 'blocked.reason': code, reason } };
}
