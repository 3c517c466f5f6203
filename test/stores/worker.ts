// Another process on the same Docket. It does what its parent's messages say, and answers each.
import { createGate } from '../../src/gate/index.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { AT, allowAll, fileOne, policyOf, proposalOf, turnOf } from './proposals.js';

let now = new Date(AT);
const clock = { now: () => now };
let gate: ReturnType<typeof createGate>;

const lostTo = (error: unknown) => {
  if (error instanceof Refusal) return [];
  throw error;
};

const jobs = {
  async open(url: string) {
    gate = createGate({ docket: (await openStorage(url)).docket, clock, authorization: allowAll });
  },
  approve: (id: string) => gate.decide(id, { kind: 'approve' }, turnOf()).then(() => ['approved'], lostTo),
  reject: (id: string) =>
    gate.decide(id, { kind: 'reject', reason: 'No.' }, turnOf()).then(() => ['rejected'], lostTo),
  async sweep(at: string) {
    now = new Date(at);
    return (await gate.expireDue({ allTenants: true }, 10)).expired.map(() => 'expired');
  },
  /** Files 20 entries at once, under an order that may fire 7 times. */
  async fileUnderCap(prefix: string) {
    const order = policyOf({
      requirement: 'StandingOrder',
      claims: { counters: [{ key: 'today', max: 7 }] },
    });
    await Promise.all(
      Array.from({ length: 20 }, (_, n) => fileOne(gate, proposalOf(`${prefix}${n}`, order))),
    );
  },
  /** Tries 20 filings at once, for a proposer who may have 5 pending. */
  async flood(prefix: string) {
    const capped = { maxPending: 5 };
    await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        fileOne(gate, proposalOf(`${prefix}${n}`, capped), 'globex').catch(lostTo),
      ),
    );
  },
  /** Files and approves until it is killed, reporting each step once it is acknowledged. */
  async load(prefix: string) {
    for (let n = 0; ; n++) {
      const id = await fileOne(gate, proposalOf(`${prefix}${n}`));
      process.send?.({ acknowledged: [id, 'proposal'] });
      await jobs.approve(id);
      process.send?.({ acknowledged: [id, 'decision'] });
    }
  },
};

export type Job = keyof typeof jobs;

process.on('message', async ([job, argument]: [Job, string]) =>
  process.send?.({ result: (await jobs[job](argument)) ?? null }),
);
process.on('disconnect', () => process.exit());
process.send?.({ result: 'ready' });
