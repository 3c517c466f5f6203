import { dirname, resolve } from 'node:path';
import { loadSemanticSource } from '../semantic/load.js';
import { EMPTY_MODEL, type LoadedModel } from '../semantic/model.js';
import type { Dialect } from '../sql/dialect.js';
import type { Contract } from './contract.js';
import { originOf } from './inline-origin.js';

/**
 * Reads the contract's semantic source; with none, the model is empty. `dialect` chooses among an Ossie
 * metric's expressions. Rejects with a `SetupError` if the source cannot be used.
 */
export async function loadSemanticModel(
  contract: Contract,
  dialect: Dialect | null = null,
): Promise<LoadedModel> {
  const { source } = contract.semantic;
  if (!source) return { model: EMPTY_MODEL, warnings: [] };
  return loadSemanticSource({
    ...source,
    path: semanticPathOf(contract),
    inline: source.inline && originOf(source.inline),
    dialect,
  });
}

/** The file or folder that the semantic source is read from. Null if there is none, or it is inline. */
export function semanticPathOf({ file, semantic: { source } }: Contract): string | null {
  return source?.path && !source.inline ? resolve(dirname(file ?? '.'), source.path) : null;
}
