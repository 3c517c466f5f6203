import type { Docket } from '../../docket/docket.js';
import type { Gate } from '../../gate/gate.js';
import { canonicalHash } from '../../protocol/canonical.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { decisionResultOf } from '../../protocol/notification.js';
import type { AdapterDriver } from './adapter-driver.js';
import type { Expectation, Fixture } from './fixture.js';
import { differs, lacks, type Mismatch, match, statesAFact } from './mismatch.js';
import { observedCard, observedEntry } from './observed.js';
import { observedCall } from './observed-call.js';
import { Stage } from './stage.js';
import type { StepResult } from './step-result.js';
import { refusalOf, runStep } from './steps.js';
import type { Suite } from './suite.js';

/** `docket` must be empty, and is left so. */
export async function runFixture(
  suite: Suite,
  { given, expect }: Fixture,
  docket: Docket,
  driver?: AdapterDriver,
): Promise<Mismatch[]> {
  const faults = documentFaults(suite, expect);
  if (faults.length > 0) return faults;
  const stage = new Stage(suite, given, docket, driver);
  try {
    const [result, observed] = await play(stage);
    const { error, telemetry, telemetryAbsent, ...clauses } = expect;
    // `outcome` takes the place of `error`.
    const statesOutcome = clauses.outcome !== undefined;
    return [
      ...stage.mismatches,
      ...(statesOutcome ? [] : differs('thrown', null, result.thrown ?? null)),
      ...(statesOutcome && !error
        ? []
        : differs('error.code', error?.code ?? null, result.refusal?.code ?? null)),
      ...lacks('error.messageContains', error?.messageContains ?? '', result.refusal?.message ?? ''),
      ...(telemetry ?? []).flatMap((key) => differs(`telemetry[${key}]`, true, stage.emitted.has(key))),
      ...(telemetryAbsent ?? []).flatMap((key) =>
        differs(`telemetryAbsent[${key}]`, true, !stage.emitted.has(key)),
      ),
      ...match('', clauses, { ...observed, store: await storeCounts(stage) }),
    ];
  } finally {
    for (const tenantId of stage.tenants) await docket.purge(tenantId);
  }
}

function documentFaults(suite: Suite, expect: Expectation): Mismatch[] {
  if (!statesAFact(expect)) return [{ at: 'expect', expected: 'at least one fact', actual: expect }];
  return [...(expect.telemetry ?? []), ...(expect.telemetryAbsent ?? [])]
    .filter((key) => !suite.telemetryKeys.has(key))
    .map((key) => ({ at: 'expect.telemetry', expected: 'a key of the registry', actual: key }));
}

/** The final step's result, and what the clauses of `expect` are checked against. */
async function play(stage: Stage): Promise<[StepResult, object]> {
  let gate: Gate;
  try {
    gate = stage.buildGate();
  } catch (error) {
    return [refusalOf(error), {}];
  }
  const { prior = [], step, ctx } = stage.given;
  for (const [index, earlier] of prior.entries()) {
    const { refusal, thrown } = await runStep(stage, gate, earlier);
    if (earlier.kind === 'adapter-call' && earlier.gate !== 'absent')
      stage.note(differs(`given.prior[${index}].thrown`, null, thrown ?? null));
    stage.note(differs(`given.prior[${index}].refusal`, earlier.refusal ?? null, refusal?.code ?? null));
  }
  const result = await runStep(stage, gate, step);
  if (step.refusal !== undefined)
    stage.note(differs('given.step.refusal', step.refusal, result.refusal?.code ?? null));
  await checkEveryEntry(stage, gate);

  const read = async (entryId: string | undefined): Promise<DocketEntry | null> =>
    entryId === undefined ? null : gate.get(entryId, ctx);
  const subject = await read(result.entryId ?? stage.lastFiled);
  const superseded = await read(stage.lastSuperseded);
  const observed = {
    found: subject !== null,
    entry: subject && observedEntry(subject),
    canonicalHash: subject && canonicalHash(subject),
    superseded: superseded && observedEntry(superseded),
    card: result.card ? observedCard(result.card) : null,
    expired: result.expired ?? null,
    page: result.page ?? null,
    entries: await stage.docket.count({ tenantId: result.tenantId ?? stage.enter(step).tenantId }, stage.now),
    hostExecuteRan: stage.adapter?.hostRan,
    ...observedCall(result),
  };
  return [result, observed];
}

async function checkEveryEntry(stage: Stage, gate: Gate): Promise<void> {
  for await (const { entry } of gate.export({ allTenants: true })) {
    stage.validate('docket-entry', entry);
    if (entry.status !== 'pending') stage.validate('decision-result', decisionResultOf(entry));
    if (entry.attestation)
      stage.note(differs('attestation.entryId', entry.entryId, entry.attestation.entryId));
  }
}

async function storeCounts({ docket, given, now }: Stage): Promise<object> {
  const { tenantId } = given.ctx;
  return {
    count: await docket.count({ tenantId }, now),
    pending: await docket.count({ tenantId, status: 'pending' }, now),
    approvedUnexecuted: await docket.count({ tenantId, unexecuted: true }, now),
  };
}
