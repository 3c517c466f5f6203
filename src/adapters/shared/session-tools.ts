import { SetupError } from '../../common/setup-error.js';
import type { Session } from '../../gateway/session.js';
import type { Tool } from '../../tools/tool.js';
import { type AdaptedTool, repeatedName } from './adapted-tool.js';

export interface SessionToolsOptions {
  /** `session.tools` by default. Leave some out, or add one from `session.guard`. */
  readonly tools?: readonly Tool[] | undefined;
}

export function adaptSession(
  session: Session,
  { tools = session.tools }: SessionToolsOptions = {},
  { keepsDigits = false } = {},
): AdaptedTool[] {
  const repeated = repeatedName(tools);
  if (repeated !== undefined) throw new SetupError(`Two tools are named ${repeated}. Rename or remove one.`);
  return tools.map((tool) => ({
    ...tool,
    call: async (input, { context, signal }) =>
      tool.call(input, { signal, utterance: utteranceIn(context), numbersMayBeRounded: !keepsDigits }),
  }));
}

// Never read from the history: a "user" message there may be a summary or a subagent's task, which a model wrote.
function utteranceIn(context: unknown): string | undefined {
  const utterance: unknown = Object(context).utterance ?? undefined;
  if (utterance === undefined || typeof utterance === 'string') return utterance;
  throw new TypeError("The context's utterance must be the user's words, as text.");
}
