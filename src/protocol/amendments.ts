import { type Affidavit, confidenceOf, type Field } from './affidavit.js';
import type { Amendments, DocketEntry } from './entry.js';
import { mintTag, putOnTop, type Tag } from './provenance.js';
import { CallerError } from './refusal.js';

export interface ReviewerAct {
  readonly entryId: string;
  readonly decisionAt: string;
  readonly by: string;
}

export function checkAmendedNames(affidavit: Affidavit, amendments: Amendments): void {
  const proposed = new Set(affidavit.fields.map((field) => field.name));
  const stranger = Object.keys(amendments).find((name) => !proposed.has(name));
  if (stranger !== undefined)
    throw new CallerError(
      `"${stranger}" cannot be amended: the proposed fields are ${[...proposed].join(', ')}.`,
    );
}

/** The accepted state. A cleared optional field is left out, which means "do not write it". */
export function applyAmendments(affidavit: Affidavit, amendments: Amendments, act: ReviewerAct): Affidavit {
  checkAmendedNames(affidavit, amendments);
  const onEntry = `${act.by} on Docket entry ${act.entryId}`;
  const fields = affidavit.fields.flatMap((field): Field[] => {
    if (!Object.hasOwn(amendments, field.name)) return [field];
    const value = amendments[field.name] ?? null;
    if (value === null && !field.isMandatory) return [];
    const tag =
      value === null
        ? reviewerTag('Empty', `Cleared by ${onEntry}`, act, affidavit)
        : reviewerTag('UserStated', `Amended by ${onEntry}`, act, affidavit);
    return [{ ...field, value, provenance: putOnTop(field.provenance, tag) }];
  });
  return { ...affidavit, fields, ...confidenceOf(fields) };
}

/** An expired entry's fields with its late corrections on top. Here a `null` keeps its field. */
export function prefilledFields({ affidavit, preservedAmendments, entryId }: DocketEntry): readonly Field[] {
  if (preservedAmendments === null) return affidavit.fields;
  const { amendments, at, by } = preservedAmendments;
  const note = `Prefilled from the amendment ${by} carried on Docket entry ${entryId}`;
  const tag = reviewerTag('UserStated', note, { entryId, decisionAt: at, by }, affidavit);
  return affidavit.fields.map((field) =>
    Object.hasOwn(amendments, field.name)
      ? { ...field, value: amendments[field.name] ?? null, provenance: putOnTop(field.provenance, tag) }
      : field,
  );
}

function reviewerTag(
  source: 'UserStated' | 'Empty',
  note: string,
  { entryId, decisionAt }: ReviewerAct,
  { conversationTurn }: Affidavit,
): Tag {
  const binding = { kind: 'reviewer-act', ref: { entryId, decisionAt } } as const;
  return mintTag({ source, confidence: 1, note, at: decisionAt, conversationTurn, binding });
}
