import type { Json } from '../../common/json.js';
import { isPlainObject } from '../../common/json.js';
import type { Field } from '../../protocol/affidavit.js';
import type { StepResult } from './step-result.js';

/** Lays a call through an adapter out under the keys that a fixture may state. */
export function observedCall(result: StepResult): object {
  const output = result.modelText === undefined ? undefined : parsed(result.modelText);
  const nodes = output === undefined ? [] : [...nodesOf(output, '', null)];
  const stated = isPlainObject(output) ? output : {};
  return {
    outcome: outcomeOf(result),
    modelOutput:
      output === undefined
        ? null
        : {
            keys: Object.keys(stated).sort(),
            fields: stated.fields,
            status: stated.status,
            carriesNoFieldValues: !result.card?.affidavit.fields.some((field) =>
              carries(output, nodes, field),
            ),
          },
    frameworkCarries: nodes
      .filter(({ value }) => value === result.entryId)
      .map(({ path }) => path)
      .sort(),
  };
}

function outcomeOf({ refusal, thrown, read, card }: StepResult): object | null {
  if (refusal) return { kind: 'refused', code: refusal.code, messageContains: refusal.message };
  if (thrown !== undefined) return { kind: 'thrown', messageContains: thrown };
  if (read) return { kind: 'read', result: read.result };
  return card ? { kind: 'filed' } : null;
}

function parsed(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

interface JsonNode {
  readonly path: string;
  readonly key: string | null;
  readonly value: Json;
}

function* nodesOf(value: Json, path: string, key: string | null): Generator<JsonNode> {
  yield { path, key, value };
  if (typeof value !== 'object' || value === null) return;
  for (const [name, item] of Object.entries(value))
    yield* Array.isArray(value)
      ? nodesOf(item, `${path}[${name}]`, null)
      : nodesOf(item, path === '' ? name : `${path}.${name}`, name);
}

function carries(output: Json, nodes: readonly JsonNode[], { name, value }: Field): boolean {
  if (nodes.some(({ key }) => key === name)) return true;
  // A field with no value swears to nothing, and `"blocked":null` is no leak of it.
  if (value === null) return false;
  const json = JSON.stringify(value);
  const text = typeof value === 'string' ? json.slice(1, -1) : json;
  return text.length < 3
    ? nodes.some((node) => JSON.stringify(node.value) === json)
    : JSON.stringify(output).includes(text);
}
