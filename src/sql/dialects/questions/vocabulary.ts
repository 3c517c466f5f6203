import type { Keywords } from '../keywords.js';
import type { Precedence } from '../precedence.js';

/** The words that mean something. */
export interface Vocabulary {
  readonly keywords: Keywords;
  readonly precedence: Precedence;
  /** The first word of each built-in type; `any` where there is no other kind of type. */
  readonly builtinTypes: ReadonlySet<string> | 'any';
  /** Those that are still built-in in quotes. The others are keywords, and in quotes a user's. */
  readonly quotedBuiltinTypes: ReadonlySet<string> | 'all';
  readonly intervalUnits: ReadonlySet<string>;
  /** For each function that takes a bare word, as `DATE_DIFF(a, b, DAY)` does, its position. */
  readonly bareWordPositions: ReadonlyMap<string, number>;
  /** What such a word can be, besides an interval unit. */
  readonly bareWords: ReadonlySet<string>;
}
