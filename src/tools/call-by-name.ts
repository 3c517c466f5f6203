import { refuse } from './define-tool.js';
import type { Tool, ToolContext, ToolResult } from './tool.js';

const LONGEST_NAME = 200;

export async function callByName(
  tools: readonly Tool[],
  onUnknown: (name: string) => Promise<void>,
  name: string,
  input: unknown,
  context?: ToolContext,
): Promise<ToolResult> {
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool.call(input, context);
  await onUnknown(name);
  const names = tools.map((each) => each.name).join(', ');
  return refuse(
    'error',
    'unknown-tool',
    `There is no tool named ${String(name).slice(0, LONGEST_NAME)}. The tools are ${names}.`,
  );
}
