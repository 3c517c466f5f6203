import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { freshSqliteDocket, manualClock, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

/** Acme has an old rejection, an old unexecuted approval and a fresh pending entry; globex an old rejection. */
async function filled() {
  const url = await freshSqliteDocket();
  const clock = manualClock(new Date(Date.now() - 100 * 86_400_000).toISOString());
  const storage = await openForTest(url, { clock });
  const past = createGate({ docket: storage.docket, clock, authorization: allowAll });
  const gate = createGate({ docket: storage.docket, authorization: allowAll });
  await past.decide(await fileOne(past, proposalOf(1)), { kind: 'reject', reason: 'No.' }, turnOf());
  await past.decide(await fileOne(past, proposalOf(2)), { kind: 'approve' }, turnOf());
  await fileOne(gate, proposalOf(3));
  await past.decide(
    await fileOne(past, proposalOf(4, {}, { city: 'Tromso' }), 'globex'),
    { kind: 'reject', reason: 'No.' },
    turnOf('globex'),
  );
  await storage.audit.flush();
  const run = (args: string[], env?: Record<string, string>) =>
    countersign(['docket', ...args, '--docket', url], { env });
  return { url, storage, gate, run, left: () => gate.count({ allTenants: true }) };
}

describe('countersign docket export', () => {
  it('prints a line for each entry of the tenant, in filing order', async () => {
    const { run } = await filled();
    const statuses = async (...args: string[]) =>
      (await run(['export', ...args])).stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).status);
    expect(await statuses('--tenant', 'acme')).toEqual(['rejected', 'approved', 'pending']);
    expect(await statuses('--all-tenants', '--status', 'rejected')).toEqual(['rejected', 'rejected']);
  });

  it('prints CSV in which no value is a formula or loses a digit', async () => {
    const { gate, run } = await filled();
    const marked = [
      '=1+1',
      '+47 555',
      '-1+1',
      '@SUM(A1)',
      '\t=1',
      ' =1',
      "'quoted",
      '00501',
      '9007199254740993',
      '1e5',
    ];
    const plain = ['Tromsø, "north"\r\n=1', '-12.50', '0.5', '42'];
    const values = Object.fromEntries([...marked, ...plain].map((value, index) => [`f${index}`, value]));
    const id = await fileOne(gate, proposalOf(9, {}, values), 'default');
    await gate.decide(id, { kind: 'approve', amendments: { f0: 'two' } }, turnOf('default'));
    const { stdout } = await run(['export', '--format', 'csv']);
    expect(stdout.startsWith('\ufeffentry_id,')).toBe(true);

    const path = join(scratchFolder(), 'docket.csv');
    await writeFile(path, stdout);
    const reader = await (await DuckDBInstance.create()).connect();
    const rows = (
      await reader.runAndReadAll('FROM read_csv($1, all_varchar = true)', [path])
    ).getRowObjects();
    expect(rows.map((row) => row.proposed_value)).toEqual([...marked.map((value) => `'${value}`), ...plain]);
    expect(rows[0]).toMatchObject({
      entry_id: id,
      decided_by: 'ana',
      approved_value: 'two',
      source: 'UserStated',
    });
  });
});

describe('countersign docket purge', () => {
  it.each([
    [['--yes'], 'Say what to remove'],
    [['--older-than', '90d'], 'Add --yes'],
    [['--tenant', 'globex'], '1 entry, its tokens'],
    [['--tenant', 'acme', '--yes'], 'has 2 entries pending or not yet executed'],
    [['--tenant', 'globex', '--older-than', '', '--yes'], 'takes an age'],
    [['--older-than', '90', '--yes'], 'takes an age'],
    [['--older-than', '2020-02-30', '--yes'], 'takes an age'],
    [['--older-than', '9999-01-01', '--yes'], 'takes an age'],
    [['--older-than', '1d', '--tenant', 'acme', '--audit', '--yes'], 'share one chain'],
  ])('removes nothing for %j, whatever the environment says', async (args, cause) => {
    const { run, left } = await filled();
    const refused = await run(['purge', ...args], { COUNTERSIGN_TENANT: 'globex', COUNTERSIGN_YES: '1' });
    expect([refused.status, refused.stderr, await left()]).toEqual([2, expect.stringContaining(cause), 4]);
  });

  it('removes old settled entries, keeps open ones, and does not let a removed one be filed again', async () => {
    const { run, gate, storage, left } = await filled();
    expect((await run(['purge', '--older-than', '90d', '--tenant', 'globex', '--yes'])).stdout).toBe(
      'Removed 1 entry.\n',
    );
    const { stdout } = await run(['purge', '--older-than', '90d', '--audit', '--yes', '--json']);
    expect([JSON.parse(stdout), await left()]).toEqual([{ entries: 1, auditRecords: 4 }, 2]);
    await expect(fileOne(gate, proposalOf(1))).rejects.toMatchObject({ code: 'entry-retired' });
    expect((await storage.audit.verify()).ok).toBe(true);
  });

  it('counts the idle conversations that it removes', async () => {
    const { url, run } = await filled();
    const { conversation } = await openForTest(url, { clock: manualClock('2020-01-01T00:00:00Z') });
    const place = { tenantId: 'initech', conversationId: 'c-1', owner: '', waiting: async () => [] };
    await conversation(place).append(['Hello']);
    const { stdout } = await run(['purge', '--older-than', '90d', '--tenant', 'initech', '--yes']);
    expect(stdout).toBe('Removed 0 entries and 1 conversation.\n');
  });

  it("leaves none of a purged tenant's values in the files", async () => {
    const { url, run, storage, left } = await filled();
    const place = { tenantId: 'globex', conversationId: 'c-1', owner: '', waiting: async () => [] };
    await storage.conversation(place).append(['I live in Tromso.']);
    expect((await run(['purge', '--tenant', 'globex', '--yes'])).stdout).toBe('Removed 1 entry.\n');
    expect([await left(), (await storage.audit.verify()).ok]).toEqual([3, true]);
    const folder = dirname(url.slice('sqlite:'.length));
    const bytes = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join();
    expect([bytes.includes('Oslo'), bytes.includes('Tromso')]).toEqual([true, false]);
  });
});
