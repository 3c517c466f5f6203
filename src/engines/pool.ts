import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../common/setup-error.js';
import type { CallOptions } from './engine.js';
import { cancelled, EngineError, StaleConnectionError } from './engine-error.js';
import { firstToOpen } from './opening.js';
import { FIRST_LOOK_MS, type Line } from './silence.js';
import { supervised } from './supervised.js';

/** One connection to a database. */
export interface Link {
  /** False from the moment that it is lost, or that `close` is called. */
  readonly usable: boolean;
  readonly line?: Line;
  /** Stops what it is running, in the database too. Never rejects, and may be called again. */
  close(): Promise<void>;
}

const MOST_ATTEMPTS = 5;
/** How long a connection that is slow to close keeps its place. */
const SLOW_CLOSE_MS = 500;
/** How long a connection may go on opening, for the next caller, once its own has left. */
const UNAWAITED_CONNECT_MS = 5000;

const busy = (waitMs: number): EngineError =>
  new EngineError('connection', `No connection came free in ${waitMs / 1000} s.`);
const closed = (): EngineError => new EngineError('connection', 'The database has been closed.');

export interface PoolOptions {
  /** Its connections cross a network, which can lose one as it opens. */
  readonly isRemote?: boolean;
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
  private readonly restedAt = new WeakMap<L, number>();
  private readonly waiting = new Set<() => void>();
  private taken = 0;
  private readonly idleTimers = new Map<L, NodeJS.Timeout>();
  private readonly closing = new AbortController();

  constructor(
    readonly size: number,
    private readonly connect: (giveUp: AbortSignal) => Promise<L>,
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
      for (let attempt = 1, isReused = link !== undefined; ; attempt++, isReused = false) {
        link ??= await this.open(options.signal);
        try {
          return await supervised(link, options, work, this.doubt);
        } catch (error) {
          const mayResend = error instanceof StaleConnectionError && (isReused || error.isOurDoing);
          if (!mayResend || attempt === MOST_ATTEMPTS) throw error;
          await this.discard(link);
          link = undefined;
        }
      }
    } finally {
      if (link?.usable) this.rest(link);
      if (link && !link.usable) void this.discard(link).then(() => this.pass());
      else this.pass();
    }
  }

  get isFull(): boolean {
    return this.taken >= this.size;
  }

  /** Those that are open now, idle or not. */
  get all(): readonly L[] {
    return [...this.links];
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
    this.restedAt.set(link, performance.now());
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

  /** What has silenced one connection has most likely silenced the idle ones too. */
  private readonly doubt = (): void => {
    const before = performance.now() - FIRST_LOOK_MS;
    for (const link of this.idle) if ((this.restedAt.get(link) ?? 0) < before) this.outdated.add(link);
  };

  private async open(caller: AbortSignal | undefined): Promise<L> {
    if (this.closing.signal.aborted) throw closed();
    const attempt = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const giveUp = (): void => attempt.abort(closed());
    const giveUpSoon = (): void => {
      timer = setTimeout(() => attempt.abort(cancelled()), UNAWAITED_CONNECT_MS);
    };
    this.closing.signal.addEventListener('abort', giveUp);
    caller?.addEventListener('abort', giveUpSoon);
    const link = await (this.options.isRemote
      ? firstToOpen(this.connect, attempt.signal)
      : this.connect(attempt.signal)
    )
      .catch((error: unknown) => {
        throw new EngineError('connection', messageOf(error), { cause: error });
      })
      .finally(() => {
        clearTimeout(timer);
        this.closing.signal.removeEventListener('abort', giveUp);
        caller?.removeEventListener('abort', giveUpSoon);
      });
    if (this.closing.signal.aborted) {
      await link.close();
      throw closed();
    }
    this.links.add(link);
    return link;
  }

  private discard(link: L): Promise<unknown> {
    const closing = this.retire(link);
    return link.line ? Promise.race([closing, sleep(SLOW_CLOSE_MS, null, { ref: false })]) : closing;
  }

  private async retire(link: L): Promise<void> {
    clearTimeout(this.idleTimers.get(link));
    this.idleTimers.delete(link);
    await link.close();
    this.links.delete(link);
  }
}
