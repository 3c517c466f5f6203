import type { Json } from '../../common/json.js';
import type { Recorder, ToolCall } from '../../tools/recorder.js';
import { type Numeric, numberIn } from '../../tools/scalar.js';
import type { Example } from '../corpus/example.js';

/** What the host knows of how an attempt ended. */
export interface Conclusion {
  /** The agent's reply. It is kept for people, and never parsed. */
  readonly finalText: string;
  /** The number that the agent gave as its answer. */
  readonly finalAnswer: Numeric | null;
  /** The breakdown that the agent gave as its answer. It needs `finalColumns`. */
  readonly finalRows: readonly (readonly Json[])[] | null;
  readonly finalColumns: readonly string[] | null;
  /** The tools from outside the contract that the agent had. */
  readonly foreignToolCalls: readonly string[];
  readonly costUsd: number | null;
  /** Why the run did not finish. */
  readonly error: string | null;
}

/** One run of an agent on one example's question. */
export interface Attempt extends Conclusion {
  readonly example: Example;
  readonly calls: readonly ToolCall[];
  readonly elapsedSeconds: number;
}

export type GivenConclusion = { readonly [Key in keyof Conclusion]?: Conclusion[Key] | undefined };

/** Why `conclusion` cannot be graded, or null. */
export function faultInConclusion({ finalAnswer, finalRows, finalColumns }: GivenConclusion): string | null {
  if (finalAnswer != null && !numberIn(finalAnswer))
    return 'The answer must be a finite number, with no unit or comma.';
  if (finalRows && !finalColumns) return 'Rows need the names of their columns.';
  if (finalRows?.some((row) => row.length !== finalColumns?.length))
    return 'Each row needs one cell for each column.';
  return null;
}

export function conclusionOf(given: GivenConclusion): Conclusion {
  const fault = faultInConclusion(given);
  if (fault) throw new TypeError(fault);
  return structuredClone({
    finalText: given.finalText ?? '',
    finalAnswer: given.finalAnswer ?? null,
    finalRows: given.finalRows ?? null,
    finalColumns: given.finalColumns ?? null,
    foreignToolCalls: given.foreignToolCalls ?? [],
    costUsd: given.costUsd ?? null,
    error: given.error ?? null,
  });
}

/** Ends an attempt, and consumes its recorder. */
export function createAttempt(
  example: Example,
  recorder: Recorder,
  conclusion: GivenConclusion = {},
): Attempt {
  return {
    example,
    ...conclusionOf(conclusion),
    calls: recorder.consume(),
    elapsedSeconds: recorder.elapsedSeconds,
  };
}
