import type { Caller, CallerClaims } from '../policy/caller.js';
import type { Remaining } from '../reads/budget.js';
import type { TokenMeter } from '../reads/token-meter.js';
import type { Conversation } from '../stores/conversations/conversation.js';
import type { SqlTool } from '../tools/guarded-tool.js';
import type { PromptOptions } from '../tools/prompt/system-prompt.js';
import type { RowFormat } from '../tools/reads/read-context.js';
import type { CallObserver, Tool, ToolContext, ToolResult } from '../tools/tool.js';
import type { WriteStatus } from '../writes/write-status.js';

export interface SessionOptions {
  /** Who the agent acts as. It must come from your own sign-in, never from the model. Anonymous by default. */
  readonly principal?: string | null | undefined;
  /** `default` by default. */
  readonly tenant?: string | undefined;
  /** From your own sign-in, like `principal`. */
  readonly roles?: CallerClaims['roles'];
  /** Each must be declared under the contract's `callers`, and fit its type. Null or `[]` means that the caller lacks it. */
  readonly attributes?: CallerClaims['attributes'];
  /** Names `conversation`, and gives it a budget of its own. Without it, the principal's sessions share a budget. */
  readonly conversationId?: string | undefined;
  /** `compact` by default. */
  readonly rowFormat?: RowFormat | undefined;
  /** `false` checks the budget only before the tools that return rows, as `mcp` and `serve` do. */
  readonly budgetEveryTool?: boolean | undefined;
  /** Is told of every call: see `Recorder` in `countersign/verify`. */
  readonly recorder?: CallObserver | undefined;
  readonly prompt?: PromptOptions | undefined;
}

/** What an MCP server needs of a session. */
export type Offer = Pick<Session, 'tools' | 'prompt'> & Partial<Pick<Session, 'recordUnknownCall'>>;

/** One caller's view of the gateway. It is cheap to make and needs no closing. */
export interface Session extends TokenMeter {
  readonly principal: string | null;
  readonly tenant: string;
  /** Sorted, with no repeats. */
  readonly roles: Caller['roles'];
  /** Each as a list of text, whatever its type. */
  readonly attributes: Caller['attributes'];
  /** Those with something to offer this caller. */
  readonly tools: readonly Tool[];
  /** The system prompt. It holds only what this caller may read. */
  readonly prompt: string;
  /** This caller's stored messages and waiting writes under `conversationId`, without which its methods reject. */
  readonly conversation: Conversation<WriteStatus>;
  /** Calls a tool by name. An unknown name is a refusal, like any other mistake of the model's. */
  call(tool: string, input?: unknown, context?: ToolContext): Promise<ToolResult>;
  /**
   * Tell it of a call that your framework turned away, having no such tool. If that is a declared write which is
   * not this caller's, the attempt goes in the audit log. `call` does this itself.
   */
  recordUnknownCall(tool: string): Promise<void>;
  /**
   * Puts the guard in front of a SQL tool of your own, under this session's caller, budget and audit log.
   * The tool that it returns takes `{ sql }`.
   */
  guard(tool: SqlTool): Tool;
  remaining(): Promise<Remaining>;
}
