// The words of stored entries are made here too, so a change needs a migration that indexes them again.

/** The words from `first` to `last`, in the order of their code points. */
export interface WordRange {
  readonly first: string;
  readonly last: string;
}

const LONGEST_WORD = 40;
const SHORTEST_PART = 3;
export const LAST_CHARACTER = '\u{10FFFF}';

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
/** Scripts that put no space between words, so that each character must count as one. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(String.raw`${UUID}|${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{N}])+`, 'gu');
const UNMIXED = /^(?:\p{L}+|\p{N}+)$/u;
const ASCII = /^[ -~]*$/;

/** Letters whose stroke Unicode does not count as an accent, and the one whose lower case depends on its place. */
const PLAIN: Readonly<Record<string, string>> = { ø: 'o', ł: 'l', đ: 'd', ß: 'ss', ς: 'σ' };

export function folded(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').replace(/[\p{M}\p{Cf}]/gu, '');
  return bare
    .toUpperCase()
    .toLowerCase()
    .replace(/[øłđßς]/g, (letter) => PLAIN[letter] ?? letter);
}

const cut = (word: string): string =>
  word.length <= LONGEST_WORD ? word : [...word.slice(0, 2 * LONGEST_WORD)].slice(0, LONGEST_WORD).join('');

/** A code such as `user17` is set apart, or a search for `user` would have a million words to go through. */
const spelt = (word: string): string => (UNMIXED.test(word) ? cut(word) : `#${cut(word)}`);

const partsOf = (code: string): string[] =>
  code.includes('-') ? [code.slice(0, 8)] : (code.match(/\p{L}+|\p{N}+/gu) ?? []);

/** The words by which these texts are found, whatever their case and accents. Each is given once. */
export function* wordsOf(texts: Iterable<string>): Generator<string> {
  const given = new Set<string>();
  for (const text of texts) {
    for (const whole of folded(text).match(WORD) ?? []) {
      const parts = UNMIXED.test(whole) ? [] : partsOf(whole).filter(({ length }) => length >= SHORTEST_PART);
      for (const word of [whole, ...parts].map(spelt)) {
        if (!given.has(word)) yield word;
        given.add(word);
      }
    }
  }
}

/** What a search asks for. Three letters or more may begin a word. Anything else, a number above all, is whole. */
export function termsOf(text: string): WordRange[] {
  return [...new Set(folded(text).match(WORD))].map(spelt).map((word) => ({
    first: word,
    last: word.length >= SHORTEST_PART && /^\p{L}+$/u.test(word) ? word + LAST_CHARACTER : word,
  }));
}

export const isWithin = (word: string, { first, last }: WordRange): boolean =>
  first === last ? word === first : word.startsWith(first);
