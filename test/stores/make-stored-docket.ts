// Stores a Docket of the current format under fixtures/, for every later release to open.
// Run it once for each new format, after a build: npx tsx test/stores/make-stored-docket.ts
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGate } from '../../src/gate/index.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { MIGRATIONS } from '../../src/stores/sql/migrations.js';
import { createDatabase } from '../support/databases.js';
import { findProgram, startPostgres } from '../support/local-servers.js';
import { fillWrites } from './fill-writes.js';
import { AT, allowAll, fileOne, policyOf, proposalOf, turnOf } from './proposals.js';

const HOUR = 3_600_000;

/** Puts one of everything in the Docket, and returns what a reader must find there. */
async function fill(url: string) {
  let now = Date.parse(AT);
  const clock = { now: () => new Date(now) };
  const { docket, audit, tokens, signIns, budgets, outbox, close } = await openStorage(url, { clock });
  const gate = createGate({ docket, clock, authorization: allowAll });
  const file = (...args: Parameters<typeof proposalOf>) => fileOne(gate, proposalOf(...args));
  const read = (tenant: string) =>
    audit.record({
      kind: 'read',
      tenant,
      principal: 'support',
      contractDigest: 'sha256:abc',
      detail: { sql: 'SELECT 1' },
    });

  const retired = await file('retired');
  await gate.decide(retired, { kind: 'reject', reason: 'No.' }, turnOf());
  now += HOUR;
  await gate.retention({ olderThan: clock.now() }, { allTenants: true }, 10);
  await audit.trim(clock.now());
  await read('acme');
  await read('globex');
  await gate.purge('globex');

  const expired = await file('expired');
  now += HOUR;
  await gate.decide(expired, { kind: 'approve', amendments: { city: 'Late' } }, turnOf()).catch(() => {});
  await gate.expireDue({ allTenants: true }, 10);
  await gate.resubmit(expired, turnOf());
  const executed = await file(
    'executed',
    { attachment: { reason: 'Moved.' } },
    { city: 'Tromsø\0', tags: [1, null, { a: true }] },
  );
  await gate.decide(executed, { kind: 'approve', amendments: { city: 'Bergen' } }, turnOf());
  await gate.markExecuted(executed, 'executed', null, turnOf());
  await file('undo', { undoes: executed });
  const failed = await file('failed');
  await gate.decide(failed, { kind: 'approve' }, turnOf());
  await gate.markExecuted(failed, 'failed', 'The row had changed.', turnOf());
  await gate.decide(await file('rejected'), { kind: 'reject', reason: 'No.' }, turnOf());
  await gate.withdraw(await file('withdrawn'), { reason: 'A mistake.' }, turnOf());
  await file('blocked', policyOf({ requirement: 'ReferralRequired' }));
  const claims = { once: ['invoice 98'], counters: [{ key: 'today', max: 1 }] };
  await file('ordered', { ...policyOf({ requirement: 'StandingOrder', claims }), onceKeys: claims.once });

  await outbox('hook');
  const halfApproved = await file(
    'two approvers',
    policyOf({ requirement: { kind: 'MultiParty', approvers: ['ana', 'bo'], required: 2 } }),
  );
  await gate.decide(halfApproved, { kind: 'approve' }, turnOf());
  await (await outbox('hook')).claim({ limit: 1, leaseMs: 0, expiringWithinMs: 0 });

  const ana = { role: 'reviewer', name: 'ana', tenant: 'acme', roles: ['finance'] } as const;
  const { token } = await tokens.create({ ...ana, ttlMs: HOUR });
  const agent = { role: 'agent', name: 'bot', tenant: 'acme', roles: ['manager'] } as const;
  const agentToken = (
    await tokens.create({ ...agent, contract: 'shop', attributes: { store_ids: ['1', '2'] } })
  ).token;
  await tokens.noteContract('shop');
  const link = await signIns.createLink(ana);
  const session = (await signIns.redeemLink(await signIns.createLink(ana)))?.secret;
  await budgets.charge('support', { retries: 1, tokens: 2, costUsd: 0.5 }, now, [0, now]);

  const entries = [];
  for await (const { entry, attachment, labels, links } of gate.export({ allTenants: true }))
    entries.push({ entry, attachment, labels, links });
  const { head } = await audit.verify();
  await close();
  return `${JSON.stringify({ at: clock.now(), head, retired, halfApproved, token, agentToken, link, session, entries })}\n`;
}

/** Fills a Docket on each store. `fillOne` returns what a reader must find there. */
async function store(
  folder: string,
  serverUrl: string,
  fillOne: (url: string, name: string) => Promise<string>,
) {
  // This fails if the folder is there: a released format's fixture is never made again.
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'sqlite.json'),
    await fillOne(`sqlite:${join(folder, 'docket.sqlite')}`, 'sqlite'),
  );
  const url = await createDatabase(serverUrl);
  writeFileSync(join(folder, 'postgres.json'), await fillOne(url, 'postgres'));
  const dump = execFileSync(
    findProgram('pg_dump') ?? 'pg_dump',
    ['--inserts', '--no-owner', '--schema=countersign', url],
    { encoding: 'utf8' },
  );
  // Comments, blank lines and psql's own commands.
  writeFileSync(join(folder, 'docket.sql'), dump.replace(/^(--.*|\\.*)?\n/gm, ''));
}

const folder = fileURLToPath(new URL(`fixtures/format-${MIGRATIONS.length}`, import.meta.url));
const writes = join(folder, 'writes');
const server = await startPostgres();
try {
  await store(folder, server.url, fill);
  await store(writes, server.url, (url, name) => fillWrites(url, join(writes, `${name}-shop.sqlite`)));
} finally {
  await server.stop();
}
