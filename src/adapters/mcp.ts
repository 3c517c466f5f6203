import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  McpServer,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { VERSION } from '../common/package.js';
import type { Offer } from '../gateway/session.js';
import { instructionsOf } from '../tools/prompt/instructions.js';
import type { CallObserver, Tool, ToolResult } from '../tools/tool.js';

const REVIEW_MESSAGE = 'A write is waiting for approval. Open the review page?';

interface ServingOptions {
  readonly changes?: boolean;
  readonly observer?: CallObserver | undefined;
}

/**
 * An MCP server of one session's tools, with its prompt as the instructions. Connect it to any transport.
 * `changes` tells clients that the tools and the prompt can change: call `sendToolListChanged` when they do.
 */
export function createMcpServer(
  session: Offer,
  { changes = false, observer }: ServingOptions = {},
): McpServer {
  let { prompt } = session;
  let instructions = instructionsOf(prompt);
  const tools = (): Tool[] => {
    if (changes && session.prompt !== prompt) {
      prompt = session.prompt;
      instructions = instructionsOf(prompt);
    }
    return [...session.tools, ...instructions.tools];
  };
  const mcp = new McpServer({ name: 'countersign', version: VERSION }, { instructions: instructions.text });
  const { server } = mcp;
  // The tools check their own arguments, so that a refusal has the same shape in every framework.
  server.registerCapabilities({ tools: changes ? { listChanged: true } : {} });
  server.setRequestHandler('tools/list', () => ({ tools: tools().map(listing) }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    // The client has answered the offer of the review page. The state is only its own reply, handed back.
    const heldReply = context.mcpReq.requestState<string>();
    if (heldReply !== undefined) return JSON.parse(heldReply) as CallToolResult;
    const tool = tools().find(({ name }) => name === params.name);
    if (!tool) {
      await session.recordUnknownCall?.(params.name);
      const text = `There is no tool named ${params.name}.`;
      observer?.record(params.name, params.arguments, {
        text,
        refusal: { kind: 'error', code: 'unknown-tool' },
      });
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, text);
    }
    const result = await tool.call(params.arguments, { signal: context.mcpReq.signal, overMcp: true });
    observer?.record(tool.name, params.arguments, result);
    return offerReview(mcp, context, result) ?? callResult(result);
  });
  return mcp;
}

function listing({ name, description, inputSchema, readOnly }: Tool): McpTool {
  return {
    name,
    description,
    inputSchema: inputSchema as McpTool['inputSchema'],
    ...(readOnly && { annotations: { readOnlyHint: true } }),
  };
}

function callResult({ text, data, refusal }: ToolResult): CallToolResult {
  return {
    content: [{ type: 'text', text }],
    ...(data && { structuredContent: data }),
    ...(refusal && { isError: true }),
  };
}

/** Offers the review page to a client that can open links. The write is filed whatever the answer. */
function offerReview(
  { server }: McpServer,
  { mcpReq }: ServerContext,
  result: ToolResult,
): ReturnType<typeof inputRequired> | null {
  const url = result.reviewUrl;
  if (url === undefined) return null;
  const envelope: { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } | undefined = mcpReq.envelope;
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY];
  // A current client answers by sending the call again; an older one is asked while the reply goes out.
  if (declared?.elicitation?.url)
    return inputRequired({
      requestState: JSON.stringify(callResult(result)),
      inputRequests: { review: inputRequired.elicitUrl({ message: REVIEW_MESSAGE, url }) },
    });
  if (!declared && server.getClientCapabilities()?.elicitation?.url)
    server
      .elicitInput({ mode: 'url', message: REVIEW_MESSAGE, url, elicitationId: crypto.randomUUID() })
      .catch(() => {});
  return null;
}
