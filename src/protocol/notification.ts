import type { Attestation } from './attestation.js';
import type { DocketEntry, Execution, Status } from './entry.js';

export type NotificationBody =
  | { readonly kind: 'docket-expiring'; readonly expiresAt: string }
  | { readonly kind: 'docket-expired' }
  | {
      readonly kind: 'docket-transition';
      readonly from: Status;
      readonly to: Status;
      readonly execution: Execution | null;
    };

export type Notification = { readonly protocolVersion: string; readonly docketId: string } & NotificationBody;

/** A report of how an entry was settled. It authorizes nothing. */
export interface DecisionResult {
  readonly protocolVersion: string;
  readonly docketId: string;
  readonly outcome: Exclude<Status, 'pending'> | 'resubmitted';
  readonly attestation: Attestation | null;
  readonly execution: Execution | null;
}

export function notificationOf(entry: DocketEntry, body: NotificationBody): Notification {
  return { protocolVersion: entry.protocolVersion, docketId: entry.entryId, ...body };
}

/** `null` while the entry is pending. */
export function decisionResultOf(entry: DocketEntry): DecisionResult | null {
  if (entry.status === 'pending') return null;
  return {
    protocolVersion: entry.protocolVersion,
    docketId: entry.entryId,
    outcome: entry.lineage.supersededBy === null ? entry.status : 'resubmitted',
    attestation: entry.status === 'approved' ? entry.attestation : null,
    execution: entry.execution,
  };
}
