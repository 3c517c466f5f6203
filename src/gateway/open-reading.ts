import type { Contract } from '../contract/contract.js';
import { loadContract } from '../contract/load.js';
import { loadSemanticModel } from '../contract/semantic-model.js';
import { viewFoldersOf } from '../contract/view-folders.js';
import { contractWarnings } from '../contract/warnings.js';
import type { Database } from '../engines/engine.js';
import { openReader } from '../reads/open-reader.js';
import type { Reader } from '../reads/reader.js';
import { bindingWarnings } from '../semantic/binding/binding-warnings.js';
import type { LoadedModel, SemanticModel } from '../semantic/model.js';
import { dialectOf, openTarget, type TargetOptions } from './open-target.js';

export interface ReadingOptions extends TargetOptions {
  /** The path of a contract file, or a loaded contract. */
  readonly contract: string | Contract;
  /** Restores the three looser readings of agentic-data-contracts. */
  readonly lenient?: boolean | undefined;
  /** The key of the `hash` mask. `COUNTERSIGN_MASK_KEY` by default. */
  readonly maskKey?: string | undefined;
  /** A result is cut at this many rows. 1,000 by default. */
  readonly maxRows?: number | undefined;
  /** A result is cut at this size. 1,000,000 by default. */
  readonly maxBytes?: number | undefined;
  /**
   * Is told of failures that no caller is waiting for, of those kept from the agent, and of tables that a change
   * of the schema closes. A gateway's default is standard error.
   */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** The half of a gateway that reads. It needs no Docket. Close its `database` when done. */
export interface Reading {
  readonly contract: Contract;
  readonly model: SemanticModel;
  readonly database: Database;
  readonly reader: Reader;
  readonly warnings: readonly string[];
}

/** A contract with its semantic model, not yet bound to a database. */
export interface Loaded extends LoadedModel {
  readonly contract: Contract;
}

export async function loadFor(options: Pick<ReadingOptions, 'contract' | 'db' | 'engine'>): Promise<Loaded> {
  const contract =
    typeof options.contract === 'string' ? await loadContract(options.contract) : options.contract;
  return { contract, ...(await loadSemanticModel(contract, dialectOf(options))) };
}

export async function readingOf(
  { contract, model, warnings }: Loaded,
  database: Database,
  options: ReadingOptions,
): Promise<Reading> {
  const { engine } = database;
  const reader = await openReader({ ...options, contract, engine, relationships: model.relationships });
  return {
    contract,
    model,
    database,
    reader,
    warnings: [
      ...warnings,
      ...contractWarnings(contract, model),
      ...reader.warnings,
      ...bindingWarnings(model, await reader.catalog()),
    ],
  };
}

export async function openReading(options: ReadingOptions): Promise<Reading> {
  const loaded = await loadFor(options);
  const database = await openTarget(options, false, viewFoldersOf(loaded.contract));
  try {
    return await readingOf(loaded, database, options);
  } catch (error) {
    await database.close();
    throw error;
  }
}
