// The soak: `npm run soak`, or `npm run soak -- --seconds 60`. It exits with 1 if a target is missed.
// `--pause` is an agent's mean rest between reads, in seconds. `--logs` prints the servers' warnings.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { type Comparison, tableOf } from '../measure.js';
import { checkMemory, checkReads, megabytesOf, tally } from './check-health.js';
import { checkAudit, checkWrites } from './check-records.js';
import { openClient } from './client.js';
import { strikeFor } from './faults.js';
import { type Site, startSite } from './site.js';
import { ABUSES, Traffic } from './traffic.js';

const LEAST_SECONDS = 60;
/** Shares of the run. The rest has abuse and faults. */
const [WARM_UP, QUIET] = [0.1, 0.15];

async function soak(site: Site, ms: number, pauseMs: number): Promise<Comparison[]> {
  const { gateways, agents } = site;
  const client = await openClient(gateways[0].origin, agents[0]?.token ?? '');
  const traffic = new Traffic(site, client, pauseMs);
  console.log(`${agents.length - ABUSES.length} agents read and propose, with nothing amiss`);
  traffic.startAgents();
  await sleep(WARM_UP * ms);
  const start = performance.now();
  await sleep(QUIET * ms);
  const quiet = { start, end: performance.now() };

  console.log(`${ABUSES.length} abusive agents join them`);
  traffic.startAbuse();
  const memory = gateways.map(({ pid }) => ({ pid, samples: [] as number[] }));
  const sample = () =>
    memory.map(async ({ pid, samples }) => samples.push(await megabytesOf(pid).catch(() => Number.NaN)));
  const sampler = setInterval(sample, ms / 100);
  const outages = await strikeFor(site, (1 - WARM_UP - QUIET) * ms).finally(() => clearInterval(sampler));
  await traffic.stop();

  const writes = await checkWrites(site, client, traffic.sets);
  client.close();
  const statuses = await Promise.all(gateways.map((gateway) => gateway.stop()));
  return [
    writes,
    ...(await checkAudit(site, traffic.reads)),
    ...checkReads(traffic.reads, quiet, outages),
    ...memory.map(({ samples }, index) => checkMemory(`process ${index + 1}`, samples)),
    {
      name: "The abusers' calls",
      ours: tally(traffic.abuseEndings),
      baseline: 'none',
      target: 'none',
      met: null,
    },
    {
      name: 'Exit statuses, at SIGTERM',
      ours: statuses.join(', '),
      baseline: 'none',
      target: '0',
      met: statuses.every((status) => status === 0),
    },
  ];
}

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '600' },
    pause: { type: 'string', default: '2' },
    logs: { type: 'boolean' },
  },
});
const seconds = Number(values.seconds);
if (!(seconds >= LEAST_SECONDS)) throw new Error(`--seconds must be ${LEAST_SECONDS} or more.`);

const pause = Number(values.pause);
if (!(pause > 0)) throw new Error('--pause must be a number of seconds above 0.');

const stops: (() => unknown)[] = [];
const stopAll = async () => {
  for (let stop = stops.pop(); stop; stop = stops.pop()) await stop();
};
// PostgreSQL's servers would outlive us.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => stopAll().finally(() => process.exit(1)));
try {
  const site = await startSite((stop) => stops.push(stop));
  const comparisons = await soak(site, seconds * 1000, pause * 1000);
  if (values.logs) for (const { log } of site.gateways) console.error(log());
  console.log(`\n${tableOf(comparisons)}`);
  if (comparisons.some(({ met }) => met === false)) process.exitCode = 1;
} finally {
  await stopAll();
}
