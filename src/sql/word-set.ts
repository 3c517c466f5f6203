/** The set of the words in a text. Long lists of names are written this way, to stay readable. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.match(/\S+/g));
