import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';
import type { ToolDefinition } from '../shared/gated-tools.js';

const anyArguments: z.ZodType<JsonObject> = z.record(z.string(), z.json());

/** A fixture's tool says nothing of its arguments, so it takes any. */
export function definitionsOf(tools: Parameters<AdapterDriver['build']>[1]): ToolDefinition[] {
  return tools.map((tool) => ({ ...tool, inputSchema: anyArguments }));
}
