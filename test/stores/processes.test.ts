import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { MIGRATIONS } from '../../src/stores/sql/migrations.js';
import type { EntryChange } from '../../src/stores/storage.js';
import { collect, describeOnEachStore, manualClock, onDocket, openForTest } from '../support/storage.js';
import { AT, fileOne, policyOf, proposalOf } from './proposals.js';
import type { Job } from './worker.js';

async function startWorker() {
  const child = fork(new URL('worker.ts', import.meta.url), { execArgv: ['--import', 'tsx'] });
  const closed = once(child, 'close');
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  onTestFinished(kill);
  const acknowledged: [id: string, kind: string][] = [];
  let pending = { resolve: (_result: string[]) => {}, reject: (_error: Error) => {} };
  const answer = () =>
    new Promise<string[]>((resolve, reject) => {
      pending = { resolve, reject };
    });
  child.on('message', (message: { result: string[] } | { acknowledged: [string, string] }) =>
    'result' in message ? pending.resolve(message.result) : acknowledged.push(message.acknowledged),
  );
  child.on('exit', () => pending.reject(new Error('the worker ended')));
  await answer();
  const run = (job: Job, argument: string) => {
    child.send([job, argument]);
    return answer();
  };
  return { run, kill, acknowledged };
}

/** Three workers that open the Docket at the same moment. */
async function workersOn(url: string) {
  const workers = await Promise.all([startWorker(), startWorker(), startWorker()]);
  await Promise.all(workers.map(({ run }) => run('open', url)));
  return workers;
}

describeOnEachStore('several processes', (freshUrl) => {
  it('migrate once, and give each of 1,000 entries, raced by two deciders and the sweeper, one outcome', async () => {
    const url = await freshUrl();
    const [approver, rejecter, sweeper] = await workersOn(url);
    expect(await onDocket(url, 'SELECT format FROM countersign.migrations ORDER BY 1')).toEqual(
      MIGRATIONS.map((_, index) => ({ format: index + 1 })),
    );
    const { docket, audit } = await openForTest(url);
    const gate = createGate({ docket, clock: manualClock(AT) });

    const winners = new Map<string, string[]>();
    for (let n = 1; n <= 1000; n++) {
      const id = await fileOne(
        gate,
        proposalOf(n, policyOf({ requirement: 'ReviewerConfirmation', ttlMs: n })),
      );
      // By the sweeper's clock the entry is due, and by the deciders' it is not.
      const deadline = new Date(Date.parse(AT) + n).toISOString();
      const racers = [
        () => approver.run('approve', id),
        () => rejecter.run('reject', id),
        () => sweeper.run('sweep', deadline),
      ];
      const results = await Promise.all(racers.map((_, index) => racers[(index + n) % 3]?.() ?? []));
      winners.set(id, results.flat());
    }

    const stored = await collect(gate.export({ tenantId: 'acme' }));
    expect(new Map(stored.map(({ entry }) => [entry.entryId, [entry.status]]))).toEqual(winners);
    const outcomes = (await collect(audit.export())).flatMap((record) =>
      'kind' in record && record.kind !== 'proposal' ? [[record.entryId, [record.detail.status]]] : [],
    );
    expect(outcomes.sort()).toEqual([...winners].sort());
    expect(await audit.verify()).toMatchObject({ ok: true, checked: 2000 });
  });

  it("share a Standing Order's cap, and a proposer's", async () => {
    const url = await freshUrl();
    const workers = await workersOn(url);
    for (const job of ['fileUnderCap', 'flood'] as const)
      await Promise.all(workers.map(({ run }, index) => run(job, `${index}-`)));
    const gate = createGate({ docket: (await openForTest(url)).docket, clock: manualClock(AT) });
    expect([
      await gate.count({ tenantId: 'acme' }),
      await gate.count({ tenantId: 'acme', status: 'approved' }),
    ]).toEqual([60, 7]);
    expect(await gate.count({ tenantId: 'globex' })).toBe(5);
  });

  it('lose nothing acknowledged to kill -9, and a subscriber hears of all of it', async () => {
    const url = await freshUrl();
    const workers = await workersOn(url);
    const { docket, audit, subscribe } = await openForTest(url);
    const heard: EntryChange[] = [];
    await subscribe((change) => heard.push(change));
    await Promise.all(
      workers.map(async ({ run, kill, acknowledged }, index) => {
        const ended = expect(run('load', `${index}-`)).rejects.toThrow('the worker ended');
        await vi.waitUntil(() => acknowledged.length > 150 * (index + 1), { timeout: 100_000 });
        await kill();
        await ended;
      }),
    );

    const acknowledged = workers.flatMap((worker) => worker.acknowledged).map(String);
    const missingFrom = (steps: string[]) => acknowledged.filter((step) => !steps.includes(step));
    const heardSteps = () => heard.map(({ entryId, kind }) => `${entryId},${kind}`);
    await vi.waitFor(() => expect(missingFrom(heardSteps())).toEqual([]), 60_000);
    expect(new Set(heardSteps()).size).toBe(heard.length);

    // A statement that the server had in hand at the kill may still land, so the two are read until they agree.
    await vi.waitFor(async () => {
      const rows = await docket.list({ tenantId: 'acme' }, { limit: 1_000_000 }, new Date(AT));
      const stored = rows.flatMap(({ entry }) => [
        `${entry.entryId},proposal`,
        ...(entry.status === 'approved' ? [`${entry.entryId},decision`] : []),
      ]);
      expect(missingFrom(stored)).toEqual([]);
      const logged = (await collect(audit.export())).map((record) =>
        'kind' in record ? `${record.entryId},${record.kind}` : '',
      );
      expect(logged.sort()).toEqual(stored.sort());
    }, 30_000);
    expect((await audit.verify()).ok).toBe(true);
  });
});
