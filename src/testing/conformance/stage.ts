import type { Docket } from '../../docket/docket.js';
import { createGate } from '../../gate/create-gate.js';
import type { Gate } from '../../gate/gate.js';
import type { TurnContext } from '../../protocol/context.js';
import type { AdapterDriver } from './adapter-driver.js';
import { AdapterSteps } from './adapter-steps.js';
import type { Fixture, GivenContext, Step } from './fixture.js';
import type { Mismatch } from './mismatch.js';
import { scriptedPorts } from './scripted.js';
import type { SchemaName, Suite } from './suite.js';

/** The state of one fixture's run. */
export class Stage {
  readonly mismatches: Mismatch[] = [];
  readonly emitted = new Set<string>();
  readonly labels = new Map<string, string>();
  /** Every tenant that a step has acted in. */
  readonly tenants = new Set<string>();
  readonly adapter: AdapterSteps | undefined;
  now: Date;
  lastFiled: string | undefined;
  lastSuperseded: string | undefined;

  constructor(
    readonly suite: Suite,
    readonly given: Fixture['given'],
    readonly docket: Docket,
    driver?: AdapterDriver,
  ) {
    this.adapter = driver && new AdapterSteps(this, driver);
    this.now = new Date(given.clock);
  }

  buildGate(): Gate {
    const gate = createGate({
      ...scriptedPorts(this.given.gate),
      docket: this.docket,
      clock: { now: () => this.now },
      telemetry: ({ key }) => this.emitted.add(key),
      delivery: {
        card: (card) => this.validate('evidence-card-request', card),
        notification: (notification) => this.validate('notification', notification),
      },
    });
    for (const { tool, category } of this.given.gate.uncovered ?? []) gate.declareUncovered(tool, category);
    return gate;
  }

  /** Moves the clock if the step says so, and returns the step's context. */
  enter(step: Step): TurnContext {
    if (step.at !== undefined) this.now = new Date(step.at);
    return this.turnOf({ ...this.given.ctx, ...step });
  }

  turnOf(given: GivenContext): TurnContext {
    const {
      tenantId,
      conversationId,
      channel,
      principal = null,
      utterance = '',
      messageId = 'msg-1',
    } = given;
    this.tenants.add(tenantId);
    return {
      tenantId,
      conversationId,
      channel,
      principal,
      turn: { utterance, messageId, at: this.now.toISOString() },
    };
  }

  note(mismatches: readonly Mismatch[]): void {
    this.mismatches.push(...mismatches);
  }

  validate(schema: SchemaName, record: unknown): void {
    this.note(this.suite.validate(schema, record));
  }
}
