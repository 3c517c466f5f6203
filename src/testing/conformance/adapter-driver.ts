import type { JsonObject } from '../../common/json.js';
import type { Gate } from '../../gate/gate.js';
import type { HostTool, ToolResult } from '../../gate/host-tools/host-tool.js';
import type { Awaitable } from '../../gate/ports.js';

export interface AdapterCall {
  readonly tool: string;
  readonly args: JsonObject;
  /** To be passed on the framework's own channel, exactly as it is. `undefined` is none. */
  readonly context: unknown;
  /** Answers to the framework's own approval requests, to be replayed from its history. */
  readonly approvals: readonly boolean[];
}

/** Lets the runner put the `adapter/` fixtures through one adapter. */
export interface AdapterDriver {
  readonly name: string;
  /**
   * Builds the framework's tools, which report to `onResult` as they would to a host. The function that it
   * returns calls one as the framework does, and resolves to the text that the model is given.
   */
  build(
    gate: Gate,
    tools: readonly (HostTool<JsonObject> & { readonly description: string })[],
    onResult: (result: ToolResult) => void,
  ): Awaitable<(call: AdapterCall) => Promise<string>>;
}
