// An entry outlives any edit of the contract under which the same entry could still have been filed and approved.
import { canonicalValue, inScope } from '../../policy/caller.js';
import { personOf } from '../../protocol/attestation.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { ReviewTerms, WriteAttachment } from '../attachment.js';
import { isProposer } from '../filing.js';
import { WriteFailure } from '../outcome.js';
import { stepsChange } from './outdated-steps.js';
import type { WriteTerms } from './terms.js';

function approversSoFar({ approvals, attestation }: DocketEntry): string[] {
  const by = attestation?.by;
  if (by?.kind === 'member' || by?.kind === 'member-via-relay') return [personOf(by)];
  return approvals?.map(({ approver }) => approver) ?? [];
}

/** Whoever has approved the entry, or still could, may do so under `now`. */
function isReviewEnough(
  entry: DocketEntry,
  { review: then, proposer }: WriteAttachment,
  now: ReviewTerms,
): boolean {
  if (entry.attestation?.by.kind === 'standing-order') return true;
  if (now.approvals > then.approvals) return false;
  if (!now.reviewers && !now.roles) return true;
  const isListed = (name: string): boolean => now.reviewers?.includes(name) === true;
  if (entry.status === 'approved' && approversSoFar(entry).filter(isListed).length >= now.approvals)
    return true;
  return (
    Boolean(then.reviewers ?? then.roles) &&
    (then.reviewers ?? []).every((name) => isListed(name) || isProposer(name, proposer)) &&
    (then.roles ?? []).every((role) => now.roles?.includes(role))
  );
}

function peopleChange(
  entry: DocketEntry,
  filed: WriteAttachment,
  { scope, review }: WriteTerms,
): string | null {
  // A write must stay undoable after its proposer has been shut out.
  if (filed.undoes === null && !inScope(scope, filed)) return 'Its proposer may no longer propose it.';
  return isReviewEnough(entry, filed, review) ? null : 'Who must approve it has changed.';
}

function unfitAttribute(filed: WriteAttachment, { attributes }: WriteTerms): string | undefined {
  return Object.entries(filed.attributes).find(([name, values]) => {
    const declared = Object.hasOwn(attributes, name) ? attributes[name] : undefined;
    if (!declared || (values.length > 1 && !declared.list)) return true;
    return values.some((value) => canonicalValue(value, declared.type) === null);
  })?.[0];
}

/** How the entry would fail under the terms now in force for its write, whatever its row holds. */
export function whyOutdated(
  entry: DocketEntry,
  filed: WriteAttachment,
  terms: WriteTerms | undefined,
): WriteFailure | null {
  if (!terms) return new WriteFailure('declaration-gone');
  const change = stepsChange(entry, filed, terms) ?? peopleChange(entry, filed, terms);
  if (change) return new WriteFailure('declaration-changed', change);
  const unfit = unfitAttribute(filed, terms);
  return unfit ? new WriteFailure('proposer-unfit', `See ${unfit}.`) : null;
}
