import { OUTCOMES, SEARCH_LIMITS, type Search } from '../../docket/search/search.js';
import { termsOf } from '../../docket/search/words.js';
import { checkInstant, checkOneOf, demand } from './values.js';

function checkWords(text: string): string | undefined {
  const { characters, words } = SEARCH_LIMITS;
  demand(
    typeof text === 'string' && text.length <= characters,
    `A search is text of at most ${characters} characters.`,
  );
  if (text.trim() === '') return undefined;
  const { length } = termsOf(text);
  demand(length > 0, 'A search needs a letter or a digit.');
  demand(length <= words, `A search has at most ${words} words.`);
  return text;
}

function inUtc(instant: string, what: string): string {
  const spelt = new Date(checkInstant(instant, what)).toISOString();
  demand(/^\d{4}-/.test(spelt), `${what} must be within the years 0000 to 9999.`);
  return spelt;
}

/** Null if it asks for nothing. */
export function checkSearch({ text, outcome, filedFrom, filedBefore }: Search): Search | null {
  const search = {
    text: text === undefined ? undefined : checkWords(text),
    outcome: outcome === undefined ? undefined : checkOneOf(outcome, OUTCOMES, 'outcome'),
    filedFrom: filedFrom === undefined ? undefined : inUtc(filedFrom, 'filedFrom'),
    filedBefore: filedBefore === undefined ? undefined : inUtc(filedBefore, 'filedBefore'),
  };
  return Object.values(search).some(Boolean) ? search : null;
}
