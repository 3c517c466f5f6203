// Compares what the agents were told with what the target and the audit log hold.
import { setTimeout as sleep } from 'node:timers/promises';
import { openStorage } from '../../dist/stores/open-storage.js';
import { onPostgres } from '../../test/support/databases.js';
import type { Comparison } from '../measure.js';
import { accountsOf, ROWS_OF_A_STEP } from './bank.js';
import type { Client } from './client.js';
import type { Site } from './site.js';
import { type ChangeSet, markIn, type Read } from './traffic.js';

const CATCH_UP_MS = 30_000;

export async function checkWrites(
  site: Site,
  client: Client,
  sets: readonly ChangeSet[],
): Promise<Comparison> {
  const approved = sets.filter(({ decision }) => decision === 'approve');
  const deadline = performance.now() + CATCH_UP_MS;
  let reported = 0;
  for (const { entryId } of approved) {
    const execution = async () =>
      (await client.api(site.gateways[0].origin, site.reviewer, `entries/${entryId}`)).data?.execution;
    let found = await execution();
    for (
      ;
      (found ?? 'unexecuted') === 'unexecuted' && performance.now() < deadline;
      found = await execution()
    )
      await sleep(200);
    if (found === 'executed') reported++;
  }

  const ask = (sql: string) => onPostgres(site.target.server.url, sql);
  const counts = await ask('SELECT batch, count(*)::int FROM postings GROUP BY batch');
  const posted = new Map<number, number>(counts.map(({ batch, count }) => [batch, count]));
  const excess = sets.map(
    ({ batch, decision }) => (posted.get(batch) ?? 0) - (decision === 'approve' ? ROWS_OF_A_STEP : 0),
  );
  const [lost, doubled] = [
    excess.filter((rows) => rows < 0).length,
    excess.filter((rows) => rows > 0).length,
  ];
  const credits = approved.flatMap(({ batch, shop }) => accountsOf(batch, shop));
  const wrongBalances = (await ask('SELECT id, balance FROM accounts')).filter(
    ({ id, balance }) => balance !== credits.filter((credited) => credited === id).length,
  ).length;
  const undecided = sets.filter(({ decision }) => !decision).length;
  return {
    name: 'Change sets',
    ours: `${reported} executed; ${lost} lost, ${doubled} doubled or unapproved, ${wrongBalances} wrong balances`,
    baseline: `${approved.length} approved, ${sets.length - approved.length - undecided} rejected, ${undecided} never decided`,
    target: 'each approved one runs once, and no other',
    met: reported > 0 && reported === approved.length && lost + doubled + wrongBalances + undecided === 0,
  };
}

/** The gateways must have stopped, which stores their last records. */
export async function checkAudit(site: Site, reads: readonly Read[]): Promise<Comparison[]> {
  const storage = await openStorage(site.docket.server.url);
  const records = new Map<number, number>();
  const digests = new Set<string | null>();
  for await (const record of storage.audit.export()) {
    if (!('kind' in record) || record.kind !== 'read') continue;
    const mark = markIn(record.detail.sql);
    records.set(mark, (records.get(mark) ?? 0) + 1);
    digests.add(record.contractDigest);
  }
  const { ok } = await storage.audit.verify();
  await storage.close();
  const counts = reads.filter(({ ending }) => ending === 'ok').map(({ mark }) => records.get(mark) ?? 0);
  const missing = counts.filter((count) => count === 0).length;
  const twice = counts.filter((count) => count > 1).length;
  return [
    {
      name: 'Audit records',
      ours: `${missing} missing, ${twice} stored twice, chain ${ok ? 'sound' : 'broken'}`,
      baseline: `${counts.length} reads answered`,
      target: 'none missing',
      met: ok && counts.length > 0 && missing === 0,
    },
    {
      name: 'Contracts that reads ran under',
      ours: String(digests.size),
      baseline: `${site.editions()} written`,
      target: 'all',
      met: digests.size === site.editions(),
    },
  ];
}
