import type { DocketRow } from '../../docket/row.js';
import type { Database } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { addWords, lockWords, type Posting, WORDS_AT_ONCE } from './word-writes.js';

export const postingOf = ({ entry, sequence }: DocketRow, words: readonly string[]): Posting => ({
  tenant: keyOf(entry.tenantId),
  id: keyOf(entry.entryId),
  seq: sequence,
  words,
});

/** Stores words in the order given, in transactions of one size, whether they are of many entries or of one. */
export class WordBuffer {
  /** Those that are not yet stored. */
  postings: Posting[] = [];
  #count = 0;

  constructor(private readonly database: Database) {}

  async add(row: DocketRow, words: Iterable<string>): Promise<void> {
    let own: string[] | null = null;
    for (const word of words) {
      if (!own) {
        own = [];
        this.postings.push(postingOf(row, own));
      }
      own.push(word);
      if (++this.#count % WORDS_AT_ONCE > 0) continue;
      const { database, postings } = this;
      [this.postings, own] = [[], null];
      await database.transaction(function* () {
        yield* lockWords(database);
        yield* addWords(database, postings);
      });
    }
  }
}
