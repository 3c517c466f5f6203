import { describe, expect, it } from 'vitest';
import type { BudgetStore } from '../../src/reads/budget-store.js';
import { MemoryBudgetStore } from '../../src/reads/memory-budget-store.js';
import { describeOnEachStore, openForTest } from '../support/storage.js';

const spending = { retries: 1, tokens: 10, costUsd: 0.25 };

function budgetSuite(open: () => Promise<BudgetStore>) {
  it('add up concurrent charges, and start afresh after an idle spell', async () => {
    const budgets = await open();
    await budgets.charge('ana', spending, 1000, 0);
    await Promise.all(Array.from({ length: 19 }, () => budgets.charge('ana', spending, 2000, 0)));
    expect(await budgets.peek('ana', 2000)).toEqual({
      retries: 20,
      tokens: 200,
      costUsd: 5,
      startedAt: 1000,
      lastChargedAt: 2000,
    });
    expect([await budgets.peek('ana', 2001), await budgets.peek('bo', -Infinity)]).toEqual([null, null]);
    expect(await budgets.charge('ana', spending, 9000, 2001)).toEqual({
      ...spending,
      startedAt: 9000,
      lastChargedAt: 9000,
    });
  });
}

describe('budgets in memory', () => budgetSuite(async () => new MemoryBudgetStore()));
describeOnEachStore('budgets', (freshUrl) =>
  budgetSuite(async () => (await openForTest(await freshUrl())).budgets),
);
