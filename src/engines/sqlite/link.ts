import { EngineProcess } from '../embedded/engine-process.js';
import type { MemoryCap } from '../embedded/memory-cap.js';
import { StaleConnectionError } from '../engine-error.js';
import type { Link } from '../pool.js';
import type { Calls, Opening } from './messages.js';

/** A child process with one SQLite connection. */
export class SqliteLink extends EngineProcess<Calls> implements Link {
  private isClosing = false;

  constructor(opening: Opening, cap: MemoryCap | null) {
    const { scratch, writable } = opening;
    super({ name: 'SQLite', argument: opening, scratch, cap, serialization: 'json', holdsHost: writable });
  }

  get usable(): boolean {
    return this.isAlive && !this.isClosing;
  }

  /** Lets go of the file at once. What it was running starts again on another connection. */
  async giveWay(): Promise<void> {
    if (!this.isBusy) return;
    const message = 'The query gave way to writes too often. With PRAGMA journal_mode = WAL, it need not.';
    await this.kill(new StaleConnectionError(message, { isOurDoing: true }));
  }

  async close(): Promise<void> {
    // An idle connection closes in order, so that SQLite tidies its journal.
    const closing = this.usable && !this.isBusy ? this.call('close', null) : undefined;
    this.isClosing = true;
    await closing?.catch(() => {});
    await this.kill();
  }
}
