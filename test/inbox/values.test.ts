import { describe, expect, it } from 'vitest';
import type { FieldView, Json } from '../../inbox/src/api/types.js';
import { drawingOf } from '../../inbox/src/contract/layout.js';
import { amendmentOf, differs, draftOf } from '../../inbox/src/decide/draft.js';
import { reveal, revealPlainly } from '../../inbox/src/text/reveal.js';

describe('revealing characters', () => {
  it.each([
    ['Guimarães 東京 שלום', 'Guimarães 東京 שלום'],
    ['a\u202Eb\u2066c\u200Fd', 'a[U+202E]b[U+2066]c[U+200F]d'],
    ['a\u200B\u00AD\uFEFF\u3164\u2800', 'a[U+200B][U+00AD][U+FEFF][U+3164][U+2800]'],
    ['a\u00A0b\u2028\0', 'a[U+00A0]b[U+2028][U+0000]'],
    ['a\u{E0041}\uFE0F\uD800', 'a[U+E0041][U+FE0F][U+D800]'],
    ['Br\u0430ga \u039Fporto, Москва 5μm', 'Br[U+0430]ga [U+039F]porto, Москва 5μm'],
    [' a  b c ', '[·]a[·][·]b c[·]'],
    ['a \r\n\tb', 'a[·][CR][↵][tab]b'],
  ])('shows the value %j as %s', (value, shown) => {
    expect(revealPlainly(value)).toBe(shown);
  });

  it('leaves the layout of prose alone, but not a bare carriage return', () => {
    const standIns = reveal(' a  b\r\n\tc\rd\u202E', 'prose').flatMap(({ standIn }) => standIn ?? []);
    expect(standIns).toEqual(['CR', 'U+202E']);
  });
});

describe("correcting a host's own field, which has no column", () => {
  const field = (after: Json) =>
    ({ name: 'f', kind: 'text', after, cleared: false, type: null }) as FieldView;

  it.each<[Json, string, Json]>([
    ['a', '007', '007'],
    [1, ' 12.50 ', 12.5],
    [1, '100', 100],
    [true, 'false', false],
    [{ a: 1 }, '{"a": 2}', { a: 2 }],
    [{ amount: '1.00', currency: 'EUR' }, '2.10', { amount: '2.10', currency: 'EUR' }],
  ])('keeps the type of %j when %j is typed', (after, text, sent) => {
    expect(differs(draftOf(field(after)), field(after))).toBe(false);
    expect(amendmentOf({ mode: 'value', text }, field(after))).toEqual(sent);
  });

  it.each<[Json, string]>([
    [1, '9007199254740993'],
    [1, ''],
    [1, '1,5'],
    [1, 'NaN'],
    [1, 'Infinity'],
    [{ a: 1 }, '{a}'],
    [{ a: 1 }, '{"a": 9007199254740993}'],
  ])('refuses to replace %j with %j', (after, text) => {
    expect(amendmentOf({ mode: 'value', text }, field(after))).toBeInstanceOf(Error);
  });
});

it('lays out a metric graph with cycles, parallel links and awkward names', () => {
  const links = ['__proto__ constructor', 'constructor __proto__', 'a constructor', 'a constructor', 'a a'];
  const drawing = drawingOf(
    links.map((link) => {
      const [from = '', to = ''] = link.split(' ');
      return { from, to, kind: 'influence', label: 'positive', confidence: null };
    }),
  );
  expect(new Set(drawing.nodes.map(({ x, y }) => `${x},${y}`)).size).toBe(3);
  expect(drawing.edges).toHaveLength(5);
  for (const { path } of drawing.edges) expect(path).toMatch(/^M[\d.,C -]+$/);
});
