import { randomUUID } from 'node:crypto';
import { createGate } from '../../dist/gate/index.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from '../../test/stores/proposals.js';
import { type Comparison, takeTurns } from '../measure.js';
import { openBare } from './bare-driver.js';

const PER_ROUND = 200;
const ROUNDS = { warmUp: 5, rounds: 11 };
const ADDRESS = { street: 'Storgata 12', city: 'Oslo', postalCode: '0155' };

export async function compareRates(store: string, freshUrl: () => Promise<string>): Promise<Comparison[]> {
  return [...(await compareWith(1, store, freshUrl)), ...(await compareWith(20, store, freshUrl))];
}

/** Through the gate, with the chaining of audit events inside our time. The bare driver gets as many callers. */
async function compareWith(
  callers: number,
  store: string,
  freshUrl: () => Promise<string>,
): Promise<Comparison[]> {
  const { docket, audit, close } = await openStorage(await freshUrl());
  const gate = createGate({ docket, authorization: allowAll });
  const bare = await openBare(await freshUrl());
  await bare.run('CREATE TABLE entries (id text PRIMARY KEY, body text NOT NULL)');

  const sample = await fileOne(gate, proposalOf('sample', {}, ADDRESS));
  const filed = await docket.get('acme', sample);
  await gate.decide(sample, { kind: 'approve' }, turnOf());
  const decided = await docket.get('acme', sample);

  const [ids, bareIds]: [string[], string[]] = [[], []];
  const round = (step: () => unknown, last?: () => unknown) => async () => {
    const caller = async () => {
      for (let n = 0; n < PER_ROUND / callers; n++) await step();
    };
    await Promise.all(Array.from({ length: callers }, caller));
    await last?.();
  };
  const flush = () => audit.flush();
  const bareInsert = () => {
    const id = randomUUID();
    bareIds.push(id);
    return bare.run('INSERT INTO entries VALUES ($1, $2)', id, JSON.stringify(filed));
  };
  let [plain, capped] = [0, 0];
  const fileCapped = () => {
    const labels = { proposer: `agent-${++capped % 100}` };
    return fileOne(gate, proposalOf(`capped-${capped}`, { maxPending: 50, labels }, ADDRESS));
  };
  const filing = await takeTurns(
    {
      ours: round(async () => ids.push(await fileOne(gate, proposalOf(++plain, {}, ADDRESS))), flush),
      capped: round(fileCapped, flush),
      bare: round(bareInsert),
    },
    ROUNDS,
  );
  const deciding = await takeTurns(
    {
      ours: round(() => gate.decide(ids.shift() ?? '', { kind: 'approve' }, turnOf()), flush),
      bare: round(() =>
        bare.run(
          'UPDATE entries SET body = $2 WHERE id = $1',
          bareIds.shift() ?? '',
          JSON.stringify(decided),
        ),
      ),
    },
    ROUNDS,
  );
  await close();
  await bare.close();

  const rate = (ms: number) => `${Math.round((PER_ROUND * 1000) / ms)}/s`;
  const compare = (name: string, ours: number, baseline: number): Comparison => ({
    name: `${name}, ${callers === 1 ? 'one caller' : `${callers} callers`}, ${store}`,
    ours: rate(ours),
    baseline: `${rate(baseline)}, the bare driver`,
    target: `at least half the rate: ${(baseline / ours).toFixed(2)}`,
    met: baseline / ours >= 0.5,
  });
  return [
    compare('Filing', filing.ours, filing.bare),
    compare('Filing under a cap on pending entries', filing.capped, filing.bare),
    compare('Deciding', deciding.ours, deciding.bare),
  ];
}
