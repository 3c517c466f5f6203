import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import type { JsonObject } from '../../common/json.js';
import type { Gate } from '../../gate/gate.js';
import { callGated, modelOutputOf } from '../../gate/host-tools/adapter.js';
import type { ToolResult as GateResult, HostTool } from '../../gate/host-tools/host-tool.js';
import { checkTurnContext } from '../../gate/input/context.js';
import { Refusal } from '../../protocol/refusal.js';
import { readArguments } from '../../tools/arguments/read-arguments.js';
import type { ToolResult } from '../../tools/tool.js';
import { type AdaptedTool, repeatedName } from './adapted-tool.js';

/** One of your own tools, described for the gate and for the model. */
export interface ToolDefinition<Args = unknown> extends HostTool<Args> {
  readonly description: string;
  /** A Standard Schema that can give its JSON Schema, such as a Zod 4 object. */
  readonly inputSchema: StandardSchemaWithJSON<unknown, Args>;
}

export interface GatedToolsOptions {
  /** Is given the gate's whole result, card included. The framework gets only what the model may see. */
  onResult?(result: GateResult, toolName: string): unknown;
}

export function adaptGated(
  gate: Gate,
  definitions: readonly ToolDefinition[],
  { onResult }: GatedToolsOptions = {},
): AdaptedTool[] {
  const repeated = repeatedName(definitions);
  if (repeated !== undefined) throw new Refusal('wireup-invalid', `Two tools are named "${repeated}".`);
  return definitions.map((definition) => {
    gate.checkTool(definition);
    const { name, description, inputSchema, writeCapable } = definition;
    const jsonSchema = jsonSchemaOf(definition);
    return {
      name,
      description,
      inputSchema: jsonSchema,
      readOnly: writeCapable === false,
      async call(input, { context }) {
        // A schema's refinements are the host's code too, so the context is checked before them.
        checkTurnContext(Object(context).turn);
        const parsed = await inputSchema['~standard'].validate(readArguments(input, jsonSchema));
        if (parsed.issues) return failure('invalid-arguments', parsed.issues.map(issueText).join('\n'));
        const result = await callGated(gate, definition, parsed.value, context);
        await onResult?.(result, name);
        if (result.kind === 'error') return failure(result.code, result.message);
        const output = modelOutputOf(result);
        return { text: typeof output === 'string' ? output : JSON.stringify(output) };
      },
    };
  });
}

function jsonSchemaOf({ name, inputSchema }: ToolDefinition): JsonObject {
  const { $schema: _dialect, ...schema } =
    inputSchema?.['~standard']?.jsonSchema?.input({ target: 'draft-07' }) ?? {};
  if (schema.type === 'object') return schema as JsonObject;
  throw new Refusal(
    'wireup-invalid',
    `The tool "${name}" needs an inputSchema that describes an object, such as Zod 4's z.object({ … }).`,
  );
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

function issueText({ message, path = [] }: Issue): string {
  const at = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
  return at === '' ? message : `${at}: ${message}`;
}

function failure(code: string, message: string): ToolResult {
  return { text: JSON.stringify({ outcome: 'error', code, message }), refusal: { kind: 'error', code } };
}
