/** What became of an entry. `settled` is any of the others; `applied` is executed and still in effect. */
export const OUTCOMES = [
  'settled',
  'applied',
  'undone',
  'failed',
  'unexecuted',
  'rejected',
  'withdrawn',
  'expired',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const SEARCH_LIMITS = { characters: 500, words: 20 } as const;

/** What a person asks of a list. An entry must meet all of it. */
export interface Search {
  /** Each of its words is in the entry's labels, keys or values. See `termsOf`. */
  readonly text?: string | undefined;
  readonly outcome?: Outcome | undefined;
  /** Instants. The first is included, and the second is not. */
  readonly filedFrom?: string | undefined;
  readonly filedBefore?: string | undefined;
}
