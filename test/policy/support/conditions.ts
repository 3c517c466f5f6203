// Conditions for `where`, each in SQL and again in TypeScript.
import type { Random } from '../../support/random.js';
import { COLUMNS, type Row, type Rows, type Table, type Value } from './tables.js';

/** A caller's attributes, `principal` and `tenant` among them. One that it lacks is left out. */
export type Attributes = Readonly<Record<string, readonly (string | number)[]>>;

export const ATTRIBUTES = {
  org: { type: 'text' },
  orgs: { type: 'text', list: true },
  store_ids: { type: 'integer', list: true },
  customer_id: { type: 'integer' },
  token: { type: 'uuid' },
  tokens: { type: 'uuid', list: true },
};

export interface Condition {
  /** `{name}` stands for a table, which may be written with or without its schema. */
  readonly sql: string;
  holds(row: Row, attributes: Attributes, stored: Rows): boolean;
}

const among = (value: Value | undefined, values: readonly Value[] = []) =>
  value != null && values.includes(value);

const matches = (column: string, attribute: string, sql = `${column} = :${attribute}`): Condition => ({
  sql,
  holds: (row, attributes) => among(row[column], attributes[attribute]),
});

const grantsOf = ({ principal }: Attributes, { grants }: Rows) =>
  grants.filter((grant) => among(grant.login, principal));

export const ON_TENANT: readonly Condition[] = [
  matches('tenant', 'org'),
  matches('tenant', 'org', ':org = tenant'),
  matches('tenant', 'tenant'),
  matches('tenant', 'orgs', 'tenant IN (:orgs)'),
];

export const ON_STORE: readonly Condition[] = [
  matches('store', 'store_ids', 'store IN (:store_ids)'),
  {
    sql: 'store NOT IN (:store_ids)',
    holds: ({ store }, { store_ids }) => store !== null && !among(store, store_ids),
  },
  { sql: 'store IS NULL OR store < 3', holds: ({ store }) => store === null || Number(store) < 3 },
  {
    sql: 'store IN (SELECT store FROM {grants} WHERE login = :principal)',
    holds: ({ store }, attributes, stored) =>
      grantsOf(attributes, stored).some((grant) => among(store, [grant.store ?? null])),
  },
];

const granted = (table: Table, column: string, negated: boolean): Condition => ({
  sql: `${negated ? 'NOT ' : ''}EXISTS (SELECT 1 FROM {grants} g WHERE g.customer_id = ${table}.${column} AND g.login = :principal)`,
  holds: (row, attributes, stored) =>
    negated !== grantsOf(attributes, stored).some((grant) => among(row[column], [grant.customer_id ?? null])),
});

const OWN: Partial<Record<Table, readonly Condition[]>> = {
  customers: [
    matches('id', 'customer_id'),
    matches('token', 'token'),
    matches('token', 'tokens', 'customers.token IN (:tokens)'),
    granted('customers', 'id', false),
    granted('customers', 'id', true),
  ],
  orders: [
    matches('customer_id', 'customer_id'),
    granted('orders', 'customer_id', false),
    { sql: "status <> 'paid'", holds: ({ status }) => status !== null && status !== 'paid' },
    {
      // A subquery is under no policy: it reads customers that the caller may not.
      sql: 'customer_id IN (SELECT id FROM {customers} WHERE store IN (:store_ids))',
      holds: ({ customer_id }, { store_ids }, { customers }) =>
        customers.some(({ id, store }) => id === customer_id && among(store, store_ids)),
    },
  ],
  items: [{ sql: 'line = 1', holds: ({ line }) => line === 1 }],
  notes: [{ sql: 'id % 3 <> 1', holds: ({ id }) => Number(id) % 3 !== 1 }],
  products: [{ sql: 'id > 2', holds: ({ id }) => Number(id) > 2 }],
};

export const EVERY_ROW: Condition = { sql: 'TRUE', holds: () => true };

/** With no NOT above them, conditions that are NULL can count as false. */
export function randomCondition(random: Random, table: Table): Condition {
  const choices = [
    ...(COLUMNS[table].includes('tenant') ? [...ON_TENANT, ...ON_STORE] : []),
    ...(OWN[table] ?? []),
  ];
  const [one, other] = [random.pick(choices), random.pick(choices)];
  if (one === other || random.chance(0.7)) return one;
  const method = random.pick(['every', 'some'] as const);
  return {
    sql: `(${one.sql}) ${method === 'every' ? 'AND' : 'OR'} (${other.sql})`,
    holds: (...input) => [one, other][method]((each) => each.holds(...input)),
  };
}

export const attributesIn = ({ sql }: Condition) => [...sql.matchAll(/:(\w+)/g)].map(([, name = '']) => name);
