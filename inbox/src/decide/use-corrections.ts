import { useState } from 'react';
import type { FieldView, Json, JsonObject, ReviewView, RowCorrection, RowView } from '../api/types.js';
import { amountOf } from '../text/json-value.js';
import { amendmentOf, type Draft, differs, draftOf } from './draft.js';
import type { EditedField } from './edited-field.js';

/** What goes with an approval. */
export interface Corrected {
  readonly amendments: JsonObject;
  readonly corrections?: readonly RowCorrection[];
  readonly leaveOut?: readonly number[];
}

export interface Edit {
  readonly field: EditedField;
  readonly draft: Draft;
}

export interface Corrections {
  /** The inputs are showing. */
  readonly active: boolean;
  /** Those that differ from the proposal, in rows that are not left out. */
  readonly edits: readonly Edit[];
  readonly leftOut: ReadonlyMap<number, RowView>;
  readonly toSend: Corrected;
  /** Of drafts that cannot be sent. Each starts with its field's name, as the server's do. */
  readonly faults: readonly string[];
  /** Of edits and rows left out. */
  readonly count: number;
  draftFor(field: FieldView): Draft;
  isChanged(field: FieldView): boolean;
  /** The values to choose from, if the field has a fixed set. */
  choicesFor(field: FieldView): readonly string[] | null;
  change(field: EditedField, draft: Draft): void;
  leaveOut(rows: readonly RowView[], isLeftOut: boolean): void;
  start(): void;
  discard(): void;
}

interface Drafts {
  readonly edits: ReadonlyMap<string, Edit>;
  readonly leftOut: ReadonlyMap<number, RowView>;
}

const NONE: Drafts = { edits: new Map(), leftOut: new Map() };

function encode(edits: readonly Edit[], leaveOut: readonly number[]): Pick<Corrections, 'toSend' | 'faults'> {
  const amendments = new Map<string, Json>();
  const corrections = new Map<string, RowCorrection>();
  const faults: string[] = [];
  for (const { field, draft } of edits) {
    const value = amendmentOf(draft, field);
    if (value instanceof Error) faults.push(value.message);
    else if (!field.place) amendments.set(field.name, value);
    else {
      const { step, row } = field.place;
      const values = { ...corrections.get(`${row} ${step}`)?.values, [field.column]: value };
      corrections.set(`${row} ${step}`, { step, row, values });
    }
  }
  const toSend = {
    amendments: Object.fromEntries(amendments),
    ...(corrections.size > 0 && { corrections: [...corrections.values()] }),
    ...(leaveOut.length > 0 && { leaveOut }),
  };
  return { toSend, faults };
}

export function useCorrections({ card }: ReviewView): Corrections {
  const [drafts, setDrafts] = useState<Drafts | null>(null);
  const { edits: all, leftOut } = drafts ?? NONE;
  const draftFor = (field: FieldView): Draft => all.get(field.name)?.draft ?? draftOf(field);
  const edits = [...all.values()].filter(
    ({ field, draft }) => differs(draft, field) && !(field.place && leftOut.has(field.place.row)),
  );
  return {
    active: drafts !== null,
    edits,
    leftOut,
    ...encode(edits, [...leftOut.keys()]),
    count: edits.length + leftOut.size,
    draftFor,
    isChanged: (field) => differs(draftFor(field), field),
    choicesFor: ({ name, type, after, bounds, relative }) => {
      if (type ? type.family === 'boolean' : typeof after === 'boolean') return ['true', 'false'];
      if (bounds?.oneOf && !relative) return bounds.oneOf.map(amountOf);
      const listed = type?.members ?? card.presentation?.find((each) => each.name === name)?.allowedValues;
      return listed?.map(String) ?? null;
    },
    change: (field, draft) =>
      setDrafts((was) => was && { ...was, edits: new Map(was.edits).set(field.name, { field, draft }) }),
    leaveOut: (rows, isLeftOut) =>
      setDrafts((was) => {
        const next = new Map(was?.leftOut);
        for (const row of rows)
          if (isLeftOut) next.set(row.row, row);
          else next.delete(row.row);
        return was && { ...was, leftOut: next };
      }),
    start: () => setDrafts((was) => was ?? NONE),
    discard: () => setDrafts(null),
  };
}
