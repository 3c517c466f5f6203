import { createHash } from 'node:crypto';
import { type ExactJson, ExactNumber } from '../common/yaml/exact-number.js';
import type { SemanticModel } from '../semantic/model.js';
import { canonicalJson } from './canonical-json.js';
import type { Contract, Rule } from './contract.js';
import { freezeContract } from './freeze.js';

/**
 * `sha256:` and the hash of the contract's canonical bytes. It covers the semantic source too;
 * pass `model` if that is already loaded.
 */
export async function digestContract(contract: Contract, model?: SemanticModel | null): Promise<string> {
  return digestOfCanonical(await canonicalContract(contract, model));
}

export const digestOfCanonical = (bytes: string): string =>
  `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** The frozen contract as canonical JSON, all in ASCII. It loads as a contract, with no other file. */
export async function canonicalContract(contract: Contract, model?: SemanticModel | null): Promise<string> {
  const { name, version, semantic, callers, access, resources, temporal, success_criteria, writes, labels } =
    await freezeContract(contract, model);
  const { source, allowed_functions } = semantic;
  const canonical = {
    name,
    version,
    semantic: {
      ...semantic,
      source: source && { type: source.type, path: source.path, inline: source.inline },
      rules: semantic.rules.map(withFloatBounds),
      // Our own keys appear only when used, so that any other contract has the digest that ADC gives it.
      allowed_functions: allowed_functions.length > 0 ? allowed_functions : undefined,
    },
    callers,
    access,
    writes: writes.length > 0 ? writes : undefined,
    labels,
    resources: resources && {
      ...resources,
      cost_limit_usd: float(resources.cost_limit_usd),
      max_query_time_seconds: float(resources.max_query_time_seconds),
    },
    temporal: temporal && { max_duration_seconds: float(temporal.max_duration_seconds) },
    success_criteria: success_criteria.map((criterion) => ({
      ...criterion,
      weight: float(criterion.weight),
    })),
  };
  // TypeScript never takes an interface for a map of JSON values.
  return canonicalJson(canonical as unknown as ExactJson);
}

function withFloatBounds(rule: Rule): Rule {
  const check = rule.result_check;
  return {
    ...rule,
    result_check: check && { ...check, min_value: float(check.min_value), max_value: float(check.max_value) },
  };
}

function float(value: number | ExactNumber | null): ExactNumber | null {
  return (typeof value === 'number' ? ExactNumber.parse(String(value)) : value)?.asFloat() ?? null;
}
