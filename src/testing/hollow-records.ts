import { AssertionError } from 'node:assert';
import { MemoryDocket } from '../docket/memory-docket.js';
import { createGate } from '../gate/create-gate.js';
import type { GateOptions } from '../gate/gate.js';
import type { HostTool } from '../gate/host-tools/host-tool.js';
import { isEmpty } from '../protocol/affidavit.js';
import type { TurnContext } from '../protocol/context.js';

/** What a user said, and the call that a model would make of it. */
export interface SampleTurn {
  readonly tool: string;
  readonly utterance: string | null;
  readonly args: unknown;
  /** Optional fields for which this turn offers no evidence. */
  readonly mayBeEmpty?: readonly string[];
  readonly context?: Partial<Omit<TurnContext, 'turn'>>;
}

export interface WriteToolTrial {
  /** The host's real ports. Entries go to a store of the trial's own, and nothing is delivered. */
  readonly gate: Omit<GateOptions, 'docket' | 'delivery'>;
  readonly tools: readonly HostTool[];
  readonly turns: readonly SampleTurn[];
}

/**
 * Runs sample turns through a host's write tools. Throws, listing every fault, if a write tool has no turn,
 * a turn is refused, or a proposed field is `Empty`.
 */
export async function assertNoHollowRecords(trial: WriteToolTrial): Promise<void> {
  const faults = trial.tools
    .filter(
      ({ name, writeCapable }) => writeCapable !== false && !trial.turns.some((turn) => turn.tool === name),
    )
    .map(({ name }) => `${name}: no sample turn calls this write tool`);
  for (const [index, turn] of trial.turns.entries())
    for (const fault of await faultsOf(trial, turn)) faults.push(`${turn.tool}, turns[${index}]: ${fault}`);
  if (faults.length > 0) throw new AssertionError({ message: `Hollow records:\n${faults.join('\n')}` });
}

async function faultsOf(trial: WriteToolTrial, turn: SampleTurn): Promise<string[]> {
  const tool = trial.tools.find(({ name }) => name === turn.tool);
  if (!tool || tool.writeCapable === false) return ['there is no such write tool'];
  const gate = createGate({ ...trial.gate, docket: new MemoryDocket(), delivery: undefined });
  const at = (trial.gate.clock?.now() ?? new Date()).toISOString();
  const ctx: TurnContext = {
    tenantId: 'trial',
    conversationId: 'trial',
    channel: 'trial',
    principal: null,
    ...turn.context,
    turn: { utterance: turn.utterance, messageId: 'trial', at },
  };
  const result = await gate.wrap(tool, ctx).execute(turn.args);
  if (result.kind === 'error') return [`${result.code}: ${result.message}`];
  const fields = result.kind === 'write' ? result.card.affidavit.fields : [];
  return fields
    .filter((field) => isEmpty(field) && (field.isMandatory || !turn.mayBeEmpty?.includes(field.name)))
    .map(({ name }) => `nothing vouches for "${name}"`);
}
