export interface Spending {
  readonly retries: number;
  readonly tokens: number;
  readonly costUsd: number;
}

/** What one key has spent since `startedAt`. Times are milliseconds since the epoch. */
export interface BudgetWindow extends Spending {
  readonly startedAt: number;
  readonly lastChargedAt: number;
}

/** A window counts only if it was last charged between these two times. */
export type Recent = readonly [from: number, until: number];

/** Keeps budgets. */
export interface BudgetStore {
  /** Adds atomically, opening a window at `now` if there is none. */
  charge(key: string, spending: Spending, now: number, recent: Recent): Promise<BudgetWindow>;
  peek(key: string, recent: Recent): Promise<BudgetWindow | null>;
  /** Removes the windows that were last charged before then. */
  forget(before: number, signal?: AbortSignal): Promise<void>;
}
