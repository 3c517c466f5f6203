// A session that saves what its agent does, and has tools by which the agent says what it is answering.
import { z } from 'zod';
import { SetupError } from '../../common/setup-error.js';
import type { Caller } from '../../policy/caller.js';
import { answer, defineTool, refuse } from '../../tools/define-tool.js';
import { Recorder } from '../../tools/recorder.js';
import type { Tool } from '../../tools/tool.js';
import { recordedCaller } from '../corpus/example-caller.js';
import { conclusionOf, faultInConclusion } from './attempt.js';
import { attemptWriter, prepareAttemptFile } from './attempt-file.js';

export interface RecordingOptions {
  /** The file that attempts are added to. */
  readonly record: string;
  /** The id or question of the one example that this process answers. */
  readonly example?: string | undefined;
  readonly recordRows?: boolean | undefined;
}

interface Offer {
  readonly tools: readonly Tool[];
  readonly prompt: string;
  recordUnknownCall?(tool: string): Promise<void>;
}

interface OpenAttempt {
  readonly offer: Offer;
  readonly recorder: Recorder;
  readonly write: ReturnType<typeof attemptWriter>;
}

const startInput = z.object({
  question: z.string().trim().min(1).max(10_000).describe("The user's question word for word, or its id"),
});

const submitInput = z.object({
  answer: z.union([z.number(), z.string()]).nullish().describe('The answer, if it is one number'),
  columns: z.array(z.string()).nullish(),
  rows: z
    .array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])))
    .nullish()
    .describe('The answer, if it is a table: each row aligned with `columns`'),
  text: z.string().nullish().describe('Your reply in words'),
});

const START = 'Call start_question first, each time that the user asks a question. ';
const SUBMIT = 'Call submit_answer with your final answer before you reply.';

/** `open` makes a session for the caller. Each attempt gets its own, and with it a fresh budget. */
export function recordingSession(
  open: (options: { readonly recorder?: Recorder; readonly conversationId?: string }) => Offer,
  caller: Caller,
  { record, example, recordRows }: RecordingOptions,
): Offer {
  const listed = open({});
  let current: OpenAttempt | null = null;

  function begin(name: string | null): OpenAttempt {
    const write = attemptWriter(record);
    write({ event: 'start', example: name, ...recordedCaller(caller) });
    const recorder: Recorder = new Recorder({
      keepRows: recordRows,
      onCall: (call) => write({ event: 'call', ...call, elapsedSeconds: recorder.elapsedSeconds }),
    });
    current = { write, recorder, offer: open({ recorder, conversationId: crypto.randomUUID() }) };
    return current;
  }

  const start = defineTool({
    name: 'start_question',
    description: 'Say which question you are about to answer. Call it before any other tool.',
    readOnly: false,
    input: startInput,
    run({ question }) {
      begin(question);
      return answer({ started: true });
    },
  });

  const submit = defineTool({
    name: 'submit_answer',
    description: 'Give your final answer: `answer` for one number, or `columns` and `rows` for a table.',
    readOnly: false,
    input: submitInput,
    run({ answer: finalAnswer, columns: finalColumns, rows: finalRows, text }) {
      const given = { finalAnswer, finalColumns, finalRows, finalText: text ?? '' };
      const fault = faultInConclusion(given);
      if (fault) return refuse('error', 'invalid-arguments', fault);
      if (!current) return refuse('error', 'no-question', 'No question is open. Call start_question first.');
      current.write({
        event: 'answer',
        ...conclusionOf(given),
        elapsedSeconds: current.recorder.elapsedSeconds,
      });
      // What follows an answer must not be taken for the way to it.
      if (example === undefined) current = null;
      return answer({ recorded: true });
    },
  });

  const own = example === undefined ? [start, submit] : [submit];
  const clash = own.find(({ name }) => listed.tools.some((tool) => tool.name === name));
  if (clash) throw new SetupError(`Recording needs the tool name ${clash.name}. Rename the declared write.`);
  prepareAttemptFile(record);
  const recorded = (tool: Tool): Tool => ({
    ...tool,
    async call(input, context) {
      const { tools } = (current ?? begin(null)).offer;
      return (tools.find(({ name }) => name === tool.name) ?? tool).call(input, context);
    },
  });
  return {
    ...listed,
    get prompt() {
      return `${example === undefined ? START : ''}${SUBMIT}\n\n${listed.prompt}`;
    },
    get tools() {
      // An agent that saw the tools and used none has still made an attempt. A mere probe has not.
      if (example !== undefined && !current) begin(example);
      return [...listed.tools.map(recorded), ...own];
    },
  };
}
