import type { Json, JsonObject } from '../../common/json.js';

/** The part of JSON Schema that a tool's arguments are read by. */
export interface SchemaNode {
  readonly type?: string | readonly string[];
  readonly anyOf?: readonly SchemaNode[];
  readonly oneOf?: readonly SchemaNode[];
  readonly properties?: Readonly<Record<string, SchemaNode>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: boolean | SchemaNode;
  readonly items?: SchemaNode;
  readonly description?: string;
  readonly enum?: readonly Json[];
  readonly default?: unknown;
}

export const asNode = (schema: JsonObject): SchemaNode => schema as SchemaNode;

/** A union's members, each with one type, or with none where it takes any value. */
export function branchesOf(node: SchemaNode): SchemaNode[] {
  const { anyOf, oneOf, type, ...shared } = node;
  const members = anyOf ?? oneOf;
  if (members)
    return members.flatMap((member) => branchesOf({ ...shared, ...(type && { type }), ...member }));
  return typeof type === 'object' ? type.map((each) => ({ ...shared, type: each })) : [node];
}
