import type { Member, Principal, Service } from './context.js';
import type { RelayRef } from './provenance.js';

interface MemberAttestor {
  readonly kind: 'member';
  readonly id: string;
}

export interface RelayAttestor {
  readonly kind: 'member-via-relay';
  readonly memberId: string;
  readonly relay: RelayRef;
}

export type PersonAttestor = MemberAttestor | RelayAttestor;

export type Attestor =
  | PersonAttestor
  | { readonly kind: 'standing-order'; readonly policyId: string; readonly version: string }
  | { readonly kind: 'multi-party'; readonly approvers: readonly PersonAttestor[] };

/** Who answers for an entry's outcome. */
export interface Attestation<By extends Attestor = Attestor> {
  readonly by: By;
  readonly at: string;
  readonly entryId: string;
}

/** How a host marks a write that it made without the gate, such as an import. It is never an attestation. */
export interface OutsideGate {
  readonly reason: string;
  readonly recordedBy: string;
  readonly at: string;
}

/** The strongest attestor that a principal can be. A service is never a `member`. */
export function attestorOf(principal: Member): MemberAttestor;
export function attestorOf(principal: Service): RelayAttestor | null;
export function attestorOf(principal: Principal): PersonAttestor | null;
export function attestorOf(principal: Principal): PersonAttestor | null {
  if (principal.kind === 'member') return { kind: 'member', id: principal.id };
  const { id, assertedMember, relay } = principal;
  if (!assertedMember || !relay) return null;
  return {
    kind: 'member-via-relay',
    memberId: assertedMember,
    relay: { principal: id, channelIdentity: relay.channelIdentity, messageId: relay.messageId },
  };
}

export function personOf(attestor: PersonAttestor): string {
  return attestor.kind === 'member' ? attestor.id : attestor.memberId;
}
