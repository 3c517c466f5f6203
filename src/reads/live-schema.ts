import type { Engine } from '../engines/engine.js';
import type { Catalog } from '../sql/catalog.js';

const RECENT_MS = 1000;
const PATIENCE_MS = 1000;

type Build<Built> = (catalog: Catalog, before: Built | null) => Built;

/** Something built from a database's catalog, and built again when the schema changes. */
export class LiveSchema<Built> {
  #checkedAt = performance.now();
  #lastTookMs = 0;
  #unanswered = 0;
  #running: Promise<Built> | null = null;
  #queued: Promise<Built> | null = null;

  private constructor(
    private readonly engine: Engine,
    private readonly schemas: readonly string[] | undefined,
    private readonly build: Build<Built>,
    private version: string,
    private built: Built,
  ) {}

  static async open<Built>(
    engine: Engine,
    build: Build<Built>,
    schemas?: readonly string[],
  ): Promise<LiveSchema<Built>> {
    // The version is read first, so that a change between the two is noticed by the next check.
    const version = await engine.schemaVersion(schemas);
    return new LiveSchema(engine, schemas, build, version, build(await engine.catalog(schemas), null));
  }

  /** As of the last check, however long ago. */
  get cached(): Built {
    return this.built;
  }

  /** Whether `built` is what the schema of this version gives. */
  matches(built: Built, version: string | undefined): boolean {
    return built === this.built && version === this.version;
  }

  /** It was checked a second ago at most, or within the time for which the engine's schema is kept. */
  get isRecent(): boolean {
    return performance.now() - this.#checkedAt < (this.engine.schemaKeptMs ?? RECENT_MS);
  }

  /** A check is costly, and the last one still counts. */
  get isKept(): boolean {
    return this.engine.schemaKeptMs !== undefined && this.isRecent;
  }

  /** Reflects every change committed before this call. Concurrent callers share one check. */
  current(): Promise<Built> {
    const last = this.#running;
    if (last === null) return this.#start();
    // The check under way may have looked just before a change, so a later caller waits for the next.
    this.#queued ??= new Promise<void>((resolve) => {
      // One that has no answer may never get any. The next then starts beside it.
      const patience = PATIENCE_MS * this.#unanswered + 2 * this.#lastTookMs;
      const overtake = (): unknown => this.#unanswered > 0 && resolve();
      const timer = setTimeout(overtake, patience).unref();
      const next = (): void => {
        clearTimeout(timer);
        resolve();
      };
      last.then(next, next);
    }).then(() => {
      this.#queued = null;
      return this.#start();
    });
    return this.#queued;
  }

  #start(): Promise<Built> {
    const check = this.#check().finally(() => {
      if (this.#running === check) this.#running = null;
    });
    this.#running = check;
    return check;
  }

  async #check(): Promise<Built> {
    const startedAt = performance.now();
    const isOvertaken = (): boolean => this.#checkedAt > startedAt;
    this.#unanswered++;
    const version = await this.engine.schemaVersion(this.schemas).finally(() => this.#unanswered--);
    if (isOvertaken()) return this.built;
    this.#lastTookMs = performance.now() - startedAt;
    if (version !== this.version) {
      const catalog = await this.engine.catalog(this.schemas);
      if (isOvertaken()) return this.built;
      this.built = this.build(catalog, this.built);
      this.version = version;
    }
    this.#checkedAt = startedAt;
    return this.built;
  }
}
