import { hash } from 'node:crypto';

const bytes = (seed: number) => hash('sha256', String(seed), 'buffer');
const drawnFrom = (alphabet: string) => (seed: number) =>
  Array.from(bytes(seed), (byte) => alphabet[byte % alphabet.length]).join('');
const codePoints = (first: number, count: number) => (seed: number) =>
  String.fromCodePoint(
    ...Array.from({ length: 12 }, (_, at) => first + (bytes(seed).readUInt16BE(at * 2) % count)),
  );

/** Text that takes many tokens for its length. The same seed gives the same text. */
export const HOSTILE_TEXT: Record<string, (seed: number) => string> = {
  UUIDs: (seed) =>
    bytes(seed)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
  hex: (seed) => bytes(seed).toString('hex'),
  base64: (seed) => bytes(seed).toString('base64'),
  digits: drawnFrom('0123456789'),
  'spaced digits': drawnFrom('0123456789      '),
  letters: drawnFrom('abcdefghijklmnopqrstuvwxyz'),
  'rare letters': drawnFrom('jqxzvkwy'),
  syllables: (seed) =>
    drawnFrom('jqxzvwk')(seed).replace(/(.)./g, (_, letter, at) => letter + 'uio'[(at + seed) % 3]),
  capitals: drawnFrom('JQXZVKWY'),
  punctuation: drawnFrom('!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\n\t'),
  CJK: codePoints(0x4e00, 20_000),
  emoji: codePoints(0x1f300, 700),
};
