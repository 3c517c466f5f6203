import { type Clock, systemClock } from '../common/clock.js';
import type { Json, JsonObject } from '../common/json.js';
import { type Numeric, scalarOf } from './scalar.js';
import type { CallObserver, ToolResult } from './tool.js';

export const CALL_OUTCOMES = ['ok', 'miss', 'blocked', 'error'] as const;

export interface RecordedRows {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Json[])[];
  /** The query had more rows than the agent was given. */
  readonly truncated: boolean;
}

/** What an agent asked of one tool, and what came of it. */
export interface ToolCall {
  /** From 0, in the order that the calls were answered. */
  readonly sequence: number;
  readonly tool: string;
  readonly args: JsonObject;
  /** `miss`: a name matched nothing exactly. `blocked`: the contract or a budget refused. */
  readonly outcome: (typeof CALL_OUTCOMES)[number];
  /** A refusal's code. Its text is left out, since a database's error can quote data. */
  readonly detail: string | null;
  /** Set, like the next two, only by a successful `run_query` or `query_metrics`. */
  readonly scalar: Numeric | null;
  readonly rowCount: number | null;
  readonly relativeTime: string | null;
  /** Only with `keepRows`, and only for the first successful query. */
  readonly result?: RecordedRows | undefined;
}

export interface RecorderOptions {
  /** Keeps the rows of the first successful query, which `gradeSoleQuery` needs. Otherwise none are kept. */
  readonly keepRows?: boolean | undefined;
  /** Is told of each call before the agent has its answer. */
  readonly onCall?: ((call: ToolCall) => void) | undefined;
  readonly clock?: Clock | undefined;
}

/** The tools whose answers come from the data. */
export const QUERY_TOOLS: readonly string[] = ['run_query', 'query_metrics', 'explain_change'];

export const isSuccessfulQuery = ({ tool, outcome }: Pick<ToolCall, 'tool' | 'outcome'>): boolean =>
  QUERY_TOOLS.includes(tool) && outcome === 'ok';

/** The log of one session's tool calls. Make one for each question: `gateway.session({ recorder })`. */
export class Recorder implements CallObserver {
  readonly #calls: ToolCall[] = [];
  readonly #clock: Clock;
  readonly #startedAt: number;
  readonly #onCall: RecorderOptions['onCall'];
  #wantsRows: boolean;
  #consumed = false;

  constructor({ keepRows = false, onCall, clock = systemClock }: RecorderOptions = {}) {
    this.#wantsRows = keepRows;
    this.#onCall = onCall;
    this.#clock = clock;
    this.#startedAt = clock.now().getTime();
  }

  get elapsedSeconds(): number {
    return (this.#clock.now().getTime() - this.#startedAt) / 1000;
  }

  record(tool: string, input: unknown, { refusal, miss, data, relativeTime }: ToolResult): void {
    const outcome = refusal?.kind ?? (miss ? 'miss' : 'ok');
    const result = isSuccessfulQuery({ tool, outcome }) ? rowsIn(data) : null;
    const scalar = result && !result.truncated ? scalarOf(result.columns.length, result.rows) : null;
    const call: ToolCall = {
      sequence: this.#calls.length,
      tool,
      args: copyOf(input),
      outcome,
      detail: refusal?.code ?? null,
      scalar: scalar?.kind === 'value' ? scalar.value.toJSON() : null,
      rowCount: result?.rows.length ?? null,
      relativeTime: (result && relativeTime) ?? null,
      ...(result && this.#wantsRows && { result: structuredClone(result) }),
    };
    if (result) this.#wantsRows = false;
    this.#calls.push(call);
    this.#onCall?.(call);
  }

  /** The log, once: a recorder shared by two questions would credit one with the other's calls. */
  consume(): readonly ToolCall[] {
    if (this.#consumed) throw new Error('This recorder has been read. Make a new one for each question.');
    this.#consumed = true;
    return [...this.#calls];
  }
}

function rowsIn(data: JsonObject | undefined): RecordedRows | null {
  if (!Array.isArray(data?.columns) || !Array.isArray(data.rows)) return null;
  const columns = data.columns.map(String);
  // A record puts keys such as "2025" first, and renames a column whose name is repeated.
  const hasRepeats = new Set(columns).size < columns.length;
  const cellsOf = (record: JsonObject): Json[] =>
    hasRepeats ? Object.values(record) : columns.map((name) => record[name] ?? null);
  const rows = data.rows.map((row): Json[] => (Array.isArray(row) ? row : cellsOf(row)));
  return { columns, rows, truncated: data.truncated === true };
}

/** Arguments come from a model, so they may be anything; recording them must not fail the call. */
function copyOf(input: unknown): JsonObject {
  try {
    const copy = JSON.parse(JSON.stringify(input));
    return copy !== null && typeof copy === 'object' && !Array.isArray(copy) ? copy : {};
  } catch {
    return {};
  }
}
