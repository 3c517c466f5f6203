import fc from 'fast-check';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { attestorOf, type RelayAttestor } from '../../src/protocol/attestation.js';
import { sha256 } from '../../src/protocol/canonical.js';
import { findInUtterance } from '../../src/protocol/presence.js';
import { chainOf, merge, mintTag, type Source } from '../../src/protocol/provenance.js';

const at = '2026-09-04T09:00:00.000Z';
const claim = (source: Source, confidence: number, bound = false) => ({
  source,
  confidence,
  at,
  binding: bound ? ({ kind: 'form-input', ref: { field: 'f' } } as const) : null,
});

it('clamps confidence', () => {
  const claims = [
    claim('Inferred', 7),
    claim('Inferred', -1),
    claim('Inferred', Number.NaN),
    claim('Empty', 1),
  ];
  expect(claims.map((each) => mintTag(each).confidence)).toEqual([1, 0, 0, 0]);
});

it.each([
  ['higher confidence', claim('External', 0.5), claim('Inferred', 0.6), true],
  ['a higher rung', claim('Computed', 0.5), claim('External', 0.5), true],
  ['a lower rung', claim('External', 0.5), claim('Computed', 0.5, true), false],
  ['a binding', claim('External', 0.5), claim('External', 0.5, true), true],
  ['a tie', claim('External', 0.5, true), claim('External', 0.5, true), false],
])('merges a challenger with %s, and drops no tag', (_name, incumbent, challenger, wins) => {
  const [chain, tag] = [chainOf(incumbent), mintTag(challenger)];
  const merged = merge(chain, tag);
  expect(merged.current).toBe(wins ? tag : chain.current);
  expect(merged.prior).toEqual([wins ? chain.current : tag]);
});

it('never makes a member of a service', () => {
  const attestor = attestorOf({ kind: 'service', id: 'bot', assertedMember: 'ana' });
  expectTypeOf(attestor).toEqualTypeOf<RelayAttestor | null>();
  expect(attestor).toBeNull();
});

describe('presence', () => {
  it.each([
    [20, 'in 2026', undefined],
    [20, 'in 2026, pay 20.', 13],
    [1e21, 'pay 1000000000000000000000', 4],
    [false, 'make it FALSE', 8],
    ['é', 'É', undefined],
    ['k', '\u212a', undefined],
    ['cafe', 'cafe\u0301', undefined],
    ['id', 'user_id', undefined],
    ['x', '𝐀x x𝐀', undefined],
    ['x', '😀x😀', 2],
    ['\ud83d', '😀', undefined],
    ['\ude00', '😀', undefined],
    ['a a', 'ba a a', 3],
    [' ', '- -', undefined],
    ['x', '', undefined],
  ])('seeks %j in %j', (value, utterance, offset) =>
    expect(findInUtterance(value, utterance)?.ref.offset).toBe(offset),
  );

  it("uses a span only if it is a hit, and hashes the user's own letters", () => {
    const text = 'active or ACTIVE, not inactive';
    expect(findInUtterance('Active', text, { start: 10, end: 16 })?.ref).toEqual({
      offset: 10,
      length: 6,
      hash: sha256('ACTIVE'),
    });
    for (const [start, end] of [
      [24, 30],
      [10, 17],
      [9.5, 15.5],
      [-6, 0],
      [99, 105],
    ] as const)
      expect(findInUtterance('Active', text, { start, end })?.ref.offset).toBe(0);
  });

  it('agrees with a regular expression on where the leftmost hit is', () => {
    const text = (maxLength: number) =>
      fc.string({ unit: fc.constantFrom('a', 'A', 'b', '-'), minLength: 1, maxLength });
    const agrees = fc.property(text(4), text(16), (value, utterance) => {
      expect(findInUtterance(value, utterance)?.ref.offset).toBe(
        new RegExp(`(?<!\\w)${value}(?!\\w)`, 'i').exec(utterance)?.index,
      );
    });
    fc.assert(agrees, { seed: 1, numRuns: 2000 });
  });
});
