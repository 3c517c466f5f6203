import { applyAmendments } from '../../protocol/amendments.js';
import { canonicalJson, sha256 } from '../../protocol/canonical.js';
import type { Vector } from './fixture.js';
import { differs, type Mismatch } from './mismatch.js';

export function runVector(vector: Vector): Mismatch[] {
  const { input, amendments, reviewerAct, amendedInput } = vector;
  if (amendments && !reviewerAct) throw new Error('A vector with amendments needs a reviewerAct.');
  const accepted = amendments && reviewerAct ? applyAmendments(input, amendments, reviewerAct) : input;
  const text = canonicalJson(accepted);
  return [
    ...(amendments && amendedInput ? differs('amendedInput', amendedInput, accepted) : []),
    ...differs('expectedBytesUtf8', vector.expectedBytesUtf8, text),
    ...differs('expectedSha256', vector.expectedSha256, sha256(text)),
  ];
}
