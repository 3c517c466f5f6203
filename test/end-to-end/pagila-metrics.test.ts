import { fileURLToPath } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { Fraction } from '../../src/common/fraction.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { pagilaNeeds, pagilaOnPostgres, pagilaReader, psql } from '../support/pagila.js';

const CONTRACT = fileURLToPath(new URL('pagila-model.yml', import.meta.url));
const RENTED = 'payment JOIN rental USING (rental_id) JOIN inventory USING (inventory_id)';
const MONTH = "date_trunc('month', payment_date)::date";

describeWith(pagilaNeeds, 'metrics on Pagila, over MCP', () => {
  let owner: string;
  let flags: string[];

  beforeAll(async () => {
    owner = await pagilaOnPostgres();
    flags = ['--contract', CONTRACT, '--db', await pagilaReader(owner), '--docket', 'memory:', '--no-inbox'];
  });
  const byHand = async (sql: string) => (await psql(owner, sql)).slice(1);

  it('gives revenue by category, by store over each path, and by month, as psql does', async () => {
    const { call } = await connectMcp(flags);
    async function expectRevenue(by: string, more: object, key: string, from: string) {
      const { text, isError, data } = await call('query_metrics', {
        metrics: ['revenue'],
        group_by: [by],
        order_by: [by],
        ...more,
      });
      const expected = await byHand(`SELECT ${key}, SUM(amount) FROM ${from} GROUP BY 1 ORDER BY 1`);
      expect(expected.length).toBeGreaterThan(1);
      expect(isError ? text : (data.rows as unknown[][]).map((row) => row.map(String))).toEqual(expected);
      return JSON.stringify(expected);
    }
    await expectRevenue(
      'category.name',
      {},
      'name',
      `${RENTED} JOIN film_category USING (film_id) JOIN category USING (category_id)`,
    );
    const byStore = [
      await expectRevenue(
        'store.store_id',
        { via: ['staff'] },
        'store_id',
        'payment JOIN staff USING (staff_id)',
      ),
      await expectRevenue(
        'store.store_id',
        { via: ['customer'] },
        'store_id',
        'payment JOIN customer USING (customer_id)',
      ),
      await expectRevenue('store.store_id', { via: ['inventory'] }, 'store_id', RENTED),
    ];
    expect(new Set(byStore).size).toBe(3);
    await expectRevenue('metric_time__month', {}, MONTH, 'payment');
    const inTokyo = "date_trunc('month', payment_date AT TIME ZONE 'Asia/Tokyo')::date";
    await expectRevenue('metric_time__month', { time_zone: 'Asia/Tokyo' }, inTokyo, 'payment');

    const { data, text } = await call('query_metrics', {
      metrics: ['revenue'],
      group_by: ['store.store_id'],
    });
    expect(data.code).toBe('ambiguous-path');
    for (const table of ['staff', 'customer', 'inventory']) expect(text).toContain(table);
  });

  it('explains the change from February to March as psql does', async () => {
    const { call } = await connectMcp(flags);
    const { text, isError } = await call('explain_change', {
      metric: 'revenue',
      before: { start: '2022-02-01', end: '2022-02-28' },
      after: { start: '2022-03-01', end: '2022-03-31' },
      by: ['customer.customer_id'],
    });
    expect(isError, text).toBe(false);
    const { change, contributions, groups, other_groups } = JSON.parse(text);
    const month = (first: string) =>
      `(SELECT SUM(amount) r, COUNT(*) n, AVG(amount) v FROM payment WHERE ${MONTH} = '${first}')`;
    const [expected = []] = await byHand(
      `SELECT a.r - b.r, (a.n - b.n) * (a.v + b.v) / 2, (a.v - b.v) * (a.n + b.n) / 2 FROM ${month('2022-02-01')} b, ${month('2022-03-01')} a`,
    );
    expect(change).toBe(Number(expected[0]));
    expect(contributions.payments).toBeCloseTo(Number(expected[1]), 7);
    expect(contributions.average_payment).toBeCloseTo(Number(expected[2]), 7);

    const moved = await byHand(
      `SELECT * FROM (SELECT customer_id, SUM(CASE ${MONTH} WHEN '2022-03-01' THEN amount WHEN '2022-02-01' THEN -amount ELSE 0 END) d
       FROM payment GROUP BY 1) moves ORDER BY abs(d) DESC, 1 LIMIT 10`,
    );
    expect(groups).toMatchObject(
      moved.map(([id, move]) => ({ group: { 'customer.customer_id': Number(id) }, change: Number(move) })),
    );
    for (const parts of [Object.values(contributions), [...groups, other_groups].map((each) => each.change)])
      expect(Fraction.sum(parts.map((part) => Fraction.of(part))).toNumber()).toBe(change);
  });
});
