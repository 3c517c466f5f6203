import { unique } from '../../common/collections.js';
import { nearest } from '../../common/yaml/index.js';
import { foldName } from '../../semantic/names.js';

const MOST_OFFERED = 5;
const MOST_LISTED = 30;

const wordsOf = (name: string): string[] => foldName(name).match(/[\p{L}\p{N}]+/gu) ?? [];

/** The likeliest slip, then the names that share most words. What is not `open` has no bearing on the answer. */
export function closest(
  written: string,
  names: readonly string[],
  open: (name: string) => boolean,
): string[] {
  const wanted = wordsOf(written);
  const scoreOf = (name: string): number => {
    if (nearest(written, [name]) !== undefined) return wanted.length + 1;
    const words = wordsOf(name);
    const shared = wanted.filter((word) =>
      words.some((each) => each.startsWith(word) || word.startsWith(each)),
    );
    return shared.length - words.length / 100;
  };
  const ranked = names.map((name) => ({ name, score: scoreOf(name) })).sort((a, b) => b.score - a.score);
  const offered: string[] = [];
  for (const { name } of ranked) if (open(name) && offered.push(name) === MOST_OFFERED) break;
  return unique([nearest(written, offered) ?? [], offered].flat());
}

export function listed(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
