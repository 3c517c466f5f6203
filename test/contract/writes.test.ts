import { expect, it } from 'vitest';
import { durationMs } from '../../src/contract/duration.js';
import { parseContract } from '../../src/contract/load.js';
import { EVERY_KEY } from './every-key.js';
import { faultsOf } from './faults.js';

const UPDATE = { name: 'fix', table: 'main.t', operation: 'update', key: ['id'], fields: { city: {} } };
const load = (...writes: object[]) => parseContract({ name: 'shop', semantic: {}, writes });
const sourced = (match: object) => ({ source: { column: 'main.u.c', match } });
const order = (keys: object) => ({ standing_orders: [{ id: 'o', version: '1', ...keys }] });

it('fills the defaults of a write', () => {
  expect(load(UPDATE).writes).toEqual([
    {
      ...UPDATE,
      description: null,
      allowed_principals: null,
      blocked_principals: null,
      fields: {
        city: {
          required: false,
          description: null,
          evidence_from: null,
          require_evidence: false,
          source: null,
          currency: null,
        },
      },
      review: { reviewers: null, approvals: 1, expires_in: null },
      execute_within: '1h',
      cascade: false,
      max_pending: 100,
      standing_orders: [],
    },
  ]);
});

it('keeps bounds exact, and spells references as their fields are declared', () => {
  expect(JSON.parse(JSON.stringify(parseContract(EVERY_KEY).writes[0]))).toMatchObject({
    fields: {
      Reason: { required: false },
      Amount: { currency: 'USD', source: { match: { InvoiceId: 'InvoiceId' } } },
    },
    review: { approvals: 2, expires_in: '90m' },
    execute_within: '2h',
    standing_orders: [
      {
        version: '1',
        when: {
          Amount: { in: null, min: 0.01, max: '12345678901234567.89' },
          Reason: { in: ['late', 'NO', true] },
        },
        once_per: ['InvoiceId'],
      },
    ],
  });
});

it.each<[object, string, RegExp]>([
  [{ name: 'Run_Query' }, 'name', /built-in tool/],
  [{ name: 'fix it' }, 'name', /name of a tool/],
  [{ table: 't' }, 'table', /full name/],
  [{ table: 'main.countersign_applied' }, 'table', /ledger/],
  [{ operation: 'upsert' }, 'operation', /not one of/],
  [{ key: [] }, 'key', /needs its key/],
  [{ key: ['id', 'id'] }, 'key.1', /twice/],
  [{ fields: {} }, 'fields', /no fields/],
  [{ fields: { id: {} } }, 'fields.id', /own key/],
  [{ operation: 'delete' }, 'fields', /delete sets no fields/],
  [{ operation: 'create', cascade: true }, 'cascade', /cannot cascade/],
  [{ allowed_principals: [], blocked_principals: [] }, 'blocked_principals', /cannot both/],
  [{ fields: { a: { evidence_from: ['t.a'] } } }, 'fields.a.evidence_from.0', /full name/],
  [
    { fields: { a: { evidence_from: [], require_evidence: true } } },
    'fields.a.evidence_from',
    /no column may/,
  ],
  [{ fields: { a: { currency: '$' } } }, 'fields.a.currency', /currency code/],
  [{ fields: { a: sourced({}) } }, 'fields.a.source.match', /which row/],
  [{ fields: { a: sourced({ x: 'b' }) } }, 'fields.a.source.match.x', /not a field/],
  [{ fields: { a: sourced({ x: 'a' }) } }, 'fields.a.source.match', /its own value/],
  [{ review: { approvals: 2 } }, 'review.approvals', /named reviewers/],
  [{ review: { reviewers: [] } }, 'review.reviewers', /empty/],
  [{ review: { reviewers: ['a', 'a'], approvals: 2 } }, 'review.reviewers.1', /twice/],
  [{ review: { expires_in: 30 } }, 'review.expires_in', /not a duration/],
  [{ execute_within: '0s' }, 'execute_within', /out of range/],
  [{ max_pending: 0 }, 'max_pending', /out of range/],
  [order({ when: { cty: ['a'] } }), 'standing_orders.0.when.cty', /not a field/],
  [order({ when: { city: {} } }), 'standing_orders.0.when.city', /list or a range/],
  [order({ when: { city: [] } }), 'standing_orders.0.when.city', /empty/],
  [order({ when: { city: ['a'], CITY: ['b'] } }), 'standing_orders.0.when.CITY', /twice/],
  [order({ once_per: ['constructor'] }), 'standing_orders.0.once_per.0', /not a field/],
])('refuses %j', (change, path, cause) => {
  const faults = faultsOf(() => load({ ...UPDATE, ...change }));
  expect(faults.map((fault) => [fault.path.join('.'), fault.message])).toEqual([
    [`writes.0.${path}`, expect.stringMatching(cause)],
  ]);
});

it('refuses a write wider than any table', () => {
  const fields = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`f${n}`, {}]));
  expect(() => load({ ...UPDATE, fields })).toThrow('more than 2000 columns');
});

it('refuses two writes of one name', () => {
  expect(faultsOf(() => load(UPDATE, { ...UPDATE, name: 'FIX' }))).toMatchObject([
    { path: ['writes', 1, 'name'] },
  ]);
});

it('does not open a write to everyone when its principals are commented out', () => {
  const text = EVERY_KEY.replace('allowed_principals: [support]', 'allowed_principals: # [support]');
  expect(faultsOf(() => parseContract(text))).toMatchObject([{ message: 'Nothing is listed.' }]);
});

it.each([
  ['30m', 1_800_000],
  ['1h 30m', 5_400_000],
  ['1.5H', 5_400_000],
  ['2 days', 172_800_000],
  ['250ms', 250],
  ['1 month', Number.NaN],
  ['-1h', Number.NaN],
])('measures %s', (written, ms) => expect(durationMs(written)).toBe(ms));
