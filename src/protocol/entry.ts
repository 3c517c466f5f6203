import type { JsonObject } from '../common/json.js';
import type { Affidavit } from './affidavit.js';
import type { Attestation, PersonAttestor } from './attestation.js';

export const STATUSES = ['pending', 'approved', 'rejected', 'expired', 'withdrawn'] as const;
export const REQUIREMENT_LEVELS = [
  'StandingOrder',
  'ReviewerConfirmation',
  'ReferralRequired',
  'MultiParty',
] as const;
export const UNCOVERED_CATEGORIES = ['no-execute', 'provider-executed', 'hosted-mcp'] as const;

export type Status = (typeof STATUSES)[number];
type RequirementLevel = (typeof REQUIREMENT_LEVELS)[number];
export type UncoveredCategory = (typeof UNCOVERED_CATEGORIES)[number];
export type ExecutionOutcome = 'executed' | 'failed';
export type Execution = 'unexecuted' | ExecutionOutcome;

/** `required` of the `approvers` must approve. One rejection settles the entry. */
export interface MultiParty {
  readonly kind: 'MultiParty';
  readonly approvers: readonly string[];
  readonly required: number;
}

/** The bare `"MultiParty"` and `"ReferralRequired"` file a blocked entry. */
export type Requirement = RequirementLevel | MultiParty;

/** Why an entry can never be decided. */
export type Blocked =
  | { readonly code: 'requirement-not-implemented'; readonly level: RequirementLevel }
  | { readonly code: 'coverage-refused'; readonly category: UncoveredCategory; readonly toolName: string };

/** New values by field name. `null` clears a field; an absent name leaves it alone. */
export type Amendments = JsonObject;

export interface PreservedAmendments {
  readonly amendments: Amendments;
  readonly at: string;
  readonly by: string;
}

interface DecisionRecord {
  readonly kind: 'approve' | 'reject' | 'withdraw';
  readonly reason: string | null;
  readonly at: string;
  /** Whose act settled the entry. Only on a withdrawal or a multi-party entry. */
  readonly by?: string;
}

/** One person's decision on a multi-party entry. */
export interface Approval {
  readonly approver: string;
  readonly decision: 'approve' | 'reject';
  readonly reason: string | null;
  readonly at: string;
  readonly attestation: Attestation<PersonAttestor>;
}

export interface DocketEntry {
  readonly protocolVersion: string;
  readonly entryId: string;
  readonly tenantId: string;
  readonly conversationId: string;
  readonly channel: string;
  readonly toolName: string;
  /** As proposed. What may be written is `acceptedState(entry)`. */
  readonly affidavit: Affidavit;
  readonly requirement: Requirement;
  readonly status: Status;
  readonly execution: Execution | null;
  /** An object on a multi-party entry. `executionDetailOf(entry)` reads both forms. */
  readonly executionDetail: string | { readonly code: string; readonly message: string } | null;
  readonly blocked: Blocked | null;
  readonly attestation: Attestation | null;
  readonly decision: DecisionRecord | null;
  readonly amendments: Amendments | null;
  readonly amendedAffidavit: Affidavit | null;
  readonly preservedAmendments: PreservedAmendments | null;
  readonly lineage: { readonly supersedes: string | null; readonly supersededBy: string | null };
  /** Absent from a multi-party entry. */
  readonly compositeRef?: string | null;
  /** Only on a multi-party entry. */
  readonly approvals?: readonly Approval[];
  readonly filedAt: string;
  readonly expiresAt: string;
  readonly decidedAt: string | null;
}

/** The record that an executor writes, and that a hash binds to. */
export function acceptedState(entry: DocketEntry): Affidavit {
  return entry.amendedAffidavit ?? entry.affidavit;
}

/** The executor's words about the outcome. */
export function executionDetailOf({ executionDetail }: DocketEntry): string | null {
  return typeof executionDetail === 'string' ? executionDetail : (executionDetail?.message ?? null);
}

export function levelOf(requirement: Requirement): RequirementLevel {
  return typeof requirement === 'string' ? requirement : requirement.kind;
}

export function multiPartyOf({ requirement }: DocketEntry): MultiParty | null {
  return typeof requirement === 'string' ? null : requirement;
}

export function asExpired(entry: DocketEntry): DocketEntry {
  return { ...entry, status: 'expired', decidedAt: entry.expiresAt };
}

/** The entry as it reads at `now`: a pending one is expired from its deadline on, swept or not. */
export function entryAt(entry: DocketEntry, now: Date): DocketEntry {
  return entry.status === 'pending' && now.getTime() >= Date.parse(entry.expiresAt)
    ? asExpired(entry)
    : entry;
}
