import { RecentlyUsed } from '../common/recently-used.js';
import type { Engine } from '../engines/engine.js';
import { cancelled, EngineError } from '../engines/engine-error.js';
import { LONGEST_TIMEOUT_MS } from '../engines/limits.js';
import type { Caller } from '../policy/caller.js';

const USUAL_CONCURRENCY = 10;
/** A query that runs this long is slow, and a queue that stands this long is stuck. */
const SLOW_MS = 500;
const MOST_WAITING = 1000;
const MOST_STUCK = 32;

/** Ends a wait: with the turn, or with a refusal. */
type Waiter = (refusal?: EngineError) => void;

interface Queue {
  readonly waiters: Waiter[];
  readonly stuckTimer: NodeJS.Timeout;
  isStuck: boolean;
}

const tooMany = (): EngineError =>
  new EngineError(
    'busy',
    'Too many of your queries are waiting. Send this one again when they have finished.',
  );

const shared = new WeakMap<Engine, Turns>();

/** Shares an engine's connections among callers, so that no caller's queries keep another's waiting. */
export class Turns {
  #taken = 0;
  readonly #held = new Map<string, number>();
  /** Whoever was served longest ago comes first. */
  readonly #queues = new Map<string, Queue>();
  /** Whether each caller's last query was slow, of those that were slow or were answered. */
  readonly #slow = new RecentlyUsed<boolean>({ entries: 1000, keyCharacters: 1_000_000 });

  constructor(private readonly size: number) {}

  /** Every reader of one engine shares them. */
  static of(engine: Engine): Turns {
    const turns = shared.get(engine) ?? new Turns(engine.concurrency ?? USUAL_CONCURRENCY);
    shared.set(engine, turns);
    return turns;
  }

  /** Runs `work` in the caller's turn, unless that takes `waitMs` to come. */
  async take<T>(caller: Caller, waitMs: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const who = caller.principal === null ? caller.key : JSON.stringify([caller.tenant, caller.principal]);
    if (!this.#queues.has(who) && this.#mayStart(who)) this.#hold(who, 1);
    else await this.#wait(who, waitMs, signal);
    const start = performance.now();
    let isAnswered = false;
    try {
      const answer = await work();
      isAnswered = true;
      return answer;
    } finally {
      const wasSlow = performance.now() - start >= SLOW_MS;
      // A quick failure, as when the database restarts, says nothing of the queries that follow it.
      if (wasSlow || (isAnswered && this.#slow.get(who))) this.#slow.set(who, wasSlow);
      this.#hold(who, -1);
      this.#serve();
    }
  }

  #mayStart(who: string): boolean {
    if (this.#taken === 0) return true;
    const free = this.size - this.#taken;
    const isSlow = this.#slow.get(who) === true;
    // One that is not yet known to be slow leaves a third, or a second such caller would take the last.
    if (this.#held.has(who)) return free > (isSlow ? this.size / 2 : Math.max(1, this.size / 3));
    // The last is kept for whoever has none. Many slow callers, with one each, must not take that too.
    return free > (isSlow && this.#held.size === this.#taken ? 1 : 0);
  }

  #hold(who: string, change: 1 | -1): void {
    const held = (this.#held.get(who) ?? 0) + change;
    if (held === 0) this.#held.delete(who);
    else this.#held.set(who, held);
    this.#taken += change;
  }

  /** Gives each free connection to whoever holds the fewest. */
  #serve(): void {
    while (this.#taken < this.size) {
      let next: [who: string, queue: Queue, held: number] | undefined;
      for (const [who, queue] of this.#queues) {
        const held = this.#held.get(who) ?? 0;
        if ((!next || held < next[2]) && this.#mayStart(who)) next = [who, queue, held];
        if (next?.[2] === 0) break;
      }
      if (!next) return;
      const [who, queue] = next;
      this.#hold(who, 1);
      this.#queues.delete(who);
      this.#queues.set(who, queue);
      queue.isStuck = false;
      queue.stuckTimer.refresh();
      queue.waiters[0]?.();
    }
  }

  #wait(who: string, waitMs: number, signal: AbortSignal): Promise<void> {
    const queue = this.#queues.get(who) ?? this.#newQueue(who);
    const { waiters } = queue;
    if (waiters.length >= (queue.isStuck ? MOST_STUCK : MOST_WAITING)) return Promise.reject(tooMany());
    return new Promise((resolve, reject) => {
      const leave: Waiter = (refusal) => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        waiters.splice(waiters.lastIndexOf(leave), 1);
        if (waiters.length === 0) {
          clearTimeout(queue.stuckTimer);
          this.#queues.delete(who);
        }
        if (refusal) reject(refusal);
        else resolve();
      };
      const cancel = (): void => leave(cancelled());
      const giveUp = (): void =>
        leave(
          new EngineError(
            'busy',
            `No connection came free in ${waitMs / 1000} s. Send the query again later.`,
          ),
        );
      const timer = setTimeout(giveUp, Math.min(waitMs, LONGEST_TIMEOUT_MS));
      signal.addEventListener('abort', cancel);
      waiters.push(leave);
    });
  }

  #newQueue(who: string): Queue {
    const shorten = (): void => {
      queue.isStuck = true;
      while (queue.waiters.length > MOST_STUCK) queue.waiters.at(-1)?.(tooMany());
    };
    const queue: Queue = { waiters: [], stuckTimer: setTimeout(shorten, SLOW_MS), isStuck: false };
    this.#queues.set(who, queue);
    return queue;
  }
}
