// Rows as a reviewer knows them. Labels come from the database, and never reach the agent.
import type { JsonObject } from '../../common/json.js';
import { showBriefly } from '../values/show-value.js';

export interface NamedRow {
  /** `schema.table`. */
  readonly table: string;
  /** Empty where the table has no key, or the proposer may not read it. */
  readonly key: JsonObject;
  /** Such as "Ana Silva". Null where the table has no columns to make one of. */
  readonly label: string | null;
}

export interface CitedRow extends NamedRow {
  /** Whose it is: the rows of the target's table that its foreign keys lead to, or else the rows that it names. */
  readonly owners: readonly NamedRow[];
  /** It belongs to another row of the target's table than the one that is written, and so vouches for nothing. */
  readonly isAnothers: boolean;
}

/** The labels of the rows that a foreign key's field names. */
export type FieldLabels = {
  readonly before: string | null;
  readonly after: string | null;
};

/** What is kept with a row of a write. Either is left out where there is nothing to show. */
export type RowLabels = {
  readonly label?: string;
  /** By field, without its step. */
  readonly labels?: Readonly<Record<string, FieldLabels>>;
};

/** How the agent is told that its evidence is another's. The reviewer has an alert instead, which says whose. */
export const ANOTHERS_ROW = 'it comes from a row that belongs to another row';

/** A row inside a sentence: `Ana Silva (public.customers id 2)`. */
export function describeRow({ table, key, label }: NamedRow): string {
  const values = Object.entries(key).map(([name, value]) => `${name} ${showBriefly(value)}`);
  const place = values.length > 0 ? `${table} ${values.join(', ')}` : `a row of ${table}`;
  return label === null ? place : `${label} (${place})`;
}

/** For the write that takes this one back. */
export function reversed({ label, labels }: RowLabels): RowLabels {
  const turned = Object.entries(labels ?? {}).map(([field, { before, after }]) => [
    field,
    { before: after, after: before },
  ]);
  return { ...(label && { label }), ...(labels && { labels: Object.fromEntries(turned) }) };
}

const UNLABELLED: FieldLabels = { before: null, after: null };

export const labelsOfField = ({ labels = {} }: RowLabels = {}, field = ''): FieldLabels =>
  (Object.hasOwn(labels, field) && labels[field]) || UNLABELLED;

/** A value that a reviewer corrected no longer names the row that was labelled. */
export function uncorrected(
  notes: RowLabels,
  cells: readonly { readonly column: { readonly name: string }; readonly grade: string }[],
): RowLabels {
  const corrected = cells.filter(
    ({ column, grade }) => grade === 'corrected' && labelsOfField(notes, column.name).after,
  );
  const cleared = corrected.map(({ column: { name } }) => [
    name,
    { ...labelsOfField(notes, name), after: null },
  ]);
  return cleared.length > 0
    ? { ...notes, labels: { ...notes.labels, ...Object.fromEntries(cleared) } }
    : notes;
}
