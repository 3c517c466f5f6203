import type { BudgetStore, BudgetWindow, Spending } from '../reads/budget-store.js';
import type { Database } from './sql/database.js';
import { keyOf } from './sql/key-of.js';

const WINDOW = `retries, tokens, cost_usd AS "costUsd", started_at AS "startedAt", last_charged_at AS "lastChargedAt"`;

const IS_OPEN = 'spent.last_charged_at >= $6';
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
    idleBefore: number,
  ): Promise<BudgetWindow> {
    const [window] = await this.database.all<BudgetWindow>(
      CHARGE,
      keyOf(key),
      retries,
      tokens,
      costUsd,
      now,
      idleBefore,
    );
    return { ...(window as BudgetWindow) };
  }

  async peek(key: string, idleBefore: number): Promise<BudgetWindow | null> {
    const [window] = await this.database.all<BudgetWindow>(
      `SELECT ${WINDOW} FROM countersign.budgets WHERE budget = $1 AND last_charged_at >= $2`,
      keyOf(key),
      idleBefore,
    );
    return window ? { ...window } : null;
  }
}
