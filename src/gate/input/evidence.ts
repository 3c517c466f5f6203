import {
  type Binding,
  type Chain,
  mintTag,
  SOURCES,
  type Tag,
  type TagClaim,
} from '../../protocol/provenance.js';
import { checkInstant, checkOneOf, checkText, demand } from './values.js';

const REQUIRED_REF_KEYS: Readonly<Record<Binding['kind'], readonly string[]>> = {
  'utterance-span': ['offset', 'length', 'hash'],
  'reviewer-act': ['entryId', 'decisionAt'],
  'form-input': ['field'],
  'external-ref': ['system', 'recordId'],
  'computation-ref': ['rule', 'inputs'],
};

const BINDING_KINDS = Object.keys(REQUIRED_REF_KEYS);

/** A Standing Order trusts a bound tag, so a binding that points nowhere must not pass for one. */
function checkBinding({ kind, ref }: Binding, field: string): void {
  checkOneOf(kind, BINDING_KINDS, `The kind of the binding of "${field}"`);
  const given: Readonly<Record<string, unknown>> = ref;
  for (const key of REQUIRED_REF_KEYS[kind])
    demand((given?.[key] ?? '') !== '', `The ${kind} binding of "${field}" needs ${key}.`);
}

/** Mints a tag from a host's claim. */
export function checkTag(claim: TagClaim, field: string): Tag {
  checkOneOf(claim?.source, SOURCES, `The source of "${field}"`);
  demand(typeof claim.confidence === 'number', `The confidence of "${field}" must be a number.`);
  checkInstant(claim.at, `The "at" of the tag of "${field}"`);
  checkText(claim.note ?? '', `The note of "${field}"`);
  demand(
    Number.isInteger(claim.conversationTurn ?? 0),
    `The conversationTurn of "${field}" must be an integer.`,
  );
  if (claim.binding) checkBinding(claim.binding, field);
  return mintTag(claim);
}

export function checkChain({ current, prior }: Chain, field: string): Chain {
  demand(Array.isArray(prior), `The provenance of "${field}" must be { current, prior }. See chainOf.`);
  return { current: checkTag(current, field), prior: prior.map((tag) => checkTag(tag, field)) };
}
