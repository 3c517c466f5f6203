import type { BudgetStore, BudgetWindow, Spending } from './budget-store.js';

/** Budgets that last as long as the process. */
export class MemoryBudgetStore implements BudgetStore {
  readonly #windows = new Map<string, BudgetWindow>();

  async charge(key: string, spending: Spending, now: number, idleBefore: number): Promise<BudgetWindow> {
    const open = this.#open(key, idleBefore);
    const window = {
      retries: (open?.retries ?? 0) + spending.retries,
      tokens: (open?.tokens ?? 0) + spending.tokens,
      costUsd: (open?.costUsd ?? 0) + spending.costUsd,
      startedAt: open?.startedAt ?? now,
      lastChargedAt: now,
    };
    // Setting it afresh keeps the map in order of use, so that the idle windows are at its front.
    this.#windows.delete(key);
    this.#windows.set(key, window);
    for (const [oldest, { lastChargedAt }] of this.#windows) {
      if (lastChargedAt >= idleBefore) break;
      this.#windows.delete(oldest);
    }
    return window;
  }

  async peek(key: string, idleBefore: number): Promise<BudgetWindow | null> {
    return this.#open(key, idleBefore);
  }

  #open(key: string, idleBefore: number): BudgetWindow | null {
    const window = this.#windows.get(key);
    return window && window.lastChargedAt >= idleBefore ? window : null;
  }
}
