import { resolve } from 'node:path';
import {
  isNull,
  parseYaml,
  readShape,
  readYaml,
  type YamlFile,
  yamlFromValue,
} from '../common/yaml/index.js';
import type { Contract } from './contract.js';
import { rememberPlaces } from './places.js';
import { contractShape } from './shapes/contract.js';

export interface ParseOptions {
  /** Names the contract in faults. A relative `semantic.source.path` starts from its folder. */
  readonly file?: string | undefined;
}

/**
 * Reads a contract from a YAML or JSON file, but not yet its semantic source.
 * Rejects with an `InvalidFileError` that holds every fault.
 */
export async function loadContract(path: string): Promise<Contract> {
  return contractIn(await readYaml(path), path);
}

/** Like `loadContract`, from YAML or JSON text, or from an object with the file's keys. */
export function parseContract(source: string | object, { file }: ParseOptions = {}): Contract {
  const label = file ?? 'contract';
  return contractIn(
    typeof source === 'string' ? parseYaml(source, label) : yamlFromValue(source, label),
    file,
  );
}

function contractIn(yaml: YamlFile, file: string | undefined): Contract {
  if (isNull(yaml.root)) yaml.report([], 'The contract is empty.', 'Write one with "countersign init".');
  const { $schema: _forEditors, ...contract } = readShape(yaml, contractShape);
  yaml.throwIfFaulty();
  rememberPlaces(contract, yaml);
  return { file: file === undefined ? null : resolve(file), ...contract };
}
