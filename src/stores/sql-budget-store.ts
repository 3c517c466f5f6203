import { setImmediate as nextTurn } from 'node:timers/promises';
import type { BudgetStore, BudgetWindow, Recent, Spending } from '../reads/budget-store.js';
import type { Database } from './sql/database.js';
import { keyOf } from './sql/key-of.js';

const WINDOW = `retries, tokens, cost_usd AS "costUsd", started_at AS "startedAt", last_charged_at AS "lastChargedAt"`;

const IS_OPEN = 'spent.last_charged_at BETWEEN $6 AND $7';
const add = (column: string): string =>
  `${column} = excluded.${column} + CASE WHEN ${IS_OPEN} THEN spent.${column} ELSE 0 END`;

const CHARGE = `
  INSERT INTO countersign.budgets AS spent (budget, retries, tokens, cost_usd, started_at, last_charged_at)
  VALUES ($1, $2, $3, $4, $5, $5)
  ON CONFLICT (budget) DO UPDATE SET ${['retries', 'tokens', 'cost_usd'].map(add)},
    started_at = CASE WHEN ${IS_OPEN} THEN spent.started_at ELSE excluded.started_at END,
    last_charged_at = excluded.last_charged_at
  RETURNING ${WINDOW}`;

export class SqlBudgetStore implements BudgetStore {
  constructor(private readonly database: Database) {}

  async charge(
    key: string,
    { retries, tokens, costUsd }: Spending,
    now: number,
    recent: Recent,
  ): Promise<BudgetWindow> {
    const [window] = await this.database.unsynced<BudgetWindow>(
      CHARGE,
      keyOf(key),
      retries,
      tokens,
      costUsd,
      now,
      ...recent,
    );
    return { ...(window as BudgetWindow) };
  }

  async peek(key: string, recent: Recent): Promise<BudgetWindow | null> {
    const [window] = await this.database.all<BudgetWindow>(
      `SELECT ${WINDOW} FROM countersign.budgets WHERE budget = $1 AND last_charged_at BETWEEN $2 AND $3`,
      keyOf(key),
      ...recent,
    );
    return window ? { ...window } : null;
  }

  /** It walks the keys, since an index of the times would slow each charge. */
  async forget(before: number, signal?: AbortSignal): Promise<void> {
    for (let after = ''; !signal?.aborted; await nextTurn()) {
      const windows = await this.database.all<{ budget: string; at: number }>(
        'SELECT budget, last_charged_at AS at FROM countersign.budgets WHERE budget > $1 ORDER BY budget LIMIT 500',
        after,
      );
      const last = windows.at(-1)?.budget;
      if (last === undefined) return;
      if (windows.some(({ at }) => at < before))
        await this.database.all(
          'DELETE FROM countersign.budgets WHERE budget > $1 AND budget <= $2 AND last_charged_at < $3',
          after,
          last,
          before,
        );
      after = last;
    }
  }
}
