import { messageOf } from '../../common/setup-error.js';
import type { Gate } from '../../gate/gate.js';
import type { ToolResult } from '../../gate/host-tools/host-tool.js';
import type { TurnContext } from '../../protocol/context.js';
import { Refusal } from '../../protocol/refusal.js';
import type { AdapterCall, AdapterDriver } from './adapter-driver.js';
import type { AdapterBuildStep, AdapterCallStep, GivenContext, GivenDefinition, Step } from './fixture.js';
import { differs, type Mismatch } from './mismatch.js';
import { scriptedTool } from './scripted.js';
import type { StepResult } from './step-result.js';

type Caller = (call: AdapterCall) => Promise<string>;

/** What these steps need of the stage that holds them. */
interface Stage {
  enter(step: Step): TurnContext;
  turnOf(given: GivenContext): TurnContext;
  note(mismatches: readonly Mismatch[]): void;
  validate(schema: 'tool-result', record: unknown): void;
}

/** Performs the two steps that go through an adapter, for one fixture. */
export class AdapterSteps {
  /** Whether a host's function has run since this was last cleared. */
  hostRan = false;
  #built: { readonly definitions: readonly GivenDefinition[]; readonly call: Caller } | undefined;
  #result: ToolResult | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly driver: AdapterDriver,
  ) {}

  async build(gate: Gate, { definitions, declared = [] }: AdapterBuildStep): Promise<StepResult> {
    for (const { tool, category } of declared) gate.declareUncovered(tool, category);
    this.#built = { definitions, call: await this.#build(gate, definitions) };
    return {};
  }

  async call(gate: Gate, step: Step & AdapterCallStep): Promise<StepResult> {
    const built = this.#built;
    if (!built?.definitions.some(({ name }) => name === step.tool))
      throw new Error(`No adapter-build step has built the tool ${step.tool}.`);
    const call = step.gate === 'absent' ? await this.#buildThenLose(gate, built.definitions) : built.call;
    const approvals = (step.messages ?? []).map(({ approved }) => approved);
    const context = this.#context(step);
    this.#result = undefined;
    let modelText: string;
    try {
      modelText = await call({ tool: step.tool, args: step.args, context, approvals });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return { thrown: messageOf(error) };
    }
    return { ...this.#reported(), modelText, tenantId: Object(context).turn?.tenantId };
  }

  #reported(): StepResult {
    const result = this.#result;
    if (!result) throw new Error('The adapter answered the model, and gave the host no result.');
    this.stage.validate('tool-result', result);
    if (result.kind === 'error') return { refusal: result };
    return result.kind === 'read' ? { read: result } : result;
  }

  #context(step: Step & AdapterCallStep): unknown {
    const { context } = step;
    if (context === null) return undefined;
    if (context === 'turn') return { turn: this.stage.enter(step) };
    return 'malformed' in context ? context.malformed : { turn: this.stage.turnOf(context) };
  }

  async #build(gate: Gate, definitions: readonly GivenDefinition[]): Promise<Caller> {
    const tools = definitions.map((given) => {
      const execute = (): unknown => {
        this.hostRan = true;
        if (given.writeCapable !== false)
          this.stage.note(differs("the write tool's own execute ran", false, true));
        return given.readResult;
      };
      return { ...scriptedTool(inGateTerms(given), execute), description: given.description ?? given.name };
    });
    return this.driver.build(gate, tools, (result) => {
      this.#result = result;
    });
  }

  /** The gate answers while the tools are built, so that it is the call that is tested. */
  async #buildThenLose(gate: Gate, definitions: readonly GivenDefinition[]): Promise<Caller> {
    let isLost = false;
    const unreachable = (): never => {
      throw new Error('The gate cannot be reached.');
    };
    const fickle = new Proxy(gate, { get: (_gate, key) => (isLost ? unreachable : Reflect.get(gate, key)) });
    const call = await this.#build(fickle, definitions);
    isLost = true;
    return call;
  }
}

/** A definition has no kind. A provider's tool is run by the provider, and a dynamic one has no function yet. */
function inGateTerms(given: GivenDefinition): GivenDefinition {
  if (given.sdkKind === 'provider') return { ...given, executedBy: 'provider' };
  return given.sdkKind === 'dynamic' && given.writeCapable !== false
    ? { ...given, omitExecute: true }
    : given;
}
