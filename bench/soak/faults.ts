import { setTimeout as sleep } from 'node:timers/promises';
import type { Site } from './site.js';

/** An outage is taken to end this long after its server answers again, or after its connections went silent. */
export const RECOVERY_MS = 4000;
const ROUND_MS = 110_000;

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A reload is no outage: the reads around it count. */
const faultsOf = ({ target, docket, gateways, editContract }: Site) => [
  { name: 'the target restarts', isOutage: true, strike: () => target.server.restart() },
  { name: 'the contract is edited', isOutage: false, strike: editContract },
  { name: "the target's connections go silent", isOutage: true, strike: () => target.relay.silence() },
  { name: 'the Docket restarts', isOutage: true, strike: () => docket.server.restart() },
  {
    name: 'the contract is edited, with SIGHUP',
    isOutage: false,
    strike() {
      editContract();
      for (const { pid } of gateways) if (pid) process.kill(pid, 'SIGHUP');
    },
  },
  { name: "the Docket's connections go silent", isOutage: true, strike: () => docket.relay.silence() },
];

/** Spreads rounds of every fault over that time, and gives the outages. */
export async function strikeFor(site: Site, ms: number): Promise<Span[]> {
  const faults = Array.from({ length: Math.max(1, Math.round(ms / ROUND_MS)) }, () => faultsOf(site)).flat();
  const begin = performance.now();
  const until = (share: number) => sleep(Math.max(0, begin + share * ms - performance.now()));
  const outages: Span[] = [];
  for (const [index, { name, isOutage, strike }] of faults.entries()) {
    await until((index + 0.25) / faults.length);
    console.log(`  ${name}`);
    const start = performance.now();
    await strike();
    if (isOutage) outages.push({ start, end: performance.now() + RECOVERY_MS });
  }
  await until(1);
  return outages;
}
