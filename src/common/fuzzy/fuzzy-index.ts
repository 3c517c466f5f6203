import { commonLengthWith } from './common-subsequence.js';

const LOWEST_SCORE = 50;
const LONGEST_QUERY = 200;

export interface Match<T> {
  readonly item: T;
  readonly score: number;
}

interface Entry<T> {
  readonly item: T;
  readonly position: number;
  readonly tokens: readonly string[];
  readonly joined: string;
}

function tokensOf(text: string): string[] {
  const folded = text
    .normalize()
    .replace(/[\u0080-\u00ff]/g, '')
    .toLowerCase();
  return [...new Set(folded.match(/[\p{L}\p{N}]+/gu))].sort();
}

const ratio = (common: number, a: number, b: number): number => (200 * common) / (a + b);

/** Finds items by the words of a text, scored as a token set ratio from 0 to 100. */
export class FuzzyIndex<T> {
  readonly #entries: readonly Entry<T>[];
  readonly #lengths: Int32Array;
  readonly #positionsOf = new Map<string, number[]>();

  constructor(items: readonly T[], textOf: (item: T) => string) {
    this.#entries = items.map((item, position) => {
      const tokens = tokensOf(textOf(item));
      return { item, position, tokens, joined: tokens.join(' ') };
    });
    this.#lengths = Int32Array.from(this.#entries, ({ joined }) => joined.length);
    for (const { tokens, position } of this.#entries)
      for (const token of tokens) {
        const positions = this.#positionsOf.get(token);
        if (positions) positions.push(position);
        else this.#positionsOf.set(token, [position]);
      }
  }

  /** The best `limit` of those that score 50 or more, ties in their given order. */
  search(query: string, limit: number): Match<T>[] {
    const tokens = tokensOf(query.slice(0, LONGEST_QUERY));
    if (tokens.length === 0) return [];
    const queryLength = tokens.join(' ').length;
    // For each entry, the length of the tokens that it shares with the query, with a space after each.
    const shared = new Uint16Array(this.#entries.length);
    for (const token of tokens)
      for (const position of this.#positionsOf.get(token) ?? [])
        shared[position] = (shared[position] as number) + token.length + 1;

    const compare = comparer(tokens);
    const best: Match<T>[] = [];
    let toBeat = this.#floor(shared, queryLength, limit) - 1e-9;
    for (let position = 0; position < shared.length && toBeat < 100; position++) {
      const length = this.#lengths[position] as number;
      const shorter = Math.min(length, queryLength);
      const common = Math.max(0, (shared[position] as number) - 1);
      let score = common === 0 ? 0 : ratio(common, common, shorter);
      // Comparing the whole texts is the costly part, and their lengths often show that it cannot win.
      if (ratio(shorter, length, queryLength) > Math.max(score, toBeat))
        score = Math.max(
          score,
          ratio(compare(this.#entries[position] as Entry<T>, common), length, queryLength),
        );
      if (score <= toBeat) continue;
      best.push({ item: (this.#entries[position] as Entry<T>).item, score });
      best.sort((a, b) => b.score - a.score).splice(limit);
      toBeat = best[limit - 1]?.score ?? toBeat;
    }
    return best;
  }

  /** A score that `limit` entries reach by their shared tokens alone, which spares comparing most others. */
  #floor(shared: Uint16Array, queryLength: number, limit: number): number {
    const top = Array<number>(limit).fill(LOWEST_SCORE);
    for (let position = 0; position < shared.length; position++) {
      const common = (shared[position] as number) - 1;
      if (common < 0) continue;
      const score = ratio(common, common, Math.min(this.#lengths[position] as number, queryLength));
      if (score <= (top[0] as number)) continue;
      top[0] = score;
      top.sort((a, b) => a - b);
    }
    return top[0] as number;
  }
}

/** The common length of the query and an entry, each with their shared tokens moved to the front. */
function comparer(query: readonly string[]): (entry: Entry<unknown>, sharedLength: number) => number {
  const inQuery = new Set(query);
  const whole = commonLengthWith(query.join(' '));
  const byRest = new Map<string, (text: string) => number>();
  return ({ tokens, joined }, sharedLength) => {
    if (sharedLength === 0) return whole(joined);
    const rest = query.filter((token) => !tokens.includes(token)).join(' ');
    const measure = byRest.get(rest) ?? commonLengthWith(rest);
    byRest.set(rest, measure);
    return sharedLength + 1 + measure(tokens.filter((token) => !inQuery.has(token)).join(' '));
  };
}
