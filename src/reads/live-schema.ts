import type { Engine } from '../engines/engine.js';
import type { Catalog } from '../sql/catalog.js';

const RECENT_MS = 1000;

type Build<Built> = (catalog: Catalog, before: Built | null) => Built;

/** Something built from a database's catalog, and built again when the schema changes. */
export class LiveSchema<Built> {
  #checkedAt = performance.now();
  #running: Promise<Built> | null = null;
  #queued: Promise<Built> | null = null;

  private constructor(
    private readonly engine: Engine,
    private readonly build: Build<Built>,
    private version: string,
    private built: Built,
  ) {}

  static async open<Built>(engine: Engine, build: Build<Built>): Promise<LiveSchema<Built>> {
    // The version is read first, so that a change between the two is noticed by the next check.
    const version = await engine.schemaVersion();
    return new LiveSchema(engine, build, version, build(await engine.catalog(), null));
  }

  /** As of the last check, however long ago. */
  get cached(): Built {
    return this.built;
  }

  /** Whether `built` is what the schema of this version gives. */
  matches(built: Built, version: string | undefined): boolean {
    return built === this.built && version === this.version;
  }

  /** As of a second ago at most, or as long ago as the engine keeps its schema. */
  recent(): Built | Promise<Built> {
    const age = performance.now() - this.#checkedAt;
    return age < (this.engine.schemaKeptMs ?? RECENT_MS) ? this.built : this.current();
  }

  /** Current, unless it is costly to find out. */
  affordable(): Built | Promise<Built> {
    return this.engine.schemaKeptMs ? this.recent() : this.current();
  }

  /** Reflects every change committed before this call. Concurrent callers share one check. */
  current(): Promise<Built> {
    if (this.#running === null) {
      this.#running = this.#check().finally(() => {
        this.#running = null;
      });
      return this.#running;
    }
    // The check under way may have looked just before a change, so a later caller waits for the next.
    const next = (): Promise<Built> => {
      this.#queued = null;
      return this.current();
    };
    this.#queued ??= this.#running.then(next, next);
    return this.#queued;
  }

  async #check(): Promise<Built> {
    const startedAt = performance.now();
    const version = await this.engine.schemaVersion();
    if (version !== this.version) {
      this.built = this.build(await this.engine.catalog(), this.built);
      this.version = version;
    }
    this.#checkedAt = startedAt;
    return this.built;
  }
}
