import { messageOf, SetupError } from '../common/setup-error.js';
import { parseDatabaseUrl } from '../engines/database-url.js';
import type { Database, Engine, WriteEngine } from '../engines/engine.js';
import { EngineError } from '../engines/engine-error.js';
import { openTarget, type TargetOptions } from './open-target.js';

/** A gateway's database. Its writing side can be opened later, and `engine` goes on answering meanwhile. */
export class Target implements Database {
  readonly engine: Engine;
  #writer: WriteEngine | null;
  /** Null after a failure to open it again, which the next call repeats. */
  #database: Promise<Database> | null;
  #calls = new Set<Promise<unknown>>();
  #retired: Promise<void> = Promise.resolve();
  #isClosed = false;

  private constructor(
    first: Database,
    private readonly options: TargetOptions,
    readonly viewFolders: readonly string[],
  ) {
    this.#database = Promise.resolve(first);
    this.#writer = first.writer;
    this.engine = first.writer
      ? first.engine
      : {
          ...first.engine,
          catalog: (...given) => this.#use((engine) => engine.catalog(...given)),
          schemaVersion: (...given) => this.#use((engine) => engine.schemaVersion(...given)),
          plan: (...given) => this.#use((engine) => engine.plan(...given)),
          read: (...given) => this.#use((engine) => engine.read(...given)),
          close: () => this.close(),
        };
  }

  static async open(
    options: TargetOptions,
    writable: boolean,
    viewFolders: readonly string[],
  ): Promise<Target> {
    return new Target(await openTarget(options, writable, viewFolders), options, viewFolders);
  }

  get writer(): WriteEngine | null {
    return this.#writer;
  }

  /** If it rejects, reads go on as before. */
  async openWriter(): Promise<WriteEngine> {
    this.#writer ??= (await this.#openWritable()).writer;
    if (!this.#writer) throw new SetupError('This database takes no writes.');
    return this.#writer;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#retired, (await this.#database?.catch(() => null))?.close()]);
  }

  async #openWritable(): Promise<Database> {
    const open = (): Promise<Database> => openTarget(this.options, true, this.viewFolders);
    try {
      const writable = await open();
      this.#retired = this.#retire().catch(() => {});
      this.#database = Promise.resolve(writable);
      return writable;
    } catch (error) {
      const { db } = this.options;
      if (db === undefined || !('path' in parseDatabaseUrl(db))) throw error;
    }
    // Our own reading may be what locks the file. New calls wait while those under way finish.
    const opening = this.#retire().then(open);
    this.#database = opening.catch(() => this.#reopen());
    this.#database.catch(() => {});
    return opening;
  }

  /** Closes the present connections once their calls have ended. */
  async #retire(): Promise<void> {
    const [database, calls] = [this.#database, this.#calls];
    this.#calls = new Set();
    await Promise.allSettled(calls);
    await (await database?.catch(() => null))?.close();
  }

  async #reopen(): Promise<Database> {
    if (this.#isClosed) throw new EngineError('connection', 'The database has been closed.');
    return openTarget(this.options, false, this.viewFolders).catch((error: unknown) => {
      this.#database = null;
      throw new EngineError('connection', messageOf(error));
    });
  }

  #use<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
    this.#database ??= this.#reopen();
    const calls = this.#calls;
    const call = this.#database.then(({ engine }) => work(engine));
    const forget = (): boolean => calls.delete(call);
    calls.add(call);
    call.then(forget, forget);
    return call;
  }
}
