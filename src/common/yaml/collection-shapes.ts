import { nearest, suggest } from '../fuzzy/nearest.js';
import type { Json, JsonObject } from '../json.js';
import type { ExactJson } from './exact-number.js';
import { isNull, NOTHING, quoted, type YamlNode } from './node.js';
import type { Cursor, Shape, ValueOf } from './shape.js';
import { toExactJson } from './values.js';

/** Any value, uninterpreted. */
export const anything: Shape<ExactJson> = { read: toExactJson, schema: {} };

/** A single scalar passes as a list of one. */
export function list<T>(item: Shape<T>): Shape<readonly T[]> {
  return {
    schema: { type: 'array', items: item.schema },
    read(node, at) {
      if (node.kind === 'list') return node.items.map((each, index) => at.read(index, item, each));
      // `a, b` and `a b` are more likely lists without their brackets than names.
      if (node.kind === 'scalar' && node.type !== 'null' && /^[^\s,;]+$/.test(node.text))
        return [item.read(node, at)];
      at.expected('a list', node, 'Write [a, b], or start each item with "- " on a line of its own.');
      return [];
    },
  };
}

/** A map whose keys the user chooses. It has no prototype, so any key is safe. */
export function record<T>(value: Shape<T>): Shape<Readonly<Record<string, T>>> {
  return {
    schema: { type: 'object', additionalProperties: value.schema },
    read(node, at) {
      const result: Record<string, T> = Object.create(null);
      if (node.kind !== 'map') at.expected('a map', node, MAP_REMEDY);
      else for (const [key, entry] of node.entries) result[key] = at.read(key, value, entry.value);
      return result;
    },
  };
}

const MAP_REMEDY = 'Write "key: value" lines, with a space after each colon.';

/** One key of an `object`. */
export interface Key<T> extends Shape<T> {
  readonly required: boolean;
}

export function required<T>(shape: Shape<T>, description?: string): Key<T> {
  return {
    read: shape.read,
    required: true,
    schema: { ...(description && { description }), ...shape.schema },
  };
}

/** Left out or left empty, it is `fallback`. */
export function withDefault<T, const D extends T | null>(
  shape: Shape<T>,
  fallback: D,
  description?: string,
): Key<T | D> {
  return {
    required: false,
    read: (node, at) => (isNull(node) ? fallback : shape.read(node, at)),
    schema: {
      ...(description && { description }),
      default: fallback as Json,
      anyOf: [shape.schema, { type: 'null' }],
    },
  };
}

export const optional = <T>(shape: Shape<T>, description?: string): Key<T | null> =>
  withDefault(shape, null, description);

type Keys = Readonly<Record<string, Key<unknown>>>;
type ObjectOf<K extends Keys> = { readonly [Name in keyof K]: ValueOf<K[Name]> };

/** Deals with a key that the object does not have. `at` is the object. */
export type OnUnknownKey = (key: string, value: YamlNode, at: Cursor, known: readonly string[]) => void;

/**
 * A map with the given lower-case keys, which may be written in any case. Keys that start with `x-` are
 * the user's own. Any other is a fault, unless `onUnknown` is given, which then gets `x-` keys too.
 */
export function object<K extends Keys>(keys: K, onUnknown?: OnUnknownKey): Shape<ObjectOf<K>> {
  const known = Object.keys(keys);
  const shapes = Object.entries(keys);
  return {
    schema: objectSchema(keys),
    read(node, at) {
      const given = new Map<string, YamlNode>();
      const unknown: [string, YamlNode][] = [];
      if (node.kind !== 'map') at.expected(`a map with the keys ${known.join(', ')}`, node, MAP_REMEDY);
      else
        for (const [written, { value }] of node.entries) {
          const key = written.toLowerCase();
          if (!Object.hasOwn(keys, key)) unknown.push([written, value]);
          else if (given.has(key)) at.fault(`The key "${key}" is given twice.`, 'Remove one.', written);
          else given.set(key, value);
        }

      for (const [written, value] of unknown) {
        if (onUnknown) onUnknown(written, value, at, known);
        if (onUnknown || /^x-/i.test(written)) continue;
        const meant = nearest(written, known);
        const ownKeys = meant ? '' : ' Keys of your own start with "x-".';
        at.fault(`Unknown key ${quoted(written)}.`, suggest(written, known) + ownKeys, written);
        // Reading it as the key that was meant finds the faults inside it, and spares a "missing" one.
        if (meant && !given.has(meant)) given.set(meant, value);
      }

      const result: Record<string, unknown> = {};
      for (const [key, shape] of shapes) {
        if (shape.required && !given.has(key))
          at.fault(`The key "${key}" is missing.`, `Add "${key}:".`, key);
        result[key] = at.read(key, shape, given.get(key) ?? NOTHING);
      }
      return result as ObjectOf<K>;
    },
  };
}

function objectSchema(keys: Keys): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(Object.entries(keys).map(([key, { schema }]) => [key, schema])),
    required: Object.keys(keys).filter((key) => keys[key]?.required),
    patternProperties: { '^x-': {} },
    additionalProperties: false,
  };
}
