import { useState } from 'react';
import type { FieldView, Json, JsonObject, ReviewView } from '../api/types.js';
import { amendmentOf, type Draft, differs, draftOf } from './draft.js';

export interface Corrections {
  /** The inputs are showing. */
  readonly active: boolean;
  readonly amendments: JsonObject;
  /** Of drafts that cannot be sent. Each starts with its field's name, as the server's do. */
  readonly faults: readonly string[];
  readonly count: number;
  draftFor(field: FieldView): Draft;
  isChanged(field: FieldView): boolean;
  /** The values to choose from, if the field has a fixed set. */
  choicesFor(field: FieldView): readonly string[] | null;
  change(field: FieldView, draft: Draft): void;
  start(): void;
  discard(): void;
}

export function useCorrections({ fields, card }: ReviewView): Corrections {
  const [drafts, setDrafts] = useState<ReadonlyMap<string, Draft> | null>(null);
  const draftFor = (field: FieldView): Draft => drafts?.get(field.name) ?? draftOf(field);
  const isChanged = (field: FieldView): boolean => differs(draftFor(field), field);
  const amendments = new Map<string, Json>();
  const faults: string[] = [];
  for (const field of fields.filter(isChanged)) {
    const amendment = amendmentOf(draftFor(field), field);
    if (amendment instanceof Error) faults.push(amendment.message);
    else amendments.set(field.name, amendment);
  }
  return {
    active: drafts !== null,
    amendments: Object.fromEntries(amendments),
    faults,
    count: amendments.size + faults.length,
    draftFor,
    isChanged,
    choicesFor: ({ name, type, after }) => {
      if (type ? type.family === 'boolean' : typeof after === 'boolean') return ['true', 'false'];
      const listed = type?.members ?? card.presentation?.find((each) => each.name === name)?.allowedValues;
      return listed?.map(String) ?? null;
    },
    change: ({ name }, draft) => setDrafts((before) => new Map(before).set(name, draft)),
    start: () => setDrafts(new Map()),
    discard: () => setDrafts(null),
  };
}
