import type { DocketRow, NewRow, Tombstone } from '../../docket/row.js';
import type { DocketEntry } from '../../protocol/entry.js';

/**
 * An approved entry is stored under its execution, so that one index serves both. A tombstone is `retired`.
 * An unexecuted one is `outstanding`, which sorts just before `pending`: an approval then moves an index's
 * key within a page, as a rule, and a commit writes fewer pages.
 */
export const STATES = [
  'pending',
  'outstanding',
  'executed',
  'failed',
  'rejected',
  'expired',
  'withdrawn',
] as const;
export type State = (typeof STATES)[number];

export interface StoredRow {
  readonly seq: number;
  readonly revision: number;
  readonly body: string;
}

export const ROW_COLUMNS = 'seq, revision, body';

export const stateOf = ({ status, execution }: DocketEntry): string =>
  execution === 'unexecuted' ? 'outstanding' : (execution ?? status);

/** When a pending entry expires, or when any other was settled. */
export const endOf = ({ decidedAt, expiresAt }: DocketEntry): number => Date.parse(decidedAt ?? expiresAt);

export function bodyOf({
  entry,
  notes,
  attachment,
  result,
  labels,
  links,
  onceKeys,
  lapsed,
}: NewRow): string {
  return JSON.stringify({
    entry,
    notes,
    attachment,
    result,
    labels,
    links,
    onceKeys,
    lapsed,
  } satisfies NewRow);
}

export function rowOf({ seq, revision, body }: StoredRow): DocketRow {
  return Object.assign(JSON.parse(body), { sequence: seq, revision });
}

export function rowOrTombstoneOf(stored: StoredRow & { readonly state: string }): DocketRow | Tombstone {
  return stored.state === 'retired' ? JSON.parse(stored.body) : rowOf(stored);
}
