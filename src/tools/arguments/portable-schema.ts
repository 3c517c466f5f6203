// The JSON Schema that OpenAI, Anthropic and Gemini all take: one type for each value, and few keywords.
import type { JsonObject } from '../../common/json.js';
import { asNode, branchesOf, type SchemaNode } from './schema-node.js';

/** Of a union, the member that can say the most is shown. Text keeps every digit of a number. */
const WIDEST_FIRST = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
const KEPT = ['required', 'minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

// Tools are defined anew for each session.
const known = new WeakMap<JsonObject, JsonObject>();

/** What a client is shown. The tool still takes all that `schema` does. */
export function portableSchema(schema: JsonObject): JsonObject {
  const shown = known.get(schema) ?? portable(asNode(schema));
  known.set(schema, shown);
  return shown;
}

function portable(union: SchemaNode): JsonObject {
  const branches = branchesOf(union);
  const [node = union] = WIDEST_FIRST.flatMap((type) => branches.filter((each) => each.type === type));
  const { properties, items } = node;
  const type = typeof node.type === 'string' ? node.type : 'string';
  const members = node.enum?.filter((member) => member !== null);
  // Gemini takes only members that are text, and not empty.
  const isListed = members?.every((member) => typeof member === 'string' && member !== '');
  const description = [
    node.description,
    members && !isListed && `One of ${JSON.stringify(members)}.`,
    node.default !== undefined && `${JSON.stringify(node.default)} by default.`,
  ]
    .filter(Boolean)
    .join(' ');
  return {
    type,
    ...(description !== '' && { description }),
    ...(members && isListed && { enum: members }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, each]) => [name, portable(each)]),
      ),
    }),
    ...(type === 'array' && { items: portable(items ?? {}) }),
    ...Object.fromEntries(Object.entries(node).filter(([keyword]) => KEPT.includes(keyword))),
    ...(node.additionalProperties === false && { additionalProperties: false }),
  };
}
