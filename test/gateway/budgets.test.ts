import { expect, it } from 'vitest';
import { openShop } from './shop.js';

const GOOD = { sql: 'SELECT 1' };
const BAD = { sql: 'DELETE FROM plans' };

async function budgeted(contract: object) {
  let now = Date.parse('2026-03-01T00:00:00Z');
  const shop = await openShop({ contract, clock: { now: () => new Date(now) }, budgetIdleSeconds: 100 });
  const wait = (seconds: number) => {
    now += seconds * 1000;
  };
  const code = async (input: object, session = shop.alice) =>
    (await session.call('run_query', input)).refusal?.code ?? 'ok';
  return { ...shop, wait, code };
}

it('stops at max_retries, for that principal alone, and counts no inspection', async () => {
  const { gateway, alice, code } = await budgeted({ resources: { max_retries: 2 } });
  await alice.call('inspect_query', BAD);
  expect((await alice.call('run_query', BAD)).text).toMatch(
    /\nRemaining: \{"elapsed_seconds":0,"retries_remaining":1\}$/,
  );
  expect(await code({ sql: 'SELECT nothing FROM plans' })).toBe('query-failed');
  expect(await code(GOOD, gateway.session({ principal: 'alice' }))).toBe('budget-exceeded');
  expect(await code(GOOD, gateway.session({ principal: 'bob' }))).toBe('ok');
  expect(await code(GOOD, gateway.session({ principal: 'alice', conversationId: 'another' }))).toBe('ok');
  expect((await alice.call('list_tables')).refusal?.code).toBe('budget-exceeded');
  const rowsOnly = gateway.session({ principal: 'alice', budgetEveryTool: false });
  expect((await rowsOnly.call('list_tables')).refusal).toBeUndefined();
});

it('starts afresh even for an agent that never stops asking', async () => {
  const { alice, wait, code } = await budgeted({ resources: { max_retries: 1, token_budget: 1e6 } });
  await code(BAD);
  const codes = [];
  for (let turn = 0; turn < 3; turn++) {
    wait(40);
    await alice.recordTokens(10);
    codes.push(await code(GOOD));
  }
  expect(codes).toEqual(['budget-exceeded', 'budget-exceeded', 'ok']);
});

it('limits the duration of a spell of activity, with no resources block', async () => {
  const { alice, wait, code } = await budgeted({ temporal: { max_duration_seconds: 60 } });
  await code(GOOD);
  wait(60);
  expect(await code(GOOD)).toBe('ok');
  wait(1);
  expect((await alice.call('run_query', GOOD)).text).toMatch(
    /^BLOCKED — Session limit exceeded: 61 seconds.*afresh in 99 seconds/,
  );
  wait(100);
  expect(await code(GOOD)).toBe('ok');
});

it('counts a running total of tokens once for each scope', async () => {
  const { alice, code } = await budgeted({ resources: { token_budget: 100 } });
  for (const total of [30, 50, 40]) await alice.observeTokens(total);
  await alice.observeTokens(50, 'another thread');
  expect((await alice.remaining()).tokens_remaining).toBe(0);
  expect(await code(GOOD)).toBe('ok');
  await alice.recordTokens(1);
  expect(await code(GOOD)).toBe('budget-exceeded');
  await expect(alice.recordTokens(-1)).rejects.toThrow('zero or more');
});
