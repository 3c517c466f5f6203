import type { Affidavit, Field } from '../../protocol/affidavit.js';
import { canonicalHash, canonicalJson, sha256 } from '../../protocol/canonical.js';
import type { EvidenceCard } from '../../protocol/card.js';
import type { DocketEntry } from '../../protocol/entry.js';

// Each function lays a record out under the keys that a fixture's matcher may state.

export function observedEntry(entry: DocketEntry): object {
  const { decision, affidavit, amendedAffidavit } = entry;
  return {
    ...entry,
    attestation: entry.attestation?.by ?? null,
    decision: decision && { kind: decision.kind, reason: decision.reason },
    expiresAtOffsetMs: Date.parse(entry.expiresAt) - Date.parse(entry.filedAt),
    canonicalDiffersFromProposal: canonicalHash(entry) !== sha256(canonicalJson(affidavit)),
    affidavit: observedAffidavit(affidavit),
    amendedAffidavit: amendedAffidavit && observedAffidavit(amendedAffidavit),
  };
}

export function observedCard(card: EvidenceCard): object {
  return {
    ...card,
    aggregateConfidence: card.affidavit.aggregateConfidence,
    warningsContain: (card.warnings ?? []).join(' '),
    fields: card.affidavit.fields,
    presentation: card.presentation ?? [],
  };
}

function observedAffidavit(affidavit: Affidavit): object {
  return { ...affidavit, fields: affidavit.fields.map(observedField) };
}

function observedField({ provenance: { current, prior }, ...field }: Field): object {
  const { source, confidence, binding } = current;
  return {
    ...field,
    source,
    confidence,
    bound: binding !== null,
    bindingKind: binding?.kind ?? null,
    utteranceSpan: binding?.kind === 'utterance-span' ? binding.ref : null,
    priorSources: prior.map((tag) => tag.source),
  };
}
