import type { Remaining } from '../reads/budget.js';
import type { PromptOptions } from '../tools/prompt/system-prompt.js';
import type { RowFormat } from '../tools/reads/read-context.js';
import type { CallObserver, Tool, ToolContext, ToolResult } from '../tools/tool.js';
import type { SqlTool } from './guarded-tool.js';

export interface SessionOptions {
  /** Who the agent acts as. It must come from your own sign-in, never from the model. Anonymous by default. */
  readonly principal?: string | null | undefined;
  /** `default` by default. */
  readonly tenant?: string | undefined;
  /** Gives this conversation a budget of its own. Without it, the principal's sessions share one. */
  readonly conversationId?: string | undefined;
  /** `compact` by default. */
  readonly rowFormat?: RowFormat | undefined;
  /** `false` checks the budget only before the tools that return rows, as `mcp` and `serve` do. */
  readonly budgetEveryTool?: boolean | undefined;
  /** Is told of every call: see `Recorder` in `countersign/verify`. */
  readonly recorder?: CallObserver | undefined;
  readonly prompt?: PromptOptions | undefined;
}

/** One caller's view of the gateway. It is cheap to make and needs no closing. */
export interface Session {
  readonly principal: string | null;
  readonly tenant: string;
  /** Those with something to offer this caller. */
  readonly tools: readonly Tool[];
  /** The system prompt. It holds only what this caller may read. */
  readonly prompt: string;
  /** Calls a tool by name. An unknown name is a refusal, like any other mistake of the model's. */
  call(tool: string, input?: unknown, context?: ToolContext): Promise<ToolResult>;
  /**
   * Puts the guard in front of a SQL tool of your own, under this session's principal, budget and audit log.
   * The tool that it returns takes `{ sql }`.
   */
  guard(tool: SqlTool): Tool;
  /** Counts tokens against the contract's `token_budget`. */
  recordTokens(count: number): Promise<void>;
  /** The same for a running total: it counts only what exceeds the highest total seen for `scope`. */
  observeTokens(total: number, scope?: string): Promise<void>;
  remaining(): Promise<Remaining>;
}
