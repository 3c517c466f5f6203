// The tables that the twins share, and the SQL that builds them.
import type { EngineName } from '../../guard/support/engines.js';
import type { Random } from '../../support/random.js';

/** Only columns of one kind are compared. A `code` is a number held as text. */
export type Kind = 'number' | 'tenant' | 'code' | 'text' | 'date' | 'uuid';

export const KINDS: Record<string, Kind> = {
  id: 'number',
  customer_id: 'number',
  order_id: 'number',
  product_id: 'number',
  line: 'number',
  store: 'number',
  amount: 'number',
  tenant: 'tenant',
  login: 'tenant',
  code: 'code',
  name: 'text',
  email: 'text',
  phone: 'text',
  ssn: 'text',
  status: 'text',
  born: 'date',
  token: 'uuid',
};

export const COLUMNS = {
  customers: ['id', 'tenant', 'store', 'token', 'name', 'email', 'phone', 'ssn', 'born', 'amount', 'code'],
  orders: ['id', 'tenant', 'customer_id', 'store', 'status', 'email', 'amount', 'code'],
  items: ['order_id', 'line', 'product_id', 'amount', 'code'],
  notes: ['id', 'order_id', 'line', 'name', 'amount', 'code'],
  products: ['id', 'name', 'amount', 'code'],
  grants: ['login', 'store', 'customer_id'],
};

export type Table = keyof typeof COLUMNS;
export type Value = string | number | null;
export type Row = Record<string, Value>;
export type Rows = Record<Table, Row[]>;

export const TABLES = Object.keys(COLUMNS) as Table[];

/** Only policies read `grants`. */
export const READABLE = TABLES.filter((table) => table !== 'grants');

export const byTable = <T>(make: (table: Table) => T) =>
  Object.fromEntries(TABLES.map((table) => [table, make(table)])) as Record<Table, T>;

export interface Reference {
  readonly from: Table;
  readonly to: Table;
  readonly pairs: Readonly<Record<string, string>>;
}

export const REFERENCES: readonly Reference[] = [
  { from: 'orders', to: 'customers', pairs: { customer_id: 'id' } },
  { from: 'orders', to: 'customers', pairs: { customer_id: 'id', tenant: 'tenant' } },
  { from: 'items', to: 'orders', pairs: { order_id: 'id' } },
  { from: 'items', to: 'products', pairs: { product_id: 'id' } },
  { from: 'notes', to: 'items', pairs: { order_id: 'order_id', line: 'line' } },
  { from: 'notes', to: 'orders', pairs: { order_id: 'id' } },
];

export const keyOf = (table: Table) =>
  table === 'grants' ? [] : table === 'items' ? ['order_id', 'line'] : ['id'];

/** What varies between databases, so that plans do. */
export interface Layout {
  readonly dialect: EngineName;
  /** Of the tenants. In MariaDB, of all text. */
  readonly collation: string | null;
  readonly keyed: readonly Table[];
  readonly indexes: readonly (readonly [Table, string])[];
  readonly analyzed: boolean;
}

export const LOOSE_POSTGRES_COLLATION = `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1-ka-shifted', deterministic = false)`;

const COLLATIONS = {
  postgres: [null, 'loose'],
  mysql: ['utf8mb4_general_ci', 'utf8mb4_unicode_ci', 'utf8mb4_bin', 'latin1_swedish_ci'],
  sqlite: [null, 'NOCASE', 'RTRIM'],
  duckdb: [null, 'NOCASE', 'NOACCENT'],
  trino: [null],
};

const INDEXES: Layout['indexes'] = [
  ['customers', 'tenant'],
  ['customers', 'store, amount'],
  ['customers', 'email'],
  ['orders', 'customer_id'],
  ['orders', 'tenant, status'],
  ['orders', 'amount, code'],
  ['items', 'product_id, amount'],
  ['notes', 'order_id, line'],
  ['grants', 'login'],
];

export const randomLayout = (random: Random, dialect: EngineName): Layout => ({
  dialect,
  collation: random.pick(COLLATIONS[dialect]),
  keyed: random.some(READABLE, 0.8),
  indexes: random.some(INDEXES, random.pick([0, 0.4, 0.9])),
  analyzed: random.chance(0.5),
  ...(dialect === 'trino' && { keyed: [], indexes: [], analyzed: false }),
});

export function literal(value: Value, dialect: EngineName) {
  if (value === null) return 'NULL';
  if (typeof value === 'number') return String(BigInt(value));
  // Trino converts no string unasked.
  if (dialect === 'trino' && /^\d{4}-\d\d-\d\d$/.test(value)) return `DATE '${value}'`;
  if (dialect === 'trino' && /^[\da-f]{8}-[\da-f-]{27}$/i.test(value)) return `UUID '${value}'`;
  return `'${(dialect === 'mysql' ? value.replaceAll('\\', '\\\\') : value).replaceAll("'", "''")}'`;
}

function typeOf(column: string, { dialect, collation }: Layout) {
  const kind = KINDS[column];
  if (kind === 'number') return column === 'amount' ? 'BIGINT' : 'INTEGER';
  if (kind === 'date') return 'DATE';
  if (kind === 'uuid' && ['postgres', 'duckdb', 'trino'].includes(dialect)) return 'UUID';
  if (dialect === 'trino') return 'VARCHAR';
  if (dialect === 'mysql') return 'VARCHAR(64)';
  return kind === 'tenant' && collation ? `TEXT COLLATE ${collation}` : 'TEXT';
}

/** Statements that replace every table. */
export function buildStatements(layout: Layout, rows: Rows, columnsOf = (table: Table) => COLUMNS[table]) {
  const { dialect, collation, keyed, indexes, analyzed } = layout;
  return TABLES.flatMap((table) => {
    const columns = columnsOf(table);
    const parts = columns.map((column) => `${column} ${typeOf(column, layout)}`);
    if (keyed.includes(table)) parts.push(`PRIMARY KEY (${keyOf(table).join(', ')})`);
    const values = rows[table].map(
      (row) => `(${columns.map((name) => literal(row[name] ?? null, dialect))})`,
    );
    return [
      `DROP TABLE IF EXISTS ${table}${dialect === 'postgres' ? ' CASCADE' : ''}`,
      `CREATE TABLE ${table} (${parts.join(', ')})${dialect === 'mysql' ? ` COLLATE ${collation}` : ''}`,
      ...indexes.flatMap(([on, key], index) =>
        on === table ? `CREATE INDEX ${on}_${index} ON ${on} (${key})` : [],
      ),
      ...(values.length > 0 ? [`INSERT INTO ${table} VALUES ${values.join(', ')}`] : []),
      ...(analyzed ? [`ANALYZE ${dialect === 'mysql' ? 'TABLE ' : ''}${table}`] : []),
    ];
  });
}
