// An Affidavit holds only the digest of a step's many rows, so an export spells them out.
import type { Json, JsonObject } from '../../common/json.js';
import type { EntryView } from '../../gate/requests.js';
import type { Tag } from '../../protocol/provenance.js';
import { Refusal } from '../../protocol/refusal.js';
import { fullName } from '../../sql/catalog.js';
import { readAttachment } from '../attachment.js';
import { WriteFailure } from '../outcome.js';
import type { Grade } from '../review/set-view.js';
import { valuesOf } from '../values/column-spec.js';
import { type Annexes, annexFor, correctedSteps, rowsValueOf } from './accepted.js';
import { factsIn, wholeOutcome } from './results.js';

export interface ExportedRow {
  readonly step: string | null;
  readonly row: number;
  readonly table: string;
  /** Empty for a new row until it is made. */
  readonly key: JsonObject;
  readonly fields: readonly {
    readonly name: string;
    readonly previous: Json;
    readonly proposed: Json;
    /** With a reviewer's correction. */
    readonly value: Json;
    readonly source: Tag['source'];
  }[];
  /** What a delete removes. */
  readonly deleted?: JsonObject;
  readonly leftOut?: true;
}

/** With its whole outcome, and the rows of its steps of many. */
export type ExportedView = Omit<EntryView, 'result'> & {
  readonly result?: unknown;
  readonly rows?: readonly ExportedRow[];
};

const SOURCES: Readonly<Record<Grade, Tag['source']>> = {
  source: 'External',
  cited: 'External',
  restored: 'External',
  rule: 'Computed',
  words: 'Conversation',
  corrected: 'UserStated',
  query: 'Inferred',
  agent: 'Inferred',
};

async function withRows(gate: Annexes, view: EntryView): Promise<ExportedView> {
  const { entry } = view;
  const attachment = readAttachment(view.attachment);
  const annex = attachment && (await annexFor(gate, entry, attachment));
  if (!attachment || annex === null) return view;
  const outcome = await wholeOutcome(gate, view);
  const factsOf = factsIn(outcome);
  const rows = correctedSteps(entry, attachment, annex).flatMap(({ filed, rows }) => {
    const leftOut = new Set(rowsValueOf(entry, filed)?.leftOut);
    return (filed.many ? rows : []).map(
      ({ number, key, cells, held }): ExportedRow => ({
        step: filed.name,
        row: number,
        table: fullName(filed.table),
        key: factsOf(filed.name, number)?.key ?? valuesOf(key),
        fields: cells.map(({ column, previous, proposed, value, grade }) => ({
          name: column.name,
          previous,
          proposed: proposed === undefined ? value : proposed,
          value,
          source: SOURCES[grade],
        })),
        ...(filed.operation === 'delete' && { deleted: valuesOf(held) }),
        ...(leftOut.has(number) && { leftOut: true }),
      }),
    );
  });
  return { ...view, result: outcome ?? view.result, rows };
}

/** An entry whose rows are damaged, or of a newer release, comes without them. */
export async function* withTheirRows(
  gate: Annexes,
  views: AsyncIterable<EntryView>,
  onUnread: (entryId: string, why: string) => void,
): AsyncGenerator<ExportedView> {
  for await (const view of views)
    yield await withRows(gate, view).catch((error: unknown) => {
      if (!(error instanceof WriteFailure || error instanceof Refusal)) throw error;
      onUnread(view.entry.entryId, error instanceof WriteFailure ? error.why : error.message);
      return view;
    });
}
