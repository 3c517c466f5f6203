import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';

const NUL_OR_LONE_SURROGATE = /[\0\p{Surrogate}]/u;

/** What MySQL's narrower character sets lack, by the first word of a collation. Its latin1 is Windows-1252. */
const OUTSIDE_CHARSET = new Map([
  ['ascii', /\P{ASCII}/u],
  ['latin1', /[^\p{ASCII}\x81\x8d\x8f\x90\x9d\xa0-\xff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/u],
  ['utf8', /[\u{10000}-\u{10ffff}]/u],
  ['utf8mb3', /[\u{10000}-\u{10ffff}]/u],
]);

function isPadded({ type, dialect }: TypedColumn): boolean {
  return writesSpec(dialect).padsFixedText && /^(?:bpchar|char|character)(?:\(|$)/i.test(type.name);
}

function withoutPadding(padded: string): string {
  let end = padded.length;
  while (padded[end - 1] === ' ') end--;
  return padded.slice(0, end);
}

export const text: Codec = {
  normal(value, column) {
    const words = Number.isSafeInteger(value) ? String(value) : value;
    if (typeof words !== 'string') throw new UnfitValue('must be text');
    if (NUL_OR_LONE_SURROGATE.test(words)) throw new UnfitValue('holds a NUL or half of a Unicode character');
    const { length, name, collation } = column.type;
    const charset = (writesSpec(column.dialect).collationNamesCharset && collation?.split('_')[0]) || '';
    const [outsider] = OUTSIDE_CHARSET.get(charset)?.exec(words) ?? [];
    if (outsider) throw new UnfitValue(`holds "${outsider}", which its character set, ${charset}, lacks`);
    if (length !== undefined && words.length > length && [...words].length > length)
      throw new UnfitValue(`is longer than the ${length} characters that ${name} holds`);
    if (isPadded(column) && words.endsWith(' '))
      throw new UnfitValue(`would lose its last spaces in ${name}`);
    return words;
  },
  given(value, column) {
    const isAsRead =
      typeof value === 'string' &&
      isPadded(column) &&
      writesSpec(column.dialect).readsShowPadding &&
      [...value].length === column.type.length;
    return isAsRead ? withoutPadding(value) : value;
  },
  stored(raw, column) {
    if (typeof raw === 'number') return String(raw);
    return typeof raw === 'string' && isPadded(column) ? withoutPadding(raw) : raw;
  },
};
