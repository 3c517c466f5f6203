import type { ColumnRef, Identifier, Star } from '../sql/syntax/tree.js';

/** The name with `alias` in place of its first `count` parts. */
export function requalified(ref: ColumnRef | Star, count: number, alias: Identifier): ColumnRef | Star {
  return ref.kind === 'star'
    ? { ...ref, qualifier: [alias] }
    : { ...ref, parts: [alias, ...ref.parts.slice(count)] };
}
