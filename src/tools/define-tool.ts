import { z } from 'zod';
import type { JsonObject } from '../common/json.js';
import type { FindingCode } from '../guard/codes.js';
import type { MetricRefusalCode } from '../metrics/index.js';
import type { WriteRefusalCode } from '../writes/write-refusal.js';
import { portableSchema } from './arguments/portable-schema.js';
import { readArguments } from './arguments/read-arguments.js';
import type { Tool, ToolCode, ToolContext, ToolRefusal, ToolResult } from './tool.js';

interface ToolDefinition<Input extends z.ZodType> extends Pick<Tool, 'name' | 'description' | 'readOnly'> {
  readonly input: Input;
  /** Shown to clients in place of `input`, where `run` checks more. */
  readonly shown?: JsonObject;
  run(input: z.output<Input>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

// Tools are defined anew for each session, and converting a schema costs more than a read.
const jsonSchemas = new WeakMap<z.ZodType, JsonObject>();

export function jsonSchemaOf(input: z.ZodType): JsonObject {
  let known = jsonSchemas.get(input);
  if (!known) {
    const { $schema: _dialect, ...schema } = z.toJSONSchema(input, { io: 'input' });
    known = schema as JsonObject;
    jsonSchemas.set(input, known);
  }
  return known;
}

/** A tool whose arguments are checked by, and advertised from, one schema. */
export function defineTool<Input extends z.ZodType>(definition: ToolDefinition<Input>): Tool {
  const { name, description, readOnly, input, shown, run } = definition;
  const schema = jsonSchemaOf(input);
  return {
    name,
    description,
    readOnly,
    inputSchema: portableSchema(shown ?? schema),
    async call(given, context = {}) {
      const parsed = input.safeParse(readArguments(given, schema));
      if (parsed.success) return run(parsed.data, context);
      return refuse(
        'error',
        'invalid-arguments',
        `Invalid arguments for ${name}:\n${z.prettifyError(parsed.error)}`,
      );
    },
  };
}

export function answer(data: JsonObject): ToolResult {
  return { text: JSON.stringify(data), data };
}

export function refuse(
  kind: ToolRefusal['kind'],
  code: ToolCode | FindingCode | MetricRefusalCode | WriteRefusalCode,
  text: string,
  detail?: JsonObject,
): ToolResult {
  return { text, refusal: { kind, code }, data: { kind, code, message: text, ...detail } };
}
