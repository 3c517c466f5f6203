import { refuse } from './define-tool.js';
import type { Tool, ToolContext, ToolResult } from './tool.js';

export async function callByName(
  tools: readonly Tool[],
  name: string,
  input: unknown,
  context?: ToolContext,
): Promise<ToolResult> {
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool.call(input, context);
  const names = tools.map((each) => each.name).join(', ');
  return refuse('error', 'unknown-tool', `There is no tool named ${name}. The tools are ${names}.`);
}
