import type { Json } from '../common/json.js';
import type { Affidavit, FieldKind } from './affidavit.js';
import {
  type Amendments,
  type Approval,
  acceptedState,
  type Blocked,
  type DocketEntry,
  multiPartyOf,
} from './entry.js';

export interface Presentation {
  readonly name: string;
  readonly kind: FieldKind;
  readonly allowedValues?: readonly Json[];
  readonly pattern?: string;
}

/** What a card shows that its entry does not hold. It is stored beside the entry, and is not hashed. */
export interface CardNotes {
  readonly warnings?: readonly string[];
  readonly presentation?: readonly Presentation[];
  readonly hostOperation?: string;
  /** What was preserved on the entry that this one supersedes. */
  readonly priorAmendments?: Amendments | null;
}

/** What a reviewer is shown. A repeat of a `docketId` updates the same card. */
export interface EvidenceCard extends CardNotes {
  readonly protocolVersion: string;
  readonly docketId: string;
  readonly affidavit: Affidavit;
  readonly requiredBy: string;
  readonly priorAmendments: Amendments | null;
  readonly populatedConfidence: number | null;
  readonly emptyFieldCount: number;
  readonly blocked: Blocked | null;
  readonly requiresConfirmation: boolean;
  readonly multiParty?: {
    readonly approvers: readonly { readonly id: string; readonly decided: Approval['decision'] | null }[];
    readonly required: number;
  };
}

/** `entry` must be as it reads now. */
export function cardOf(entry: DocketEntry, notes: CardNotes): EvidenceCard {
  const affidavit = acceptedState(entry);
  const multiParty = multiPartyOf(entry);
  const decided = new Map(entry.approvals?.map(({ approver, decision }) => [approver, decision]));
  return {
    protocolVersion: entry.protocolVersion,
    docketId: entry.entryId,
    affidavit,
    requiredBy: entry.expiresAt,
    priorAmendments: notes.priorAmendments ?? entry.preservedAmendments?.amendments ?? null,
    populatedConfidence: affidavit.populatedConfidence,
    emptyFieldCount: affidavit.emptyFieldCount,
    blocked: entry.blocked,
    requiresConfirmation: entry.status === 'pending' && entry.blocked === null,
    ...(notes.warnings?.length ? { warnings: notes.warnings } : {}),
    ...(notes.presentation?.length ? { presentation: notes.presentation } : {}),
    ...(notes.hostOperation ? { hostOperation: notes.hostOperation } : {}),
    ...(multiParty && {
      multiParty: {
        approvers: multiParty.approvers.map((id) => ({ id, decided: decided.get(id) ?? null })),
        required: multiParty.required,
      },
    }),
  };
}
