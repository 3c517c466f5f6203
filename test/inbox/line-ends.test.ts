import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyEdit, withPlainEnds } from '../../inbox/src/decide/line-ends.js';

it.each([
  ['a character is added', 'a\r\nb\nc\rd', 'a\nb!\nc\nd', 4, 'a\r\nb!\nc\rd'],
  ['a line is added', 'a\r\nb', 'a\nb\n', 4, 'a\r\nb\r\n'],
  ['a line is added after a lone CR', 'a\rb\nc\nd', 'a\n\nb\nc\nd', 3, 'a\r\r\nb\nc\nd'],
  ['the first of two line ends is deleted', 'a\r\n\nb', 'a\nb', 1, 'a\nb'],
  ['the second is deleted', 'a\r\n\nb', 'a\nb', 2, 'a\r\nb'],
  ['all is replaced, changed at both ends', 'a\r\nb\nc\r\nd', 'A\nb\nc\nD', 7, 'A\r\nb\nc\r\nD'],
  ['all is replaced, with a line more', 'a\r\nb\nc\r\nd', 'A\nnew\nb\nc\nD', 11, 'A\r\nnew\r\nb\nc\r\nD'],
])('keeps the other line ends when %s', (_, stored, edited, caret, expected) => {
  expect(applyEdit(stored, edited, caret)).toBe(expected);
});

it('changes only the characters that were typed or deleted', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '😀', '\r\n', '\n', '\r')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      text,
      fc.nat(),
      fc.nat(3),
      fc.constantFrom('', 'x', 'a', 'xy'),
      (stored, at, length, typed) => {
        const pieces = stored.match(/\r\n|./gsu) ?? [];
        const start = at % (pieces.length + 1);
        const [before, after] = [pieces.slice(0, start).join(''), pieces.slice(start + length).join('')];
        const head = withPlainEnds(before) + typed;
        expect(applyEdit(stored, head + withPlainEnds(after), head.length)).toBe(before + typed + after);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
