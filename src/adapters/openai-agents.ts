// The adapter for the OpenAI Agents SDK. A run's context is the `context` given to `run`.
import { randomUUID } from 'node:crypto';
import {
  type FunctionTool,
  ModelBehaviorError,
  type OutputGuardrail,
  type RunContext,
  type ToolErrorFormatter,
  tool,
  type Usage,
} from '@openai/agents';
import { keepDigits } from '../common/exact-json.js';
import { plainToolName } from '../common/tool-name.js';
import type { Gate } from '../gate/gate.js';
import type { Session } from '../gateway/session.js';
import type { AdaptedTool } from './shared/adapted-tool.js';
import { adaptGated, type GatedToolsOptions, type ToolDefinition } from './shared/gated-tools.js';
import { adaptSession, type SessionToolsOptions } from './shared/session-tools.js';

export type { GatedToolsOptions, SessionToolsOptions, ToolDefinition };

type Parameters = FunctionTool['parameters'] & { additionalProperties: true };
type AgentTool = FunctionTool<unknown, Parameters, unknown>;

/**
 * A session's tools, for an `Agent`. Pass the user's words as `context: { utterance }`.
 * Each first counts the tokens that the run has used so far.
 */
export function sessionTools(session: Session, options?: SessionToolsOptions): AgentTool[] {
  return adaptSession(session, options, { keepsDigits: true }).map((each) =>
    withExactNumbers(agentTool(each, (run) => countTokens(session, run))),
  );
}

/** Your own tools behind the gate. Each run needs `context: { turn }`. */
export function gatedTools(
  gate: Gate,
  definitions: readonly ToolDefinition[],
  options?: GatedToolsOptions,
): AgentTool[] {
  return adaptGated(gate, definitions, options).map((each) => agentTool(each));
}

/** For `outputGuardrails`, the hook that a run waits for at its end: counts the rest of its tokens. It never trips. */
export function tokenCounter(session: Session): OutputGuardrail {
  return {
    name: 'countersign_tokens',
    async execute({ context }) {
      await countTokens(session, context);
      return { tripwireTriggered: false, outputInfo: null };
    },
  };
}

/** For the options of `run`: a call of an unknown tool is reported, and the model is told. Without it the run throws. */
export function unknownCalls(session: Session): {
  readonly toolNotFoundBehavior: 'return_error_to_model';
  readonly toolErrorFormatter: ToolErrorFormatter;
} {
  return {
    toolNotFoundBehavior: 'return_error_to_model',
    async toolErrorFormatter({ kind, toolName }) {
      if (kind === 'tool_not_found') await session.recordUnknownCall(toolName);
      return undefined;
    },
  };
}

// A run has no id, but keeps one running total in one object.
const runIds = new WeakMap<Usage, string>();

function countTokens(session: Session, { usage }: RunContext): Promise<void> {
  const runId = runIds.get(usage) ?? randomUUID();
  runIds.set(usage, runId);
  return session.observeTokens(usage.totalTokens, runId);
}

/** The SDK would round a long number as it parses the model's text. */
function withExactNumbers(made: AgentTool): AgentTool {
  const { invoke } = made;
  made.invoke = (run, input, details) => invoke(run, keepDigits(input), details);
  return made;
}

function agentTool(
  { name, description, inputSchema, call }: AdaptedTool,
  before?: (run: RunContext) => Promise<void>,
): AgentTool {
  const made: AgentTool = tool({
    name,
    description,
    parameters: inputSchema as Parameters,
    // Strict mode would make the model fill in every optional field of a write.
    strict: false,
    async execute(input, run, details) {
      if (run) await before?.(run);
      return (await call(input, { context: run?.context, signal: details?.signal })).text;
    },
    // By default any failure becomes text for the model. Only its own mistakes should.
    errorFunction(_run, error) {
      if (error instanceof ModelBehaviorError) return `${error.message}. Send the call again.`;
      throw error;
    },
  });
  // The SDK writes _ for -, which the API takes and the prompt has.
  return Object.assign(made, { name: name.split('-').map(plainToolName).join('-') });
}
