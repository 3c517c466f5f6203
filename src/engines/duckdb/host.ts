import { existsSync, realpathSync } from 'node:fs';
import { EngineProcess } from '../embedded/engine-process.js';
import { MemoryCap } from '../embedded/memory-cap.js';
import { StaleConnectionError } from '../engine-error.js';
import type { Link } from '../pool.js';
import type { Calls, Opening } from './messages.js';

/** How long an interrupted query has to end before its process is killed. */
const INTERRUPT_MS = 500;

/** Each running query holds one of Node's worker threads, of which there are four by default. */
const ENV = { UV_THREADPOOL_SIZE: '16' };

const hosts = new Map<string, Host>();

/** The process of one DuckDB file, which all who have that file open share. It is started again when needed. */
export class Host {
  private process: EngineProcess<Calls> | undefined;
  private users = 0;
  private links = 0;

  private constructor(
    private readonly key: string,
    private readonly scratch: string | null,
    private readonly cap: MemoryCap,
  ) {}

  static acquire({ path, maxMemoryMb }: Opening, scratch: string | null): Host {
    const key = existsSync(path) ? realpathSync(path) : path;
    const host = hosts.get(key) ?? new Host(key, scratch, new MemoryCap(maxMemoryMb));
    hosts.set(key, host);
    host.users++;
    return host;
  }

  async release(): Promise<void> {
    if (--this.users > 0) return;
    hosts.delete(this.key);
    await this.process?.kill();
  }

  /** Null if the file is locked. */
  async connect(opening: Opening): Promise<DuckdbLink | null> {
    const link = this.links++;
    return this.use(async (process) =>
      (await process.call('connect', { ...opening, link })) ? new DuckdbLink(process, link) : null,
    );
  }

  schemaVersion(path: string): Promise<string> {
    return this.use((process) => process.call('schemaVersion', { path }));
  }

  /** Another's query can end the process meanwhile. */
  private async use<T>(work: (process: EngineProcess<Calls>) => Promise<T>): Promise<T> {
    const first = await this.running();
    return work(first).catch(async (error: unknown) =>
      first.isAlive ? Promise.reject(error) : work(await this.running()),
    );
  }

  private async running(): Promise<EngineProcess<Calls>> {
    // The last one holds the file's lock until it has gone.
    if (this.process?.isAlive === false) await this.process.kill();
    if (this.users === 0) throw new StaleConnectionError('The database has been closed.');
    const { scratch, cap } = this;
    if (!this.process?.isAlive)
      this.process = new EngineProcess({ name: 'DuckDB', scratch, cap, serialization: 'advanced', env: ENV });
    return this.process;
  }
}

/** One connection in a DuckDB process. */
export class DuckdbLink implements Link {
  private closing: Promise<void> | undefined;
  private running = 0;

  constructor(
    private readonly process: EngineProcess<Calls>,
    private readonly link: number,
  ) {}

  get usable(): boolean {
    return this.process.isAlive && this.closing === undefined;
  }

  async call<Name extends keyof Calls>(
    name: Name,
    request: Omit<Parameters<Calls[Name]>[0], 'link'>,
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    this.running++;
    try {
      return await this.process.call(name, { ...request, link: this.link } as never);
    } finally {
      this.running--;
    }
  }

  close(): Promise<void> {
    this.closing ??= this.disconnect();
    return this.closing;
  }

  private async disconnect(): Promise<void> {
    const kill = (): void => {
      const cause = new StaleConnectionError("DuckDB was restarted, to end another's query.", {
        isOurDoing: true,
      });
      if (this.running > 0) void this.process.kill(cause);
    };
    const timer = setTimeout(kill, INTERRUPT_MS);
    await this.process.call('disconnect', { link: this.link }).catch(() => {});
    clearTimeout(timer);
  }
}
