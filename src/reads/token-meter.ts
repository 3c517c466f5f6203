import type { Budget } from './budget.js';

export interface TokenMeter {
  /** Counts tokens against the contract's `token_budget`. */
  recordTokens(count: number): Promise<void>;
  /** The same for a running total: it counts only what exceeds the highest total seen for `scope`. */
  observeTokens(total: number, scope?: string): Promise<void>;
}

export function tokenMeter(budget: Budget): TokenMeter {
  const highestTotals = new Map<string, number>();
  async function recordTokens(count: number): Promise<void> {
    if (!Number.isFinite(count) || count < 0)
      throw new TypeError('A count of tokens must be a number, zero or more.');
    if (count > 0) await budget.charge({ tokens: Math.ceil(count) });
  }
  return {
    recordTokens,
    async observeTokens(total, scope = '') {
      const highest = highestTotals.get(scope) ?? 0;
      if (total > highest) highestTotals.set(scope, total);
      await recordTokens(Math.max(0, total - highest));
    },
  };
}
