import { expect, it } from 'vitest';
import { Fraction } from '../../src/common/fraction.js';
import type { Session } from '../../src/index.js';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { FEBRUARY, JANUARY, ORDERS, openMetricShop } from './metric-shop.js';

async function explained(session: Session, metric: string, more: object = {}) {
  const { text, refusal } = await session.call('explain_change', {
    metric,
    before: JANUARY,
    after: FEBRUARY,
    ...more,
  });
  expect(refusal, text).toBeUndefined();
  return JSON.parse(text);
}

const exactSum = (parts: number[]) => Fraction.sum(parts.map((part) => Fraction.of(part))).toNumber();

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `explain_change on ${engine}`, () => {
    it("splits the change of the caller's own rows among operands and groups", async () => {
      const { alice } = await openMetricShop({ engine });
      // Orders go from 3 to 4 and the basket from 20 to 32.525: 20 and 37.575 alone, and 12.525 together.
      expect(await explained(alice, 'revenue', { by: 'orders.city' })).toMatchObject({
        before: { value: 60 },
        after: { value: 130.1 },
        change: 70.1,
        convention: 'split_evenly',
        contributions: { orders: 26.2625, basket: 43.8375 },
        groups: [
          { group: { 'orders.city': 'Lima' }, before: 0, after: 70.1, change: 70.1, share: 1 },
          { group: { 'orders.city': 'Rome' }, before: 30, after: 0, change: -30 },
          { group: { 'orders.city': null }, change: 25 },
          { group: { 'orders.city': 'Oslo' }, before: 30, after: 35, change: 5 },
        ],
      });
    });
  });

it.each([
  [{ convention: 'explicit' }, { contributions: { orders: 20, basket: 37.575 }, interaction: 12.525 }],
  [{}, { convention: 'explicit', interaction: 12.525 }],
  [
    { convention: 'fold_into', convention_operand: 'basket' },
    { contributions: { orders: 20, basket: 50.1 } },
  ],
])('follows the convention %j', async (split, expected) => {
  const reply = await explained((await openMetricShop({ split })).alice, 'revenue');
  expect(reply).toMatchObject(expected);
  expect(exactSum([...Object.values<number>(reply.contributions), reply.interaction ?? 0])).toBe(70.1);
});

it('adds up exactly where the parts have endless digits, or the decomposition is untrue', async () => {
  const { alice } = await openMetricShop({ sql: `${ORDERS} UPDATE orders SET fee = 1 + id % 3 * 2` });
  const { contributions, interaction, change, unexplained } = await explained(alice, 'yield');
  expect(change).toBeCloseTo(130.1 / 12 - 60 / 9, 9);
  expect(exactSum([contributions.revenue, contributions.fees, interaction])).toBe(change);
  expect(unexplained).toBeUndefined();
  expect(await explained(alice, 'misdeclared')).toMatchObject({
    contributions: { orders: 1, fees: 3 },
    unexplained: 66.1,
  });
});

it('says why a change cannot be split', async () => {
  const { alice } = await openMetricShop();
  const empty = { before: { start: '2020-01-01', end: '2020-01-31' } };
  const fromNothing = await explained(alice, 'revenue', empty);
  expect(fromNothing).toMatchObject({ change: 130.1, notes: [expect.stringContaining('no value')] });
  expect(fromNothing.contributions).toBeUndefined();
  expect((await explained(alice, 'basket', empty)).change).toBeNull();
  expect(await explained(alice, 'fees')).toMatchObject({
    change: 6,
    notes: [expect.stringContaining('no decomposition')],
  });
  expect((await explained(alice, 'revenue', { after: JANUARY })).shares).toBeNull();
});

it('takes a missing group for zero only in a total', async () => {
  const { alice } = await openMetricShop();
  const by = ['orders.city'];
  const average = await explained(alice, 'basket', { by });
  expect(average.groups[0]).toEqual({ group: { 'orders.city': 'Oslo' }, before: 15, after: 35, change: 20 });
  expect(average.groups[1].change).toBeNull();
  expect(average.notes).toEqual([expect.stringContaining('do not add up')]);
  expect((await explained(alice, 'net', { by })).groups[0]).toMatchObject({ before: 0, change: 68.1 });
});

it('finds the groups that moved most among more than a result may hold', async () => {
  const sql = `${ORDERS} INSERT INTO orders SELECT n, 'acme', 'c' || n, IF(n = 2990, 500, 0.01), 0, '2025-02-02' FROM range(10, 3000) t(n)`;
  const { groups, other_groups, change } = await explained((await openMetricShop({ sql })).alice, 'revenue', {
    by: ['orders.city'],
  });
  expect(groups[0]).toMatchObject({ group: { 'orders.city': 'c2990' }, change: 500 });
  expect(other_groups.count).toBe(2984);
  expect(exactSum([...groups, other_groups].map((group) => group.change))).toBe(change);
});

it('keeps to the two periods where the groups have a coarser grain', async () => {
  const { alice } = await openMetricShop();
  expect((await explained(alice, 'revenue', { by: ['metric_time__year'] })).groups).toEqual([
    { group: { metric_time__year: '2025-01-01' }, before: 60, after: 130.1, change: 70.1, share: 1 },
  ]);
});

it('names the tables that a policy cut', async () => {
  const access = { rows: [{ table: 'main.orders', where: "city = 'Oslo'" }] };
  const { alice } = await openMetricShop({ contract: { access } });
  expect(await explained(alice, 'revenue', { by: 'orders.city' })).toMatchObject({
    change: 5,
    groups: [{ change: 5 }],
    filtered: ['main.orders'],
  });
});

it('refuses what query_metrics would, and a period with no dates', async () => {
  const { gateway, alice } = await openMetricShop();
  const codeOf = async (more: object, session = alice) =>
    (await session.call('explain_change', { metric: 'revenue', before: JANUARY, after: FEBRUARY, ...more }))
      .refusal?.code;
  expect(await codeOf({ metric: 'payroll' })).toBe('unknown-metric');
  expect(await codeOf({ by: 'orders.cty' })).toBe('unknown-dimension');
  expect(await codeOf({ after: { start: 'soon' } })).toBe('invalid-request');
  expect(await codeOf({ after: {} })).toBe('invalid-arguments');
  expect(await codeOf({}, gateway.session({ principal: 'mallory' }))).toBeDefined();
});
