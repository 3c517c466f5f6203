// A prompt as an MCP server's instructions, which clients cut.
import { z } from 'zod';
import { defineTool } from '../define-tool.js';
import { fitted } from '../replies/fitted-tool.js';
import { DEFAULT_REPLY_TOKENS, wholeCharacters } from '../replies/room.js';
import type { Tool } from '../tool.js';
import { hint } from './xml.js';

/** Where Claude Code cuts them. */
const LONGEST = 2048;
const LONGEST_LINE = 400;
const MORE = hint('This is only the start. Call get_instructions for the whole before your first query.');
const OPENING = /^<([^\s<>/]+)(?: [^<>]*[^<>/])?>$/;

const noInput = z.object({});

export interface Instructions {
  readonly text: string;
  /** The tool that gives the whole prompt, if `text` is not. */
  readonly tools: readonly Tool[];
}

export function instructionsOf(prompt: string): Instructions {
  if (prompt.length <= LONGEST) return { text: prompt, tools: [] };
  const tool = defineTool({
    name: 'get_instructions',
    description: 'Get the rules, tables, metrics and joins of the data contract in full. Call it first.',
    readOnly: true,
    input: noInput,
    // Some clients show a model only the data.
    run: () => ({ text: prompt, data: { text: prompt } }),
  });
  return { text: startOf(prompt), tools: [fitted(tool, DEFAULT_REPLY_TOKENS)] };
}

/** A prompt has one item to a line, and what matters most comes first. */
function startOf(prompt: string): string {
  let kept: readonly string[] = [];
  let closings: readonly string[] = [];
  let start = MORE;
  for (const whole of prompt.split('\n')) {
    if (whole.length > LONGEST_LINE && whole.startsWith('<')) continue;
    const line =
      whole.length > LONGEST_LINE ? `${whole.slice(0, wholeCharacters(whole, LONGEST_LINE))}…` : whole;
    const opened = OPENING.exec(line)?.[1];
    kept = [...kept, line];
    if (opened) closings = [`</${opened}>`, ...closings];
    else if (line === closings[0]) closings = closings.slice(1);
    const longer = [...kept, MORE, ...closings].join('\n');
    if (longer.length > LONGEST) break;
    if (!opened) start = longer;
  }
  return start;
}
