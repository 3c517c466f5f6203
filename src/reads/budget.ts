import { CLOCK_SKEW_MS, type Clock } from '../common/clock.js';
import type { Contract } from '../contract/contract.js';
import type { BudgetStore, BudgetWindow, Recent, Spending } from './budget-store.js';

export const DEFAULT_IDLE_SECONDS = 300;

/** The time spent, and what is left of each limit that the contract sets. Values can go below zero. */
export type Remaining = {
  readonly elapsed_seconds: number;
  readonly retries_remaining?: number;
  readonly tokens_remaining?: number;
  readonly cost_remaining_usd?: number;
  readonly seconds_remaining?: number;
};

export interface BudgetState {
  readonly remaining: Remaining;
  /** Which limit is spent and when it starts afresh, or null while none is. */
  readonly exceeded: string | null;
}

export interface BudgetOptions {
  readonly contract: Contract;
  readonly store: BudgetStore;
  /** Whose budget it is. */
  readonly key: string;
  readonly clock: Clock;
  readonly idleSeconds: number;
}

const NOTHING: Spending = { retries: 0, tokens: 0, costUsd: 0 };

const tenths = (seconds: number): number => Math.round(seconds * 10) / 10;

/** One caller's allowance of retries, tokens, cost and time. It starts afresh after an idle spell. */
export class Budget {
  readonly #limits: Record<'retries' | 'tokens' | 'costUsd' | 'seconds', number | null>;
  readonly #limited: boolean;
  readonly #createdAt: number;

  constructor(private readonly options: BudgetOptions) {
    const { resources, temporal } = options.contract;
    this.#limits = {
      retries: resources?.max_retries ?? null,
      tokens: resources?.token_budget ?? null,
      costUsd: resources?.cost_limit_usd ?? null,
      seconds: temporal?.max_duration_seconds ?? null,
    };
    this.#limited = Object.values(this.#limits).some((limit) => limit !== null);
    this.#createdAt = options.clock.now().getTime();
  }

  /** Looking is not activity, so an agent that keeps asking still gets a fresh budget in time. */
  async state(): Promise<BudgetState> {
    const { store, key, clock } = this.options;
    const now = clock.now().getTime();
    return this.#stateOf(this.#limited ? await store.peek(key, this.#recent(now)) : null, now);
  }

  async charge(spending: Partial<Spending>): Promise<BudgetState> {
    if (!this.#limited) return this.state();
    const { store, key, clock, idleSeconds } = this.options;
    const now = clock.now().getTime();
    const window = await store.peek(key, this.#recent(now));
    const before = this.#stateOf(window, now);
    // A spent budget takes no more charges, which would put off its fresh start for ever.
    if (before.exceeded !== null) return before;
    // A charge of nothing only says that the caller is active, which is not worth a write for each read.
    const isJustCharged =
      window !== null && Math.abs(now - window.lastChargedAt) < Math.min(1000, idleSeconds * 10);
    if (isJustCharged && !Object.values(spending).some(Boolean)) return before;
    return this.#stateOf(await store.charge(key, { ...NOTHING, ...spending }, now, this.#recent(now)), now);
  }

  /** What an agent is told: nothing of a limit that nothing has been counted against, and that may never apply. */
  told(
    { tokens_remaining: tokens, cost_remaining_usd: cost, ...rest }: Remaining,
    countsTokens = false,
  ): Remaining {
    return {
      ...rest,
      ...(tokens !== undefined &&
        (countsTokens || tokens !== this.#limits.tokens) && { tokens_remaining: tokens }),
      ...(cost !== undefined && cost !== this.#limits.costUsd && { cost_remaining_usd: cost }),
    };
  }

  /** A window that lies ahead was charged before the clock went back, and would last until it got there again. */
  #recent(now: number): Recent {
    const idleMs = this.options.idleSeconds * 1000;
    return [now - idleMs, now + Math.min(idleMs, CLOCK_SKEW_MS)];
  }

  #stateOf(window: BudgetWindow | null, now: number): BudgetState {
    const { retries, tokens, costUsd, seconds } = this.#limits;
    const spent = window ?? NOTHING;
    const elapsed = Math.max(0, now - (this.#limited ? (window?.startedAt ?? now) : this.#createdAt)) / 1000;
    return {
      remaining: {
        elapsed_seconds: tenths(elapsed),
        ...(retries !== null && { retries_remaining: retries - spent.retries }),
        ...(tokens !== null && { tokens_remaining: tokens - spent.tokens }),
        ...(costUsd !== null && { cost_remaining_usd: costUsd - spent.costUsd }),
        ...(seconds !== null && { seconds_remaining: tenths(seconds - elapsed) }),
      },
      exceeded: window && this.#exceeded(window, elapsed, now),
    };
  }

  #exceeded(window: BudgetWindow, elapsed: number, now: number): string | null {
    const cause = this.#spentLimit(window, elapsed);
    if (cause === null) return null;
    const wait = Math.max(1, Math.ceil((window.lastChargedAt - now) / 1000 + this.options.idleSeconds));
    return `${cause}. The budget starts afresh in ${wait} seconds.`;
  }

  #spentLimit(spent: Spending, elapsed: number): string | null {
    const { retries, tokens, costUsd, seconds } = this.#limits;
    // With `max_retries: 0` the first attempt still runs: it is not a retry.
    if (retries !== null && spent.retries >= Math.max(retries, 1))
      return `${spent.retries} queries were blocked or failed, and max_retries is ${retries}`;
    if (tokens !== null && spent.tokens > tokens)
      return `${spent.tokens} tokens were used, and token_budget is ${tokens}`;
    if (costUsd !== null && spent.costUsd > costUsd)
      return `queries cost $${spent.costUsd.toFixed(2)}, and cost_limit_usd is $${costUsd.toFixed(2)}`;
    if (seconds !== null && elapsed > seconds)
      return `${tenths(elapsed)} seconds have passed, and max_duration_seconds is ${seconds}`;
    return null;
  }
}
