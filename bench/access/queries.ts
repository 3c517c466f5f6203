// Each query as an agent writes it under the policy, and with the tenant's filter written by hand.

/** `line` is one of the tenant's own. */
export type SqlFor = (line: number, tenant: number) => string;

export interface Query {
  readonly name: string;
  /** It is shown for information, and has no target. */
  readonly fenced?: boolean;
  readonly sql: SqlFor;
  readonly byHand: SqlFor;
}

const LINE = 'l.id, l.order_id, l.quantity, l.cents';
const JOINED = 'order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id';
const TOTALS = `SELECT c.country, COUNT(*) AS items, SUM(l.quantity * l.cents) AS cents FROM ${JOINED}`;
const BY_COUNTRY = 'GROUP BY c.country ORDER BY c.country';

/** Some of the tenant's lines always follow it. */
const pageStart = (line: number) => Math.floor(line * 0.9);

export const LOOKUP: Query = {
  name: 'a lookup by key',
  sql: (line) => `SELECT ${LINE} FROM order_lines l WHERE l.id = ${line}`,
  byHand: (line, tenant) => `SELECT ${LINE} FROM ${JOINED} WHERE l.id = ${line} AND c.tenant_id = ${tenant}`,
};

export const QUERIES: readonly Query[] = [
  LOOKUP,
  {
    name: 'a page',
    sql: (line) => `SELECT ${LINE} FROM order_lines l WHERE l.id > ${pageStart(line)} ORDER BY l.id LIMIT 50`,
    byHand: (line, tenant) =>
      `SELECT ${LINE} FROM ${JOINED} WHERE l.id > ${pageStart(line)} AND c.tenant_id = ${tenant} ORDER BY l.id LIMIT 50`,
  },
  {
    name: 'a three-table aggregate',
    sql: () => `${TOTALS} WHERE o.status = 'paid' ${BY_COUNTRY}`,
    byHand: (_, tenant) => `${TOTALS} WHERE o.status = 'paid' AND c.tenant_id = ${tenant} ${BY_COUNTRY}`,
  },
  {
    name: 'the aggregate with a condition that can fail',
    fenced: true,
    sql: () => `${TOTALS} WHERE l.cents / l.quantity > 500 ${BY_COUNTRY}`,
    byHand: (_, tenant) =>
      `${TOTALS} WHERE l.cents / l.quantity > 500 AND c.tenant_id = ${tenant} ${BY_COUNTRY}`,
  },
];
