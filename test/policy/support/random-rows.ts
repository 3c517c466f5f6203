// Rows with NULL keys, orphans, tenants that look alike, and poison: values on which a trap fails.
import type { Random } from '../../support/random.js';
import { byTable, COLUMNS, keyOf, type Row, type Rows, type Table, type Value } from './tables.js';

/** Some collation takes each of these for the others. */
export const SPELLINGS = ['acme', 'ACME', 'ácme', 'acme '];
export const OTHER_TENANTS = ['beta', "o'ne\\il"];
export const TOKENS = ['1', 'a', 'f'].map((digit) => `${digit.repeat(8)}-0000-4000-8000-00000000000b`);

export const LEAST_BIGINT = -(2 ** 63);
export const POISON_KEY = -7;
export const POISON_WORD = 'secret';
const POISON_CODE = '(';

export const isPoison = (value: Value | undefined) =>
  typeof value === 'number' ? value < 0 : value === POISON_CODE || value?.includes(POISON_WORD) === true;

/** No policy reads the columns that this changes, so it leaves a row as visible as it was. */
export function poisoned(random: Random, column: string, value: Value): Value {
  if (column === 'amount') return random.pick([LEAST_BIGINT, LEAST_BIGINT, POISON_KEY]);
  if (column === 'code') return POISON_CODE;
  return ['name', 'email', 'phone', 'ssn'].includes(column) ? `${POISON_WORD}-${value}` : value;
}

const CHOICES: Record<string, readonly Value[]> = {
  line: [1, 1, 2, 3],
  store: [1, 2, 3, 4],
  amount: [0, 1, 2, 3, 5, 10, 20, 50],
  code: ['1', '2', '3', '12'],
  name: ['ada', 'ben', 'cy', 'di'],
  email: ['ana.silva@example.org', 'al@example.org', 'ben@shop.test', 'élan@example.org', 'nobody', ''],
  phone: ['555-0142', '556-0142', '55501', '0142', '12', 'año-ñ12'],
  ssn: ['s1', 's2', 's3'],
  status: ['open', 'paid', 'paid', 'void'],
  born: ['1990-01-01', '1990-12-31', '2001-06-15', '2024-02-29'],
  token: TOKENS,
};

export function randomRows(random: Random, spelling: string): Rows {
  const size = random.pick([6, 12, 12, 30, 30, 200]);
  const counts = {
    customers: size,
    orders: 2 * size,
    items: 3 * size,
    notes: 2 * size,
    products: 6,
    grants: 12,
  };
  // Most keys are low, so that joins find rows. The highest has no row.
  const keyIn = (table: Table) =>
    random.chance(0.06) ? POISON_KEY : 1 + random.below(random.pick([6, 12, counts[table] + 1]));
  const tenant = () => (random.chance(0.5) ? spelling : random.pick(random.pick([SPELLINGS, OTHER_TENANTS])));
  const valueFor = (table: Table, column: string, index: number): Value => {
    if (column === 'id') return index === 0 ? POISON_KEY : index;
    if (!keyOf(table).includes(column) && random.chance(0.08)) return null;
    if (column === 'tenant' || column === 'login') return tenant();
    if (column.endsWith('_id')) return keyIn(column.replace('_id', 's') as Table);
    return random.pick(CHOICES[column] ?? []);
  };
  return byTable((table) => {
    const rows = new Map<string, Row>();
    for (let index = 0; index < counts[table]; index++) {
      const row = Object.fromEntries(
        COLUMNS[table].map((column) => [column, valueFor(table, column, index)]),
      );
      rows.set(String(keyOf(table).map((column) => row[column])) || String(index), row);
    }
    return [...rows.values()];
  });
}
