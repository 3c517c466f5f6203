import type { SemanticModel } from '../semantic/model.js';
import { snapshotOf } from '../semantic/snapshot.js';
import type { Contract } from './contract.js';
import { loadSemanticModel } from './semantic-model.js';

/**
 * The contract with its semantic source written inline, so that it needs no other file. One that is
 * already inline is left as it is. Pass `model` if the source is already loaded.
 */
export async function freezeContract(contract: Contract, model?: SemanticModel | null): Promise<Contract> {
  const { source } = contract.semantic;
  if (!source || source.inline) return contract;
  // A loaded Ossie model depends on the database's dialect, and a digest must not.
  const frozen = model && source.type !== 'ossie' ? model : (await loadSemanticModel(contract)).model;
  // What a converted source keeps as extras was never listed by the user.
  const expected_extras = source.type === 'yaml' ? source.expected_extras : null;
  return {
    ...contract,
    semantic: {
      ...contract.semantic,
      source: { type: 'yaml', path: null, inline: snapshotOf(frozen), expected_extras },
    },
  };
}
