import { wordSet } from '../word-set.js';

export interface Keywords {
  /** Never a column or a table, unless quoted or after a dot. */
  readonly reserved: ReadonlySet<string>;
  /** These can be names, but need `AS` to be aliases. */
  readonly notBareAliases: ReadonlySet<string>;
  /** Functions that are called without parentheses. */
  readonly bareCalls: ReadonlySet<string>;
}

export const keywords = (reserved: string, notBareAliases: string, bareCalls: string): Keywords => ({
  reserved: wordSet(reserved),
  notBareAliases: wordSet(`${reserved} ${notBareAliases}`),
  bareCalls: wordSet(bareCalls),
});

/** Pairs each of the functions `names` with the position of its bare word. */
export const atPosition = (position: number, names: string): [string, number][] =>
  [...wordSet(names)].map((name) => [name, position]);
