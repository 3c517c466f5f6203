import { isDeepStrictEqual } from 'node:util';
import { SetupError } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import { viewFoldersOf } from '../contract/view-folders.js';
import { SKIPPED_FILE } from '../semantic/importing/source-files.js';
import { type Loaded, readingOf } from './open-reading.js';
import { putInForce } from './put-in-force.js';
import type { Runtime } from './runtime.js';

/**
 * A gateway whose contract can be replaced. A call takes `current` once and keeps it, which is safe for as long as
 * it likes: the connections, the Docket and the budgets belong to no contract.
 */
export class LiveGateway {
  #current: Runtime;
  readonly #listeners = new Set<(runtime: Runtime) => void>();

  constructor(first: Runtime) {
    this.#current = first;
  }

  get current(): Runtime {
    return this.#current;
  }

  /** Returns what stops it. */
  onChange(listener: (runtime: Runtime) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** What `make` gives for the contract in force, made once for each. */
  derived<Value>(make: (runtime: Runtime) => Value): () => Value {
    let made: { readonly runtime: Runtime; readonly value: Value } | undefined;
    return () => {
      const runtime = this.#current;
      if (made?.runtime !== runtime) made = { runtime, value: make(runtime) };
      return made.value;
    };
  }

  isInForce({ contract, model, warnings }: Loaded): boolean {
    const { layer, warnings: known } = this.#current;
    return (
      isDeepStrictEqual([contract, model], [layer.contract, layer.model]) &&
      warnings.every((warning) => known.includes(warning))
    );
  }

  /** One at a time. If it rejects, the contract in force stays so. */
  async replace(loaded: Loaded): Promise<void> {
    const former = this.#current;
    const { settings, target, onError } = former;
    checkSuccessor(former, loaded.contract);
    // At start-up a broken file in a folder is only a warning, but here it is probably being written.
    const skipped = loaded.warnings.find(
      (warning) => warning.startsWith(SKIPPED_FILE) && !former.warnings.includes(warning),
    );
    if (skipped) throw new SetupError(skipped.slice(SKIPPED_FILE.length));
    const reading = await readingOf(loaded, target, { ...settings, onError });
    this.#current = await putInForce(former, reading);
    for (const listener of this.#listeners) listener(this.#current);
  }
}

function checkSuccessor({ contract, target }: Runtime, next: Contract): void {
  if (next.name !== contract.name)
    throw new SetupError(
      `Its name is now ${JSON.stringify(next.name)}, and tokens, budgets and waiting entries belong to ${JSON.stringify(contract.name)}. Put the name back, or restart.`,
    );
  if (!isDeepStrictEqual(viewFoldersOf(next), target.viewFolders))
    throw new SetupError('view_folders is fixed when the database is opened. Put it back, or restart.');
}
