// A small shop that is the same on every engine, and a contract over it.
import type { Dialect } from '../../src/sql/dialect.js';

const PER_ENGINE = {
  sqlite: {
    serial: 'INTEGER',
    state: 'TEXT',
    moment: 'DATETIME',
    instant: 'TIMESTAMPTZ',
    single: 'REAL',
    bytes: 'BLOB',
    json: 'JSON',
  },
  duckdb: {
    serial: "INTEGER DEFAULT nextval('ids')",
    state: "ENUM ('new', 'done')",
    moment: 'TIMESTAMP',
    instant: 'TIMESTAMPTZ',
    single: 'REAL',
    bytes: 'BLOB',
    json: 'JSON',
  },
  postgres: {
    serial: 'INTEGER GENERATED ALWAYS AS IDENTITY',
    state: 'state',
    moment: 'TIMESTAMP',
    instant: 'TIMESTAMPTZ',
    single: 'REAL',
    bytes: 'BYTEA',
    json: 'JSONB',
  },
  mysql: {
    serial: 'INTEGER AUTO_INCREMENT',
    state: "ENUM ('new', 'done')",
    moment: 'DATETIME(6)',
    instant: 'TIMESTAMP(6) NULL',
    single: 'FLOAT',
    bytes: 'BLOB',
    json: 'JSON',
  },
};

export const TABLES = ['label', 'line', 'refund', 'sample', 'invoice', 'customer'];

export const ROWS = [
  `INSERT INTO customer VALUES (1, 'acme', 'Ada', 'Paris', 'ada@example.com', 'swordfish', 10.50),
    (2, 'acme', 'Bob', 'Rome', 'bob@example.com', NULL, 0), (3, 'zeta', 'Cy', 'Zagreb', 'cy@example.com', 'hunter2', 1)`,
  `INSERT INTO invoice VALUES (98, 'acme', 1, 'Lyon', 3.98), (99, 'acme', 2, 'Oslo', 25.00),
    (100, 'zeta', 3, 'Zurich', 1.00), (101, 'acme', 1, 'Nice', 1.98), (102, 'acme', 1, 'Metz', 0.99)`,
  "INSERT INTO line VALUES (98, 1, 'first'), (98, 2, 'second'), (99, 1, NULL)",
  "INSERT INTO label VALUES (98, 1, 'gift')",
  'INSERT INTO sample (id) VALUES (9007199254740992), (9007199254740993)',
];

export function schemaFor(engine: keyof typeof PER_ENGINE) {
  const types = PER_ENGINE[engine];
  const cascade = ', FOREIGN KEY (invoice_id, place) REFERENCES line (invoice_id, place) ON DELETE CASCADE';
  return [
    ...(engine === 'duckdb' ? ['CREATE SEQUENCE ids'] : []),
    ...(engine === 'mysql' ? ['ALTER DATABASE CHARACTER SET utf8mb4'] : []),
    ...(engine === 'postgres' ? ["CREATE TYPE state AS ENUM ('new', 'done')"] : []),
    `CREATE TABLE customer (id INTEGER PRIMARY KEY, org VARCHAR(10) NOT NULL, name VARCHAR(20) NOT NULL, city VARCHAR(20),
      email VARCHAR(40) UNIQUE, secret VARCHAR(20), credit DECIMAL(12,2) CHECK (credit >= 0))`,
    `CREATE TABLE invoice (id INTEGER PRIMARY KEY, org VARCHAR(10) NOT NULL, customer_id INTEGER NOT NULL,
      billing_city VARCHAR(20), total DECIMAL(10,2) NOT NULL)`,
    `CREATE TABLE refund (id ${types.serial} PRIMARY KEY, org VARCHAR(10) NOT NULL, invoice_id INTEGER NOT NULL,
      amount DECIMAL(10,2) NOT NULL, kind VARCHAR(10))`,
    'CREATE TABLE line (invoice_id INTEGER NOT NULL, place INTEGER NOT NULL, note VARCHAR(20), PRIMARY KEY (invoice_id, place))',
    `CREATE TABLE label (invoice_id INTEGER, place INTEGER, word VARCHAR(20)${engine === 'duckdb' ? '' : cascade})`,
    `CREATE TABLE sample (id BIGINT PRIMARY KEY, flag BOOLEAN, born DATE, seen ${types.moment}, sent ${types.instant},
      doc ${types.json}, state ${types.state}, ratio ${types.single}, price DECIMAL(15,2), big BIGINT, bytes ${types.bytes})`,
    ...ROWS,
  ].join(';\n');
}

