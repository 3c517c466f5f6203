// The adapter for LangChain and LangGraph. A run's context is the `context` of its config.
import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import type { ChatGeneration, Generation, LLMResult } from '@langchain/core/outputs';
import { type StructuredTool, type ToolRunnableConfig, tool } from '@langchain/core/tools';
import type { Gate } from '../gate/gate.js';
import type { Session } from '../gateway/session.js';
import type { AdaptedTool } from './shared/adapted-tool.js';
import { adaptGated, type GatedToolsOptions, type ToolDefinition } from './shared/gated-tools.js';
import { adaptSession, type SessionToolsOptions } from './shared/session-tools.js';

export type { GatedToolsOptions, SessionToolsOptions, ToolDefinition };

/** A session's tools, for `createAgent` or a `ToolNode`. Pass the user's words as `context: { utterance }`. */
export function sessionTools(session: Session, options?: SessionToolsOptions): StructuredTool[] {
  return adaptSession(session, options).map(langChainTool);
}

/** Your own tools behind the gate. Each run needs `context: { turn }`. */
export function gatedTools(
  gate: Gate,
  definitions: readonly ToolDefinition[],
  options?: GatedToolsOptions,
): StructuredTool[] {
  return adaptGated(gate, definitions, options).map(langChainTool);
}

/** For a run's `callbacks`: counts the tokens of each model call against the session's budget, and reports its unknown calls. */
export function tokenCounter(session: Session): BaseCallbackHandler {
  const handler = BaseCallbackHandler.fromMethods({
    async handleLLMEnd(result) {
      for (const { name } of replyIn(result)?.tool_calls ?? []) await session.recordUnknownCall(name);
      await session.recordTokens(tokensOf(result));
    },
  });
  // In the background, the count could arrive after the tool call that it should have stopped.
  handler.awaitHandlers = true;
  return handler;
}

function replyIn({ generations }: LLMResult): AIMessage | undefined {
  const first: (Generation & Partial<ChatGeneration>) | undefined = generations[0]?.[0];
  return AIMessage.isInstance(first?.message) ? first.message : undefined;
}

// Each choice of one reply repeats the whole reply's usage.
const tokensOf = (result: LLMResult): number =>
  replyIn(result)?.usage_metadata?.total_tokens ?? result.llmOutput?.tokenUsage?.totalTokens ?? 0;

function langChainTool({ name, description, inputSchema, call }: AdaptedTool): StructuredTool {
  async function run(input: unknown, config: ToolRunnableConfig): Promise<ToolMessage | string> {
    const { text, refusal } = await call(input, { context: config.context, signal: config.signal });
    const id = config.toolCall?.id;
    if (id === undefined) return text;
    return new ToolMessage({ name, tool_call_id: id, content: text, status: refusal ? 'error' : 'success' });
  }
  // LangChain would refuse bad arguments itself, unrecorded and with no cause. So the model is shown the
  // real schema, and calls go to a twin that takes any object.
  const shown = tool(run, { name, description, schema: inputSchema });
  const twin = tool(run, { name, description, schema: { type: 'object' } });
  return Object.assign(shown, { call: twin.call.bind(twin) });
}
