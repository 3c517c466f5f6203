// PostgreSQL's arrays and DuckDB's lists: a JSON array of its items' normal forms, sent as one literal.
import { keepDigits } from '../common/exact-json.js';
import type { Json } from '../common/json.js';
import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { wrappedText } from './json.js';

const NOT_A_LIST = 'must be a list, such as ["a", "b"]';
const MOST_DIMENSIONS = 6;

/** No list can stand for an array that is not counted from 1. Only an undo writes one, as it was printed. */
const hasOwnBounds = (value: unknown): value is string =>
  typeof value === 'string' && /^(?:\[-?\d+:-?\d+\])+=\{/.test(value);

/** The lengths along each dimension. */
function dimensionsOf(value: unknown, depth = 0): number[] {
  if (!Array.isArray(value)) return [];
  if (depth >= MOST_DIMENSIONS) throw new UnfitValue(`has more than ${MOST_DIMENSIONS} dimensions`);
  const [first = [], ...others] = value.map((item) => dimensionsOf(item, depth + 1));
  if (first.includes(0) || others.some((each) => String(each) !== String(first)))
    throw new UnfitValue('must have inner lists of one length, none of them empty');
  return [value.length, ...first];
}

function parsedList(value: unknown): unknown {
  const text = wrappedText(value) ?? value;
  if (typeof text !== 'string') return value;
  try {
    const list: unknown = JSON.parse(keepDigits(text));
    if (Array.isArray(list)) return list;
  } catch {
    // Refused below, in the same words as any other text.
  }
  throw new UnfitValue(NOT_A_LIST);
}

export function arrayOf(items: Codec, item: TypedColumn): Codec {
  const { arrays } = writesSpec(item.dialect);
  // A list among documents is a document.
  const hasDimensions = arrays?.hasDimensions === true && item.type.family !== 'json';

  function mapItems<Item>(list: readonly Item[], convert: (value: Item) => unknown): unknown[] {
    return list.map((value, index) => {
      if (value === null) return null;
      if (hasDimensions && Array.isArray(value)) return mapItems(value, convert);
      try {
        return convert(value);
      } catch (error) {
        throw error instanceof UnfitValue
          ? new UnfitValue(`has an item (number ${index + 1}) that ${error.message}`)
          : error;
      }
    });
  }

  function literal(list: readonly Json[]): string {
    const texts = list.map((value) => {
      if (value === null) return 'NULL';
      if (hasDimensions && Array.isArray(value)) return literal(value);
      const parameter = items.parameter?.(value, item) ?? String(value);
      if (item.type.element) return parameter;
      const text =
        parameter instanceof Uint8Array ? arrays?.bytes(Buffer.from(parameter).toString('hex')) : parameter;
      return `"${String(text).replace(/["\\]/g, '\\$&')}"`;
    });
    return `${arrays?.open}${texts.join(',')}${arrays?.close}`;
  }

  return {
    normal(value, { type }) {
      if (hasOwnBounds(value) && arrays?.hasDimensions) return value;
      if (!Array.isArray(value)) throw new UnfitValue(NOT_A_LIST);
      if (hasDimensions) dimensionsOf(value);
      if (type.length !== undefined && value.length !== type.length)
        throw new UnfitValue(`must have exactly ${type.length} items`);
      return mapItems(value, (each) => items.normal(each, item)) as Json;
    },
    given(value) {
      const list = parsedList(value);
      if (!Array.isArray(list)) return list;
      if (hasDimensions) dimensionsOf(list);
      return mapItems(list, (each) => items.given?.(each, item) ?? each);
    },
    stored: (raw) =>
      Array.isArray(raw)
        ? mapItems<Json>(raw, (each) => {
            const value = items.stored?.(each, item) ?? each;
            return typeof value === 'number' ? String(value) : value;
          })
        : raw,
    parameter: (value) => (Array.isArray(value) ? literal(value) : String(value)),
  };
}
