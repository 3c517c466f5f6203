import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { AuditEvent, AuditKind } from '../../src/audit/audit-log.js';
import { summarise } from '../../src/audit/summary/summarise.js';
import { periodOf } from '../../src/cli/audit/period.js';
import type { JsonObject } from '../../src/common/json.js';
import { append, draftOf, lockHead } from '../../src/stores/audit/append.js';
import { openDatabase } from '../../src/stores/sql/open-database.js';
import { projectRoot } from '../support/needs.js';
import { collect, describeOnEachStore, freshSqliteDocket, openForTest } from '../support/storage.js';

const minute = (count: number) => new Date(Date.parse('2026-09-04T00:00:00Z') + count * 60_000);

function event(at: number, kind: AuditKind, detail: JsonObject, more: Partial<AuditEvent> = {}): AuditEvent {
  const who = { tenant: 'acme', principal: 'support', contractDigest: null, entryId: null };
  return { at: minute(at).toISOString(), kind, ...who, detail, ...more };
}

function entry(entryId: string, tool: string, proposed: number, decided: number, decision: JsonObject) {
  return [
    event(proposed, 'proposal', { tool, status: 'pending' }, { entryId }),
    event(decided, 'decision', { tool, status: 'approved', ...decision }, { entryId, principal: 'ana' }),
  ];
}

async function logOf(url: string, events: readonly AuditEvent[]) {
  const database = await openDatabase(url, true);
  await database.transaction(function* () {
    yield* append(yield* lockHead(database), events.map(draftOf));
  });
  await database.close();
  return (await openForTest(url)).audit;
}

describeOnEachStore('the log by time', (freshUrl) => {
  it('gives exactly the records of a period, in order, though clocks jump and thousands share an instant', async () => {
    const minutes = [5, 900, 1, ...Array<number>(20_500).fill(10), 2, 20, 11, 10, 30];
    const events = minutes.map((at, place) =>
      event(at, place % 2 ? 'read' : 'refusal', {}, { principal: place % 3 ? 'support' : 'other' }),
    );
    const audit = await logOf(await freshUrl(), events);
    const seqs = async (filter: Parameters<typeof audit.export>[1]) =>
      (await collect(audit.export(undefined, filter))).map(({ seq }) => seq);
    const expected = (keeps: (at: number, place: number) => boolean) =>
      minutes.flatMap((at, place) => (keeps(at, place) ? place + 1 : []));

    expect(await seqs({ from: minute(2), until: minute(20) })).toEqual(expected((at) => at >= 2 && at < 20));
    expect(await seqs({ until: minute(2) })).toEqual([3]);
    expect(await seqs({ from: minute(901) })).toEqual([]);
    expect(await seqs({ from: minute(11), kinds: ['read'], principal: 'support' })).toEqual(
      expected((at, place) => at >= 11 && place % 2 === 1 && place % 3 > 0),
    );
  });
});

describe('a summary', () => {
  it("counts the first release's reads under the tables that their queries name", async () => {
    const audit = await logOf(await freshSqliteDocket(), [
      event(0, 'read', { tool: 'run_query', sql: 'WITH c AS (SELECT * FROM Film) SELECT * FROM c, actor' }),
      event(1, 'read', { tool: 'run_query', sql: 'SELECT `a` FROM `film` JOIN public.film f USING (id)' }),
      event(2, 'read', { tool: 'preview_table', schema: 'public', table: 'actor' }, { principal: null }),
      event(3, 'read', { tool: 'run_query', sql: 'SELECT (1', sqlLength: 30_000 }),
      event(4, 'refusal', {
        tool: 'run_query',
        sql: 'SELECT x FROM film',
        kind: 'blocked',
        code: 'blocked-column',
      }),
      event(65, 'read', { tables: ['public.film'], database: 'postgres:db/pagila' }),
      event(66, 'read', { tables: ['public.film'], database: 'postgres:db/pagila' }, { tenant: 'globex' }),
    ]);
    const { tables, refused, hours } = await summarise(audit, { tenant: 'acme' });
    expect(tables.map(({ table, reads, reader_count }) => [table, reads, reader_count])).toEqual([
      ['public.film', 3, 1],
      ['public.actor', 2, 2],
      ['(unknown)', 1, 1],
    ]);
    expect(refused).toEqual([
      { kind: 'blocked', code: 'blocked-column', rule: null, count: 1, callers: 1, message: null },
    ]);
    expect(hours.map(({ reads, refusals }) => [reads, refusals])).toEqual([
      [4, 1],
      [1, 0],
    ]);
  });

  it('times an approval from its proposal, however long before the period that was', async () => {
    const events = [
      ...entry('old', 'move', -2000, 10, {}),
      ...entry('two', 'move', 1, 4, {}),
      event(2, 'decision', { tool: 'move', status: 'pending', decision: 'approve' }, { entryId: 'two' }),
      ...entry('fixed', 'refund', 5, 5.5, { amended: ['amount'] }),
      ...entry('order', 'refund', 6, 6, { standingOrder: { id: 'small' } }),
      ...entry('no', 'note', 7, 8, { status: 'rejected' }),
      ...entry('yes', 'note', 7, 27, {}),
      event(30, 'proposal', { tool: 'move', undoes: 'two' }, { entryId: 'undo' }),
      event(31, 'decision', { tool: 'move', status: 'rejected' }, { entryId: 'undo' }),
    ].sort((a, b) => a.at.localeCompare(b.at));
    const { approvals, writes } = await summarise(await logOf(await freshSqliteDocket(), events), {
      from: minute(0),
    });
    expect(approvals).toMatchObject({ count: 4, median_seconds: 690, longest_seconds: 2010 * 60 });
    expect(approvals.histogram.map(({ count }) => count)).toEqual([1, 1, 0, 1, 0, 0, 1]);
    expect(writes).toMatchObject([
      { tool: 'note', approved_unchanged: 1, rejected: 1, always_approved_unchanged: false },
      { tool: 'refund', corrected: 1, by_standing_order: 1, always_approved_unchanged: false },
      { tool: 'move', proposed: 1, approved_unchanged: 2, rejected: 0, always_approved_unchanged: true },
    ]);
  });

  it('reads the Docket that the first release stored', async () => {
    const url = await freshSqliteDocket();
    copyFileSync(
      join(projectRoot, 'test/stores/fixtures/format-1/docket.sqlite'),
      url.slice('sqlite:'.length),
    );
    const { audit } = await openForTest(url, { create: false });
    expect(await summarise(audit, { tenant: 'acme', from: minute(0) })).toMatchObject({
      reads: 1,
      approvals: { count: 2 },
      writes: [{ approved_unchanged: 1, corrected: 1, rejected: 1, withdrawn: 1, by_standing_order: 1 }],
    });
  });
});

it.each(['7', 'week', '', '2026-02-30', '2026-01-31T09:00', '-1d'])(
  '--since %j is refused',
  async (since) => {
    await expect(periodOf({ since })).rejects.toThrow(/^--since takes an age/);
  },
);
