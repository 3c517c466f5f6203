import { expect, it } from 'vitest';
import type { TypedColumn } from '../../src/codecs/codec.js';
import { json } from '../../src/codecs/json.js';

it('gives a document that looks like money one form, whatever the order of its keys', () => {
  const column = { dialect: 'postgres', type: { family: 'json', name: 'jsonb' } } as TypedColumn;
  const normal = { $json: '{"amount":1,"currency":"EUR"}' };
  expect(json.normal({ amount: 1, currency: 'EUR' }, column)).toEqual(normal);
  expect(json.normal({ currency: 'EUR', amount: 1 }, column)).toEqual(normal);
});
