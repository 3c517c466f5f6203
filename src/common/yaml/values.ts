// Between the tree and plain values.
import type { Json } from '../json.js';
import { type ExactJson, ExactNumber } from './exact-number.js';
import { InvalidFileError } from './fault.js';
import { MAX_DEPTH } from './limits.js';
import { NOTHING, type Path, type YamlNode, type YamlScalar } from './node.js';
import { booleanOf, numberOf } from './scalars.js';
import { YamlFile } from './yaml-file.js';

type Tree<Leaf> = Leaf | readonly Tree<Leaf>[] | { readonly [key: string]: Tree<Leaf> };
type Leaf = null | boolean | number | string;

/** The node as YAML 1.1 reads it, but for dates and numbers that a float would round, which are text. */
export function toJson(node: YamlNode): Json {
  return convert(
    node,
    (number) => number.toJSON(),
    (timestamp) => timestamp,
  );
}

/** Like `toJson`, but no number changes, and a bare timestamp is cut to its date. */
export function toExactJson(node: YamlNode): ExactJson {
  return convert(
    node,
    (number) =>
      number.fitsNumber && number.float !== Number.isSafeInteger(Number(number.text))
        ? Number(number.text)
        : number,
    (timestamp) => timestamp.slice(0, 10),
  );
}

function convert<Numeric>(
  root: YamlNode,
  number: (value: ExactNumber) => Numeric,
  timestamp: (text: string) => string,
): Tree<Leaf | Numeric> {
  const visit = (node: YamlNode): Tree<Leaf | Numeric> => {
    if (node.kind === 'list') return node.items.map(visit);
    if (node.kind === 'map')
      return Object.fromEntries(Array.from(node.entries, ([key, { value }]) => [key, visit(value)]));
    if (node.type === 'null') return null;
    if (node.type === 'boolean') return booleanOf(node.text);
    if (node.type === 'timestamp') return timestamp(node.text);
    const exact = node.type === 'number' ? numberOf(node.text) : null;
    return exact ? number(exact) : node.text;
  };
  return visit(root);
}

/** A value built in code, as if a file had held it. Its faults have a path and no line. */
export function yamlFromValue(root: unknown, file: string): YamlFile {
  const refusal = (path: Path, message: string): Error =>
    new InvalidFileError([{ file, line: null, path, message, remedy: 'Use only what JSON can hold.' }]);
  const path: (string | number)[] = [];
  const child = (step: string | number, value: unknown): YamlNode => {
    if (path.push(step) > MAX_DEPTH)
      throw refusal([], `The value is circular, or over ${MAX_DEPTH} levels deep.`);
    const node = visit(value);
    path.pop();
    return node;
  };
  const visit = (value: unknown): YamlNode => {
    const scalar = (text: string, type: YamlScalar['type']): YamlNode => ({
      kind: 'scalar',
      text,
      type,
      offset: -1,
    });
    if (value === null || value === undefined) return NOTHING;
    if (typeof value === 'string') return scalar(value, 'text');
    if (typeof value === 'boolean') return scalar(String(value), 'boolean');
    if (typeof value === 'number' || typeof value === 'bigint') return scalar(String(value), 'number');
    if (value instanceof ExactNumber)
      return scalar(value.float && !value.text.includes('.') ? `${value.text}.0` : value.text, 'number');
    if (value instanceof Date) return scalar(String(value.toJSON()), 'timestamp');
    if (Array.isArray(value))
      return { kind: 'list', items: Array.from(value, (item, index) => child(index, item)), offset: -1 };
    if (Object.prototype.toString.call(value) !== '[object Object]')
      throw refusal(path, `${Object.prototype.toString.call(value)} is not data.`);
    const given = Object.entries(value).filter(([, item]) => item !== undefined);
    const entries = new Map(given.map(([key, item]) => [key, { value: child(key, item), offset: -1 }]));
    return { kind: 'map', entries, offset: -1 };
  };
  return new YamlFile(file, visit(root));
}