export function schemaName(dialect: Dialect, url: string) {
  return dialect === 'mysql' ? new URL(url).pathname.slice(1) : dialect === 'postgres' ? 'public' : 'main';
}

export const contractFor = (schema: string) => `
version: "1.0"
name: shop
semantic:
  allowed_tables:
    - schema: ${schema}
      tables: [customer, invoice, refund, line]
  rules:
    - name: own_org
      description: An agent sees its own organisation.
      enforcement: block
      blocked_principals: [staff]
      query_check:
        required_filter_values:
          column: org
          values_by_principal: { support: [acme], rival: [zeta], group: [acme, zeta] }
    - name: no_secrets
      description: Secrets are not for agents.
      enforcement: block
      blocked_principals: [staff]
      table: ${schema}.customer
      query_check: { blocked_columns: [secret] }
access:
  shared: [${schema}.line, ${schema}.label, ${schema}.sample]
writes:
  - name: update_customer
    description: Correct a customer.
    table: ${schema}.customer
    operation: update
    key: [id]
    blocked_principals: [intern]
    fields:
      name: {}
      city: { evidence_from: [${schema}.invoice.billing_city] }
      email: {}
      org: {}
      secret: {}
      credit: { evidence_from: [${schema}.invoice.total] }
  - name: move_customer
    table: ${schema}.customer
    operation: update
    key: [id]
    max_pending: 2
    fields:
      city: { required: true, require_evidence: true, evidence_from: [${schema}.invoice.billing_city] }
    review: { reviewers: [lead, staff], expires_in: 10m }
  - name: raise_credit
    table: ${schema}.customer
    operation: update
    key: [id]
    fields: { credit: { required: true } }
    review: { reviewers: [lead, finance, audit], approvals: 2 }
    standing_orders:
      - { id: token-credit, version: "1", when: { id: [2], credit: [1, 2] }, max_per_day: 1 }
  - { name: delete_customer, table: ${schema}.customer, operation: delete, key: [id] }
  - name: refund_invoice
    table: ${schema}.refund
    operation: create
    fields:
      invoice_id: { required: true }
      amount:
        required: true
        source: { column: ${schema}.invoice.total, match: { id: invoice_id } }
      kind: {}
      org: {}
    standing_orders:
      - id: small-refund
        version: "1"
        when: { amount: { max: 5 } }
        once_per: [invoice_id]
        max_per_day: 2
  - { name: delete_refund, table: ${schema}.refund, operation: delete, key: [id] }
  - { name: add_line, table: ${schema}.line, operation: create, key: [invoice_id, place], fields: { note: {} } }
  - { name: edit_line, table: ${schema}.line, operation: update, key: [invoice_id, place], fields: { note: {} } }
  - { name: delete_line, table: ${schema}.line, operation: delete, key: [invoice_id, place] }
  - { name: purge_line, table: ${schema}.line, operation: delete, key: [invoice_id, place], cascade: true }
  - { name: delete_sample, table: ${schema}.sample, operation: delete, key: [id] }
  - name: edit_sample
    table: ${schema}.sample
    operation: update
    key: [id]
    fields: { flag: {}, born: {}, seen: {}, sent: {}, doc: {}, state: {}, ratio: {}, price: { currency: EUR }, big: {}, bytes: {} }
`;
