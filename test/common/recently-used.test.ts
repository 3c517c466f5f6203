import { expect, it } from 'vitest';
import { RecentlyUsed } from '../../src/common/recently-used.js';

it('drops what was used longest ago, when it has too many entries or too much text in its keys', () => {
  const cache = new RecentlyUsed<string>({ entries: 3, keyCharacters: 6 });
  const kept = (...keys: string[]) => keys.filter((key) => cache.get(key));
  for (const key of ['a', 'b', 'c']) cache.set(key, key);
  cache.get('a');
  cache.set('d', 'd');
  expect(kept('a', 'b', 'c', 'd')).toEqual(['a', 'c', 'd']);
  cache.set('eeeee', 'e');
  expect(kept('a', 'c', 'd', 'eeeee')).toEqual(['d', 'eeeee']);
  cache.set('too long a key', 'f');
  expect(kept('d', 'eeeee', 'too long a key')).toEqual(['too long a key']);
});
