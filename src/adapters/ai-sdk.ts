// The adapter for the Vercel AI SDK. A run's context is its `experimental_context`, or `toolsContext` from version 7.
import { jsonSchema, type LanguageModelUsage, type Tool } from 'ai';
import type { Gate } from '../gate/gate.js';
import type { Session } from '../gateway/session.js';
import type { ToolResult } from '../tools/tool.js';
import type { AdaptedTool } from './shared/adapted-tool.js';
import { adaptGated, type GatedToolsOptions, type ToolDefinition } from './shared/gated-tools.js';
import { adaptSession, type SessionToolsOptions } from './shared/session-tools.js';

export { createInference, type InferenceOptions } from './ai-sdk-inference.js';
export type { GatedToolsOptions, SessionToolsOptions, ToolDefinition };

type Tools = Record<string, Tool<unknown, ToolResult>>;

/** A session's tools, for `tools`. Pass the user's words as `experimental_context: { utterance }`. */
export function sessionTools(session: Session, options?: SessionToolsOptions): Tools {
  return toolSet(adaptSession(session, options));
}

/** Your own tools behind the gate. Each run needs `experimental_context: { turn }`. */
export function gatedTools(
  gate: Gate,
  definitions: readonly ToolDefinition[],
  options?: GatedToolsOptions,
): Tools {
  return toolSet(adaptGated(gate, definitions, options));
}

interface Step {
  readonly usage: LanguageModelUsage;
  readonly toolCalls?: readonly { readonly toolName: string; readonly invalid?: boolean | undefined }[];
}

/** For `onStepFinish`: counts each step's tokens against the session's budget, and reports its unknown calls. */
export function tokenCounter(session: Session): (step: Step) => Promise<void> {
  return async ({ usage, toolCalls = [] }) => {
    for (const { toolName, invalid } of toolCalls) if (invalid) await session.recordUnknownCall(toolName);
    await session.recordTokens(usage.totalTokens ?? (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0));
  };
}

function toolSet(tools: readonly AdaptedTool[]): Tools {
  return Object.fromEntries(tools.map((tool) => [tool.name, sdkTool(tool)]));
}

function sdkTool({ description, inputSchema, call }: AdaptedTool): Tools[string] {
  return {
    description,
    inputSchema: jsonSchema(inputSchema),
    // A strict provider would make the model fill in every optional field of a write.
    strict: false,
    execute(input, options) {
      const context = 'context' in options ? options.context : options.experimental_context;
      return call(input, { context, signal: options.abortSignal });
    },
    toModelOutput: ({ output }) => ({ type: output.refusal ? 'error-text' : 'text', value: output.text }),
  };
}
