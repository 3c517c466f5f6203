import { type ExactObject, type YamlFile, yamlFromValue } from '../common/yaml/index.js';

// An inline model is read later than its contract, and its faults should still have their lines.
const origins = new WeakMap<ExactObject, YamlFile>();

export function rememberOrigin(inline: ExactObject, origin: YamlFile): ExactObject {
  origins.set(inline, origin);
  return inline;
}

export function originOf(inline: ExactObject): YamlFile {
  const origin = origins.get(inline);
  return origin ? origin.rootedAt(origin.root) : yamlFromValue(inline, 'semantic.source.inline');
}
