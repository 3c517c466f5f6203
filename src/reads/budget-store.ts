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

/** Keeps budgets. A window last charged before `idleBefore` counts as absent. */
export interface BudgetStore {
  /** Adds atomically, opening a window at `now` if there is none. */
  charge(key: string, spending: Spending, now: number, idleBefore: number): Promise<BudgetWindow>;
  peek(key: string, idleBefore: number): Promise<BudgetWindow | null>;
}
