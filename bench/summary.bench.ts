// `audit summary` of one day in a log of a million records, beside the same day in one of 100,000.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AuditEvent } from '../dist/audit/audit-log.js';
import { summarise } from '../dist/audit/summary/summarise.js';
import { append, draftOf, lockHead } from '../dist/stores/audit/append.js';
import { openStorage } from '../dist/stores/open-storage.js';
import { openDatabase } from '../dist/stores/sql/open-database.js';
import { createDatabase } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { type Comparison, formatMs, takeTurns } from './measure.js';

const [SMALL, LARGE] = [100_000, 1_000_000];
const EACH_DAY = 5000;
const DAY_MS = 86_400_000;
const END = Date.parse('2026-01-01T00:00:00Z');
const FROM = new Date(END - DAY_MS);
const program = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** The record `ago` places from the end. Of each fifty, one proposes, one approves three hours later, and four are refused. */
function eventAt(ago: number): AuditEvent {
  const at = new Date(END - ((ago + 1) * DAY_MS) / EACH_DAY).toISOString();
  const base = {
    at,
    tenant: 'acme',
    principal: `agent-${ago % 23}`,
    contractDigest: 'sha256:0',
    entryId: null,
  };
  const entryId = `entry-${Math.floor(ago / 50)}`;
  if (ago % 50 === 0)
    return { ...base, kind: 'proposal', entryId, detail: { tool: 'refund', status: 'pending' } };
  if (ago % 50 === 1) {
    const proposed = `entry-${Math.floor(ago / 50) + 13}`;
    return { ...base, kind: 'decision', entryId: proposed, detail: { tool: 'refund', status: 'approved' } };
  }
  const table = `public.table_${ago % 41}`;
  const detail = {
    tool: 'run_query',
    sql: `SELECT id, total FROM ${table} WHERE id = ${ago}`,
    tables: [table],
  };
  return ago % 50 < 6
    ? {
        ...base,
        kind: 'refusal',
        detail: { ...detail, kind: 'blocked', code: 'blocked-column', rule: 'totals' },
      }
    : { ...base, kind: 'read', detail: { ...detail, rowCount: 1, database: 'postgres:db/shop' } };
}

async function logOf(url: string, size: number) {
  const database = await openDatabase(url, true);
  for (let left = size; left > 0; left -= EACH_DAY) {
    const drafts = Array.from({ length: EACH_DAY }, (_, place) => draftOf(eventAt(left - 1 - place)));
    await database.transaction(function* () {
      yield* append(yield* lockHead(database), drafts);
    });
  }
  await database.close();
  const storage = await openStorage(url);
  const check = ({ reads, approvals }: Awaited<ReturnType<typeof summarise>>) => {
    if (reads !== EACH_DAY * 0.88 || approvals.count !== EACH_DAY / 50)
      throw new Error(`The summary has ${reads} reads and ${approvals.count} approvals.`);
  };
  const args = [program, 'audit', 'summary', '--docket', url, '--since', FROM.toISOString(), '--json'];
  return {
    close: storage.close,
    'in the server': async () => check(await summarise(storage.audit, { from: FROM })),
    'as a command': () => check(JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))),
  };
}

async function compare(store: string, freshUrl: () => Promise<string>): Promise<Comparison[]> {
  const [small, large] = [await logOf(await freshUrl(), SMALL), await logOf(await freshUrl(), LARGE)];
  const comparisons: Comparison[] = [];
  for (const way of ['in the server', 'as a command'] as const) {
    const ms = await takeTurns({ small: small[way], large: large[way] }, { warmUp: 1, rounds: 7 });
    comparisons.push({
      name: `Summary of a day's ${EACH_DAY} records among 1,000,000, ${way}, ${store}`,
      ours: formatMs(ms.large),
      baseline: `${formatMs(ms.small)} among 100,000`,
      target: `at most twice: ${(ms.large / ms.small).toFixed(2)}`,
      met: ms.large <= 2 * ms.small,
    });
  }
  await Promise.all([small.close(), large.close()]);
  return comparisons;
}

export default async function (): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const server = await startPostgres();
  try {
    let files = 0;
    return [
      ...(await compare('SQLite', async () => `sqlite:${join(folder, `${files++}.sqlite`)}`)),
      ...(await compare('PostgreSQL', () => createDatabase(server.url))),
    ];
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
