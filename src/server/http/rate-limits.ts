import type { Clock } from '../../common/clock.js';
import type { Identity } from '../../identity/identity.js';
import { HttpError } from './http-error.js';

/** A caller that has been quiet may spend this many seconds' worth at once. */
const BURST_MS = 5000;
const FAILURES_PER_SECOND = 20;

export const callerKey = ({ tenant, role, name }: Identity): string => JSON.stringify([tenant, role, name]);

/** Each method counts one request, and throws a 429 if it is one too many. */
export class RateLimits {
  /** The instant at which each key's allowance is whole again. */
  readonly #restoredAt = new Map<string, number>();
  #sweptAt = 0;

  constructor(
    private readonly perSecond: number,
    private readonly clock: Clock,
  ) {}

  ofCaller(identity: Identity): void {
    this.#take(callerKey(identity), this.perSecond, 'requests a second from one caller (--rate-limit)');
  }

  /** Only failures count, so a flood does not lock out those who share its proxy's address. */
  ofFailures(address = ''): void {
    this.#take(address, FAILURES_PER_SECOND, 'requests a second with no valid credential from one address');
  }

  #take(key: string, perSecond: number, what: string): void {
    const now = this.clock.now().getTime();
    if (Math.abs(now - this.#sweptAt) > BURST_MS) this.#sweep(now);
    const restoredAt = Math.max(this.#restoredAt.get(key) ?? 0, now) + 1000 / perSecond;
    if (restoredAt > now + BURST_MS)
      throw new HttpError(429, 'rate-limited', `The limit is ${perSecond} ${what}.`, { 'Retry-After': '1' });
    this.#restoredAt.set(key, restoredAt);
  }

  #sweep(now: number): void {
    this.#sweptAt = now;
    // One too far ahead was counted before the clock was set back.
    for (const [key, at] of this.#restoredAt)
      if (at <= now || at > now + BURST_MS) this.#restoredAt.delete(key);
  }
}
