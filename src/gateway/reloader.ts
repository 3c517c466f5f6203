import { isDeepStrictEqual } from 'node:util';
import { messageOf, SetupError } from '../common/setup-error.js';
import { formatFault, InvalidFileError } from '../common/yaml/fault.js';
import type { Contract } from '../contract/contract.js';
import { ContractFiles, hasShrunk, type Stamps } from './contract-files.js';
import type { LiveGateway } from './live-gateway.js';
import { loadFor } from './open-reading.js';

const LOOK_MS = 250;
const SHRUNK_QUIET_MS = 1500;
/** A large folder is looked at less often, so that looking takes a small share of the time. */
const PAUSE_PER_LOOK = 10;
const LONGEST_PAUSE_MS = 2000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;

export interface Reloading {
  readonly gateway: LiveGateway;
  /** It throws to turn a contract away. */
  check?(contract: Contract): void;
  /** Each is given one line, for the operator. */
  onLoaded(line: string): void;
  onWarning(line: string): void;
  onRefused(line: string): void;
}

/** Puts a contract in force when its files have changed and then held still, or when asked. */
export class Reloader {
  #reloading: Reloading | undefined;
  #timer: NodeJS.Timeout | undefined;
  #turn: Promise<void> = Promise.resolve();
  #isAsked = false;
  #seen: Stamps;
  #seenAt = 0;
  #tried: Stamps;
  #inForce: Stamps;
  /** The cause may pass with no edit: a database that is down, a column that is yet to be added. */
  #failure: { readonly line: string; readonly at: number; readonly retryMs: number } | null = null;

  private constructor(
    private readonly files: ContractFiles,
    stamps: Stamps,
  ) {
    this.#seen = this.#tried = this.#inForce = stamps;
  }

  /** Call it before the contract is first loaded, so that no edit falls between the two. */
  static async of(path: string): Promise<Reloader> {
    const files = new ContractFiles(path);
    return new Reloader(files, await files.stamps());
  }

  start(reloading: Reloading): void {
    this.#reloading = reloading;
    this.#lookIn(LOOK_MS);
  }

  /** Loads the files now, and binds them to the database afresh even if they have not changed. */
  ask(): void {
    this.#isAsked = true;
    this.#lookIn(0);
  }

  async stop(): Promise<void> {
    this.#reloading = undefined;
    clearTimeout(this.#timer);
    await this.#turn;
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    const look = (): void => {
      this.#turn = this.#turn.then(() => this.#reloading && this.#look(this.#reloading));
    };
    if (this.#reloading) this.#timer = setTimeout(look, ms).unref();
  }

  async #look(reloading: Reloading): Promise<void> {
    const isAsked = this.#isAsked;
    this.#isAsked = false;
    const startedAt = performance.now();
    const stamps = await this.files.stamps();
    const now = performance.now();
    if (!isDeepStrictEqual(stamps, this.#seen)) [this.#seen, this.#seenAt] = [stamps, now];
    const isQuiet = now - this.#seenAt > (hasShrunk(this.#inForce, stamps) ? SHRUNK_QUIET_MS : LOOK_MS / 2);
    const isNew = !isDeepStrictEqual(stamps, this.#tried);
    const isRetry = this.#failure !== null && now - this.#failure.at > this.#failure.retryMs;
    if (isAsked || (isQuiet && (isNew || isRetry))) await this.#reload(reloading, stamps, isAsked, isNew);
    const pause = Math.min(Math.max(LOOK_MS, (now - startedAt) * PAUSE_PER_LOOK), LONGEST_PAUSE_MS);
    this.#lookIn(this.#isAsked ? 0 : pause);
  }

  async #reload(reloading: Reloading, stamps: Stamps, isAsked: boolean, isNew: boolean): Promise<void> {
    const { gateway } = reloading;
    const { settings, digest: former, warnings: known } = gateway.current;
    const failure = this.#failure;
    this.#tried = stamps;
    try {
      if (this.files.isPipe) throw new SetupError('It came from a pipe. Give --contract a file.');
      const loaded = await loadFor({ ...settings, contract: this.files.path });
      // What was read may be part of one version and part of the next. A later look loads that.
      if (!isDeepStrictEqual(await this.files.stamps(), stamps)) return;
      const isChange = isAsked || !gateway.isInForce(loaded);
      reloading.check?.(loaded.contract);
      if (isChange) await gateway.replace(loaded);
      [this.#inForce, this.#failure] = [stamps, null];
      const { digest, warnings } = gateway.current;
      for (const warning of warnings) if (!known.includes(warning)) reloading.onWarning(warning);
      if (isChange || failure)
        reloading.onLoaded(`Reloaded the contract: ${digest}${digest === former ? ', unchanged' : ''}.`);
    } catch (error) {
      const line = `The contract was not reloaded, and ${former} stays in force. ${causeOf(error)}`;
      const isRepeat = failure?.line === line && !isAsked && !isNew;
      const retryMs = isRepeat ? Math.min(failure.retryMs * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      this.#failure = { line, at: performance.now(), retryMs };
      if (!isRepeat) reloading.onRefused(line);
    }
  }
}

function causeOf(error: unknown): string {
  const [first, ...others] = error instanceof InvalidFileError ? error.faults : [];
  const more = others.length > 0 ? ` "countersign check" lists ${others.length} more.` : '';
  return (first ? formatFault(first) + more : messageOf(error)).replace(/\s*\n\s*/g, ' ');
}
