// Where in its file each part of a contract stands, for faults that show only when it meets a database.
import type { Fault, Path, YamlFile } from '../common/yaml/index.js';
import type { Contract } from './contract.js';

export type Place = Pick<Fault, 'file' | 'line' | 'path'>;

// Keyed by a part that a copy of the contract still shares.
const files = new WeakMap<Contract['semantic'], YamlFile>();

export function rememberPlaces({ semantic }: Pick<Contract, 'semantic'>, yaml: YamlFile): void {
  files.set(semantic, yaml);
}

/** `path` is as in the file, such as `['access', 'rows', 2, 'where']`. */
export function placeOf(contract: Contract, path: Path): Place {
  const yaml = files.get(contract.semantic);
  return { file: yaml?.file ?? contract.file ?? 'contract', line: yaml?.lineOf(path) ?? null, path };
}
