import { plainToolName } from '../../common/tool-name.js';
import type { Tool, ToolResult } from '../../tools/tool.js';

/** What a framework knows of one call. */
export interface FrameworkCall {
  /** The value that the host gave to this run, untouched. */
  readonly context: unknown;
  readonly signal?: AbortSignal | undefined;
}

/** A tool with all the rules applied, which an adapter has only to put in its framework's shape. */
export interface AdaptedTool extends Omit<Tool, 'call'> {
  call(input: unknown, call: FrameworkCall): Promise<ToolResult>;
}

/** A framework would keep one of two namesakes and say nothing. */
export function repeatedName(tools: readonly { readonly name: string }[]): string | undefined {
  const seen = new Set<string>();
  return tools.map(({ name }) => plainToolName(name)).find((name) => seen.has(name) || !seen.add(name));
}
