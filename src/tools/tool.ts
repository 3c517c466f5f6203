import type { JsonObject } from '../common/json.js';

export interface ToolContext {
  /** Aborting it stops the call, and its query. */
  readonly signal?: AbortSignal | undefined;
  /** The user's own words in this turn. A proposed value found in them is graded `Conversation`. */
  readonly utterance?: string | undefined;
  /** The arguments were parsed from JSON text by something that rounds long numbers. */
  readonly numbersMayBeRounded?: boolean | undefined;
  /**
   * The reply goes to an MCP client. It may show a model `data`, which is then cut like `text`, and it reports
   * no tokens, so the reply is counted against `token_budget`.
   */
  readonly overMcp?: boolean | undefined;
}

/** The codes of the tools themselves. The guard and the writes add theirs. */
export type ToolCode =
  | 'budget-exceeded'
  | 'query-failed'
  | 'timeout'
  | 'cancelled'
  | 'busy'
  | 'database-unavailable'
  | 'docket-unavailable'
  | 'invalid-arguments'
  | 'unknown-tool'
  | 'no-question'
  | 'internal-error';

/** Why a call did not do its job: `blocked` is governance refusing, `error` is a failure. */
export interface ToolRefusal {
  readonly kind: 'blocked' | 'error';
  /** Stable, in kebab-case. */
  readonly code: string;
}

export interface ToolResult {
  /** What the model reads. A long answer is cut to fit `maxReplyTokens`, and says how to get the rest. */
  readonly text: string;
  /** The whole answer, for a program. */
  readonly data?: JsonObject;
  readonly refusal?: ToolRefusal;
  /** A lookup found no exact match for the name. */
  readonly miss?: boolean;
  /** What made the query's result depend on the clock, such as `CURRENT_DATE`. */
  readonly relativeTime?: string;
  /** Where a person can review the write that this call filed. It signs no one in. */
  readonly reviewUrl?: string;
}

/** One tool, for no framework in particular. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of its arguments. */
  readonly inputSchema: JsonObject;
  /** It only looks something up: it runs no query of the agent's and files nothing. */
  readonly readOnly: boolean;
  /** Bad arguments and refusals are results, never exceptions. */
  call(input: unknown, context?: ToolContext): Promise<ToolResult>;
}

/** Told of every call of a session's tools, whatever came of it. */
export interface CallObserver {
  record(tool: string, input: unknown, result: ToolResult): void;
}
