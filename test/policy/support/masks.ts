// Each mask as the contract writes it, and what it makes of a value.
import { createHmac } from 'node:crypto';
import type { Table, Value } from './tables.js';

export const MASK_KEY = "a key for tests, with a quote ' and an é in it";

export interface Mask {
  readonly written: string | { readonly sql: string };
  apply(value: string | number): Value;
  /** It fails on poison, so only hidden rows may hold any. */
  readonly canFail?: boolean;
}

const REDACTED = '****';

const email: Mask = {
  written: 'email',
  apply: (value) => {
    const [name = '', domain] = String(value).split('@');
    return domain === undefined ? REDACTED : `${name.charAt(0)}***@${domain}`;
  },
};
const last4: Mask = {
  written: 'last4',
  apply: (value) => REDACTED + (String(value).length > 4 ? String(value).slice(-4) : ''),
};
const redact: Mask = { written: 'redact', apply: () => REDACTED };
const nullify: Mask = { written: 'nullify', apply: () => null };
const year: Mask = { written: 'year', apply: (value) => `${String(value).slice(0, 4)}-01-01` };
const hash: Mask = {
  written: 'hash',
  apply: (value) => createHmac('sha256', MASK_KEY).update(String(value)).digest('hex'),
};
const initials: Mask = {
  written: { sql: 'substr(name, 1, 2)' },
  apply: (value) => String(value).slice(0, 2),
};
const capped: Mask = {
  written: { sql: 'CASE WHEN amount BETWEEN 0 AND 5 THEN amount ELSE amount - amount END' },
  apply: (value) => (Number(value) >= 0 && Number(value) <= 5 ? value : 0),
};
const absolute: Mask = {
  written: { sql: 'abs(amount)' },
  apply: (value) => Math.abs(Number(value)),
  canFail: true,
};
const shifted = (column: string): Mask => ({
  written: { sql: `${column} + 1` },
  apply: (value) => Number(value) + 1,
});

/** Policies and joins read some of these columns. */
export const MASKABLE: readonly (readonly [Table, string, readonly Mask[]])[] = [
  ['customers', 'email', [email, email, hash, hash, redact]],
  ['customers', 'phone', [last4, last4, hash, nullify]],
  ['customers', 'name', [redact, initials]],
  ['customers', 'born', [year, year, nullify]],
  ['customers', 'token', [nullify]],
  ['customers', 'store', [nullify, shifted('store')]],
  ['customers', 'amount', [nullify, capped, absolute]],
  ['orders', 'email', [email, hash]],
  ['orders', 'customer_id', [shifted('customer_id')]],
  ['orders', 'amount', [capped, absolute]],
  ['orders', 'code', [nullify]],
  ['items', 'amount', [capped, absolute]],
  ['products', 'name', [hash, last4]],
  ['products', 'amount', [nullify, capped]],
];
