import { execFileSync } from 'node:child_process';
import { openStorage } from '../../dist/stores/open-storage.js';
import { startServe } from '../../test/support/serve.js';
import { type Comparison, median } from '../measure.js';
import { AGENTS, recordCall, runAgents } from './agents.js';

const SECONDS = Number(process.env.COUNTERSIGN_BENCH_SECONDS ?? 60);
const TURNS = Math.ceil(SECONDS / 9);

const megabytesOf = (pid?: number) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

/** Half of its agents are current clients, and half older ones. */
async function serveAgents(flags: string[], docket: string) {
  const storage = await openStorage(docket);
  const tokens: string[] = [];
  while (tokens.length < AGENTS)
    tokens.push(
      (await storage.tokens.create({ role: 'agent', name: `agent-${tokens.length}`, tenant: 'default' }))
        .token,
    );
  await storage.close();
  const server = await startServe([...flags, '--docket', docket]);
  const [token = ''] = tokens;
  const calls = [
    await recordCall(server.origin, token, 'auto'),
    await recordCall(server.origin, token, 'legacy'),
  ];
  return {
    ...server,
    readsMade: calls.length,
    run: (seconds: number) => runAgents(server.origin, tokens, calls, seconds),
  };
}

export async function soak(flags: string[], docket: string): Promise<Comparison[]> {
  const server = await serveAgents(flags, docket);
  const idle = megabytesOf(server.pid);
  const samples: number[] = [];
  const sampler = setInterval(() => samples.push(megabytesOf(server.pid)), SECONDS * 25);
  const { reads, perSecond, errors, refusedForRate } = await server.run(SECONDS);
  clearInterval(sampler);
  await server.stop();

  const storage = await openStorage(docket);
  let recorded = 0;
  for await (const record of storage.audit.export())
    if ('kind' in record && record.kind === 'read') recorded++;
  const { ok } = await storage.audit.verify();
  await storage.close();

  const quarter = (n: number) =>
    median(samples.slice((samples.length * (n - 1)) / 4, (samples.length * n) / 4));
  const peak = Math.max(...samples);
  const served = reads + server.readsMade;
  return [
    {
      name: `${AGENTS} agents for ${SECONDS} s, PostgreSQL`,
      ours: `${Math.round(perSecond)} reads/s, ${errors} errors, ${refusedForRate} rate refusals`,
      baseline: 'none',
      target: 'no error',
      met: errors === 0 && reads > 0,
    },
    {
      name: 'Audit records of those reads',
      ours: `${recorded}, chain ${ok ? 'sound' : 'broken'}`,
      baseline: `${served} reads answered`,
      target: 'none lost',
      met: ok && recorded === served,
    },
    {
      name: "The server's memory meanwhile",
      ours: `peak ${Math.round(peak)} MB; second quarter ${Math.round(quarter(2))}, last ${Math.round(quarter(4))}`,
      baseline: `${Math.round(idle)} MB idle`,
      target: `under 300 MB, and within 10% from the second quarter to the last: ${(quarter(4) / quarter(2)).toFixed(2)}`,
      met: peak < 300 && quarter(4) <= 1.1 * quarter(2),
    },
  ];
}

export async function compareAudit(
  store: string,
  flags: string[],
  freshDocket: () => Promise<string>,
): Promise<Comparison> {
  const on = await serveAgents(flags, await freshDocket());
  const off = await serveAgents([...flags, '--no-audit-reads'], await freshDocket());
  const turns: { on: number; off: number }[] = [];
  const rateOf = async (server: typeof on) => {
    const { perSecond, errors } = await server.run(Math.max(1, SECONDS / 40));
    if (errors > 0) throw new Error(`${errors} reads failed`);
    return perSecond;
  };
  try {
    for (let turn = -2; turn < TURNS; turn++) {
      const rates = { on: await rateOf(on), off: await rateOf(off) };
      if (turn >= 0) turns.push(rates);
    }
  } finally {
    await Promise.all([on.stop(), off.stop()]);
  }
  const ratio = median(turns.map((rates) => rates.on / rates.off));
  return {
    name: `Reads with the audit log on, ${store} Docket`,
    ours: `${Math.round(median(turns.map((rates) => rates.on)))}/s`,
    baseline: `${Math.round(median(turns.map((rates) => rates.off)))}/s with it off`,
    target: `at least 85%: ${Math.round(ratio * 100)}%`,
    met: ratio >= 0.85,
  };
}
