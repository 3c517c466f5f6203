// The adapter for the Claude Agent SDK, whose tools come as in-process MCP servers.
// biome-ignore lint/style/noRestrictedImports: this is the MCP package's server folder, not ours.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Gate } from '../gate/gate.js';
import type { Session } from '../gateway/session.js';
import { Refusal } from '../protocol/refusal.js';
import { createMcpServer } from './mcp.js';
import type { AdaptedTool } from './shared/adapted-tool.js';
import { adaptGated, type GatedToolsOptions, type ToolDefinition } from './shared/gated-tools.js';
import { adaptSession, type SessionToolsOptions } from './shared/session-tools.js';

export type { GatedToolsOptions, SessionToolsOptions, ToolDefinition };

/** An entry for `mcpServers`. It serves one `query`. */
export interface InProcessServer {
  readonly type: 'sdk';
  readonly name: string;
  readonly instance: McpServer;
}

export interface ServerOptions {
  /** The SDK hands a tool nothing of yours, so this is asked at each call. */
  context?(): unknown;
}

/** A session's tools, for `mcpServers`. Pass the user's words as `context: () => ({ utterance })`. */
export function sessionTools(
  session: Session,
  options: SessionToolsOptions & ServerOptions = {},
): InProcessServer {
  return serve('countersign', adaptSession(session, options), options);
}

/** Your own tools behind the gate, for `mcpServers`. They need `context: () => ({ turn })`. */
export function gatedTools(
  gate: Gate,
  definitions: readonly ToolDefinition[],
  options: GatedToolsOptions & Required<ServerOptions>,
): InProcessServer {
  return serve('countersign-gate', adaptGated(gate, definitions, options), options);
}

const TOKEN_KINDS = [
  'input_tokens',
  'output_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
] as const;

type Usage = Partial<Record<(typeof TOKEN_KINDS)[number], number | null>>;

interface Block {
  readonly type: string;
  readonly name?: string;
}

interface Reply {
  readonly type: 'assistant';
  readonly message: { readonly id: string; readonly usage?: Usage; readonly content?: readonly Block[] };
  readonly parent_tool_use_id?: string | null;
}

const tokensOf = (usage: Usage | undefined): number =>
  TOKEN_KINDS.reduce((sum, kind) => sum + (usage?.[kind] ?? 0), 0);

const isReply = (message: { readonly type: string }): message is Reply => message.type === 'assistant';

/** Give it each message of one `query`: it counts their tokens against the session's budget, and reports their unknown calls. */
export function tokenCounter(session: Session): (message: { readonly type: string }) => Promise<void> {
  // A reply comes as one message for each of its blocks, all with the same id.
  const counted = new Map<string, number>();
  let inMainLoop = 0;
  return async (message) => {
    if (isReply(message)) {
      const { id, usage, content = [] } = message.message;
      // The SDK turns away a call of an unlisted tool before it reaches any server.
      for (const { type, name = '' } of content)
        if (type === 'tool_use') await session.recordUnknownCall(name.replace(/^mcp__.+?__/, ''));
      const before = counted.get(id) ?? 0;
      const more = Math.max(0, tokensOf(usage) - before);
      counted.set(id, before + more);
      if (!message.parent_tool_use_id) inMainLoop += more;
      await session.recordTokens(more);
    } else if (message.type === 'result' && 'usage' in message) {
      // A reply's own count is not final. The turn's result has the total, less that of subagents.
      const rest = Math.max(0, tokensOf(message.usage as Usage) - inMainLoop);
      inMainLoop = 0;
      await session.recordTokens(rest);
    }
  };
}

/** Only a protocol error's data crosses the transport. */
function keepCode(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  throw new ProtocolError(ProtocolErrorCode.InternalError, error.message, { code: error.code });
}

function serve(name: string, tools: readonly AdaptedTool[], options: ServerOptions): InProcessServer {
  const server = createMcpServer({
    // As in every adapter, the prompt is the host's to pass.
    prompt: '',
    tools: tools.map((tool) => ({
      ...tool,
      async call(input, call) {
        const context = await options.context?.();
        const { text, refusal } = await tool.call(input, { context, signal: call?.signal }).catch(keepCode);
        // Given a structured result too, the SDK shows the model that in place of the text.
        return { text, ...(refusal && { refusal }) };
      },
    })),
  });
  // The SDK's types name the class of the older MCP package, but all that it calls is `connect`.
  return { type: 'sdk', name, instance: server as unknown as McpServer };
}
