// Undoes what clients are known to do to arguments. A value that its schema takes is never changed.
import { keepDigits } from '../../common/exact-json.js';
import { isPlainObject, type JsonObject } from '../../common/json.js';
import { asNode, branchesOf, type SchemaNode } from './schema-node.js';

const NOTHING = /^\s*(?:null)?\s*$/;

/** What cannot be mended is left as it is, for the tool's own check to refuse. */
export function readArguments(given: unknown, schema: JsonObject): unknown {
  return isLeftOut(given ?? null, asNode(schema)) ? {} : read(given, asNode(schema));
}

function read(given: unknown, node: SchemaNode): unknown {
  const branches = branchesOf(node);
  if (given === null || given === undefined) return given;
  const value = branches.some((branch) => takes(branch, given)) ? given : converted(given, branches);
  const [branch, rival] = branches.filter((each) => takes(each, value));
  if (!branch || rival) return value;
  if (Array.isArray(value)) return value.map((item) => read(item, branch.items ?? {}));
  return isPlainObject(value) ? readObject(value, branch) : value;
}

function readObject(value: object, { properties, required, additionalProperties }: SchemaNode): object {
  if (!properties) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, given]) => {
      const node = Object.hasOwn(properties, name) ? properties[name] : undefined;
      if (!node) return given === null && !additionalProperties ? [] : [[name, given]];
      if (required?.includes(name) || !isLeftOut(given, node)) return [[name, read(given, node)]];
      return branchesOf(node).some((branch) => takes(branch, null)) ? [[name, null]] : [];
    }),
  );
}

function isLeftOut(given: unknown, node: SchemaNode): boolean {
  if (branchesOf(node).some((branch) => takes(branch, given))) return false;
  return given === null || (typeof given === 'string' && NOTHING.test(given));
}

function takes({ type }: SchemaNode, value: unknown): boolean {
  if (type === undefined) return true;
  if (value === null) return type === 'null';
  if (Array.isArray(value)) return type === 'array';
  return type === typeof value || (type === 'integer' && typeof value === 'number');
}

function converted(given: unknown, branches: readonly SchemaNode[]): unknown {
  const list = branches.find(({ type }) => type === 'array');
  const parsed = typeof given === 'string' ? fromText(given, branches) : undefined;
  if (parsed !== undefined) return parsed;
  return list ? [given] : given;
}

/** The value that `text` spells in JSON, if one of the branches takes it. No number is rounded. */
function fromText(text: string, branches: readonly SchemaNode[]): unknown {
  let parsed: unknown;
  try {
    parsed = JSON.parse(/^\s*(?:true|false)\s*$/i.test(text) ? text.toLowerCase() : keepDigits(text));
  } catch {
    return undefined;
  }
  if (typeof parsed === 'string') return fromText(parsed, branches);
  return branches.some((branch) => takes(branch, parsed)) ? parsed : undefined;
}
