import { setMaxListeners } from 'node:events';
import { messageOf } from '../common/setup-error.js';
import type { CallOptions } from './engine.js';
import { EngineError, StaleConnectionError } from './engine-error.js';
import { LONGEST_TIMEOUT_MS } from './limits.js';

/** One connection to a database. */
export interface Link {
  /** False from the moment that it is lost, or that `close` is called. */
  readonly usable: boolean;
  /** Stops what it is running, in the database too. Never rejects, and may be called again. */
  close(): Promise<void>;
}

const cancelled = (): EngineError => new EngineError('cancelled', 'The query was cancelled.');
const busy = (waitMs: number): EngineError =>
  new EngineError('connection', `No connection came free in ${waitMs / 1000} s.`);
const closed = (): EngineError => new EngineError('connection', 'The database has been closed.');

export interface PoolOptions {
  /** A connection that has been idle this long is closed. */
  readonly idleMs?: number;
  /** A caller that has waited this long for its turn fails. */
  readonly waitMs?: number;
}

/** A bounded set of connections, opened on demand. Callers past the bound wait their turn. */
export class Pool<L extends Link> {
  private readonly links = new Set<L>();
  private readonly outdated = new WeakSet<L>();
  private readonly idle: L[] = [];
  private readonly waiting = new Set<() => void>();
  private taken = 0;
  private readonly idleTimers = new Map<L, NodeJS.Timeout>();
  private readonly closing = new AbortController();

  constructor(
    private readonly size: number,
    private readonly connect: (closing: AbortSignal) => Promise<L>,
    private readonly options: PoolOptions = {},
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  /** Lends a connection. The timeout starts when the work does, so a queue makes nobody fail. */
  async use<T>(options: CallOptions, work: (link: L) => Promise<T>): Promise<T> {
    if (options.signal?.aborted) throw cancelled();
    if (this.taken < this.size) this.taken++;
    else await this.turn(options.signal);

    let link: L | undefined;
    try {
      link = this.reuse();
      if (link) {
        try {
          return await supervised(link, options, work);
        } catch (error) {
          if (!(error instanceof StaleConnectionError)) throw error;
          await this.retire(link);
        }
      }
      link = await this.open();
      return await supervised(link, options, work);
    } finally {
      if (link?.usable) this.rest(link);
      if (link && !link.usable) void this.retire(link).then(() => this.pass());
      else this.pass();
    }
  }

  /** Lends none of the present connections again. Work in hand finishes first. */
  renew(): void {
    for (const link of this.links) this.outdated.add(link);
  }

  async close(): Promise<void> {
    this.closing.abort(closed());
    await Promise.all([...this.links].map((link) => this.retire(link)));
  }

  private turn(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (error?: EngineError): void => {
        this.waiting.delete(wake);
        clearTimeout(timer);
        signal?.removeEventListener('abort', cancel);
        if (error) reject(error);
        else resolve();
      };
      const wake = (): void => leave();
      const cancel = (): void => leave(cancelled());
      const { waitMs } = this.options;
      const timer = waitMs && setTimeout(() => leave(busy(waitMs)), waitMs);
      this.waiting.add(wake);
      signal?.addEventListener('abort', cancel);
    });
  }

  private pass(): void {
    const [next] = this.waiting;
    if (next) {
      this.waiting.delete(next);
      next();
    } else this.taken--;
  }

  private rest(link: L): void {
    this.idle.push(link);
    if (this.options.idleMs === undefined) return;
    const expire = (): void => {
      const position = this.idle.indexOf(link);
      if (position === -1) return;
      this.idle.splice(position, 1);
      void this.retire(link);
    };
    this.idleTimers.set(
      link,
      this.idleTimers.get(link)?.refresh() ?? setTimeout(expire, this.options.idleMs).unref(),
    );
  }

  private reuse(): L | undefined {
    for (let link = this.idle.pop(); link; link = this.idle.pop()) {
      if (link.usable && !this.outdated.has(link)) return link;
      void this.retire(link);
    }
    return undefined;
  }

  private async open(): Promise<L> {
    if (this.closing.signal.aborted) throw closed();
    const link = await this.connect(this.closing.signal).catch((error: unknown) => {
      throw new EngineError('connection', messageOf(error), { cause: error });
    });
    if (this.closing.signal.aborted) {
      await link.close();
      throw closed();
    }
    this.links.add(link);
    return link;
  }

  private async retire(link: L): Promise<void> {
    clearTimeout(this.idleTimers.get(link));
    this.idleTimers.delete(link);
    await link.close();
    this.links.delete(link);
  }
}

/** Answers a timeout or a cancellation at once, even if the database or the network never does. */
function supervised<L extends Link, T>(
  link: L,
  { timeoutMs, signal, parameters = [] }: CallOptions,
  work: (link: L) => Promise<T>,
): Promise<T> {
  if (signal?.aborted) return Promise.reject(cancelled());
  return new Promise((resolve, reject) => {
    const disarm = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    };
    const stop = (error: EngineError): void => {
      disarm();
      reject(error);
      void link.close();
    };
    const cancel = (): void => stop(cancelled());
    const timer = setTimeout(
      () => stop(new EngineError('timeout', `The query was stopped after ${timeoutMs / 1000} s.`)),
      Math.min(timeoutMs, LONGEST_TIMEOUT_MS),
    );
    signal?.addEventListener('abort', cancel);
    work(link)
      .finally(disarm)
      .then(resolve, (error: unknown) => reject(withoutSecrets(error, parameters)));
  });
}

/** A driver's error holds more than its message, such as the values bound, so it is left behind. */
function withoutSecrets(error: unknown, secrets: readonly string[]): unknown {
  if (secrets.length === 0 || !(error instanceof EngineError)) return error;
  const message = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), error.message);
  return error instanceof StaleConnectionError
    ? new StaleConnectionError(message)
    : new EngineError(error.fault, message);
}
