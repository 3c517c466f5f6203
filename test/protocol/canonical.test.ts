import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalJson, entryIdOf } from '../../src/protocol/canonical.js';
import { parseMoney } from '../../src/protocol/money.js';
import { CallerError } from '../../src/protocol/refusal.js';

describe('canonical JSON', () => {
  it.each([
    [1e21, '1000000000000000000000'],
    [-1.25e22, '-12500000000000000000000'],
    [1e-7, '0.0000001'],
    [-1.5e-9, '-0.0000000015'],
    [-0, '0'],
    [{ '😀': 1, '\uffff': 2, 10: 3, 9: 4, gone: undefined }, '{"10":3,"9":4,"\uffff":2,"😀":1}'],
  ])('writes %j as %s', (value, text) => expect(canonicalJson(value)).toBe(text));

  it('round-trips any finite number with no exponent', () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(
      fc.property(
        finite,
        (value) => Number(canonicalJson(value)) === value && !canonicalJson(value).includes('e'),
      ),
      { seed: 1 },
    );
  });

  it('escapes any string as JSON.stringify does', () => {
    const units = Array.from({ length: 0x100 }, (_, unit) => String.fromCharCode(unit));
    for (const text of [...units, '', 'a\n', '\u2028', '\ud800', '😀'])
      expect(canonicalJson({ [text]: [text] })).toBe(JSON.stringify({ [text]: [text] }));
  });

  it('refuses what JSON cannot hold', () => {
    const cycle: unknown[] = [];
    cycle.push(cycle);
    for (const value of [Number.NaN, 1 / 0, 1n, new Date(), new Map(), [undefined], cycle])
      expect(() => canonicalJson({ value })).toThrow(CallerError);
  });
});

it("derives the protocol's entry ids", () => {
  const first = { tenantId: 'tenant-a', conversationId: 'conv-1', toolName: 'update_invoice', args: null };
  const update = { kind: 'update', entityType: 'Invoice', entityId: 'invoice-1' } as const;
  expect(entryIdOf({ ...first, operation: { ...update, fields: ['status', 'amount', 'note'] } })).toBe(
    '4f3f031b-a7c4-867c-9b1f-be0de416040d',
  );
  const supersedes = '8f14e45f-ceea-467e-bd76-000000000001';
  expect(
    entryIdOf({
      ...first,
      operation: { ...update, fields: ['status'] },
      args: { status: 'Active' },
      supersedes,
    }),
  ).toBe('af734c99-d3f5-8727-9f51-d3dbfa962bf8');
  const operation = {
    kind: 'create',
    entityType: 'Widget',
    entityId: null,
    fields: ['name', 'size'],
  } as const;
  const second = {
    tenantId: 'tenant-b',
    conversationId: 'conv-2',
    toolName: 'create_widget',
    args: { name: 'gizmo', size: 4 },
  };
  expect(entryIdOf({ ...second, operation })).toBe('b70a9b20-9907-89c8-97df-807adb0500f3');
});

it('takes Money only as an exact string, within a declared scale', () => {
  expect(parseMoney({ amount: '-0.10', currency: 'EUR' }, 2)).toEqual({ amount: '-0.10', currency: 'EUR' });
  for (const amount of [1.5, '01', '1e3', '1.', '1,50', '1.005', '1\n'])
    expect(() => parseMoney({ amount, currency: 'EUR' }, 2)).toThrow(CallerError);
  expect(() => parseMoney({ amount: '1', currency: 'eur' })).toThrow('capital');
});
