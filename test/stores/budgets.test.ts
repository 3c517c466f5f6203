import { expect, it } from 'vitest';
import { describeOnEachStore, onDocket, openForTest } from '../support/storage.js';

const spending = { retries: 1, tokens: 10, costUsd: 0.25 };
const EVER = [0, 9000] as const;

describeOnEachStore('budgets', (freshUrl) => {
  it('add up concurrent charges, and start afresh after an idle spell', async () => {
    const { budgets } = await openForTest(await freshUrl());
    await budgets.charge('ana', spending, 1000, EVER);
    await Promise.all(Array.from({ length: 19 }, () => budgets.charge('ana', spending, 2000, EVER)));
    expect(await budgets.peek('ana', [2000, 2000])).toEqual({
      retries: 20,
      tokens: 200,
      costUsd: 5,
      startedAt: 1000,
      lastChargedAt: 2000,
    });
    expect([await budgets.peek('ana', [2001, 9000]), await budgets.peek('bo', EVER)]).toEqual([null, null]);
    expect(await budgets.charge('ana', spending, 9000, [2001, 9000])).toEqual({
      ...spending,
      startedAt: 9000,
      lastChargedAt: 9000,
    });
  });

  it('are forgotten once long idle', async () => {
    const url = await freshUrl();
    const { budgets } = await openForTest(url);
    await onDocket(
      url,
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1200)
       INSERT INTO countersign.budgets SELECT 'key ' || n, 0, 0, 0, n, n FROM numbers`,
    );
    await budgets.forget(1200);
    expect(await onDocket(url, 'SELECT budget FROM countersign.budgets')).toEqual([{ budget: 'key 1200' }]);
  });
});
