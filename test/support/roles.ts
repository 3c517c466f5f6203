// The roles that the manual advises, so that no test passes only because its gateway is a superuser.

import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { Contract } from '../../src/contract/contract.js';
import { loadContract } from '../../src/contract/load.js';
import type { Engine } from '../../src/engines/engine.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { quoteName } from '../../src/sql/print/quote.js';
import { bindWrites } from '../../src/writes/declarations/bind-write.js';
import { setupStatements } from '../../src/writes/target/grants.js';
import { onMysql, onPostgres } from './databases.js';

const isMysql = (url: string) => url.startsWith('mysql');
const asOwner = (url: string, statements: string[]) =>
  (isMysql(url) ? onMysql : onPostgres)(url, statements.join(';\n'));

/** A role with no grants, which is dropped when the test ends. */
export async function createRole(ownerUrl: string) {
  const name = `role_${randomBytes(6).toString('hex')}`;
  // A MySQL server's anonymous local user would win over one for any host.
  const hosts = isMysql(ownerUrl) ? ['%', 'localhost'] : [];
  const grantees = isMysql(ownerUrl) ? hosts.map((host) => `'${name}'@'${host}'`).join(', ') : name;
  const password = isMysql(ownerUrl) ? '' : 'test';
  await asOwner(ownerUrl, [`CREATE USER ${grantees}${password && ` PASSWORD '${password}'`}`]);
  onTestFinished(async () => {
    const server = new URL(ownerUrl);
    // The test may have dropped its database by now.
    if (isMysql(ownerUrl)) server.pathname = '';
    await asOwner(server.href, [
      ...(isMysql(ownerUrl) ? [] : [`DROP OWNED BY ${name}`]),
      `DROP USER ${grantees}`,
    ]);
  });
  return {
    url: Object.assign(new URL(ownerUrl), { username: name, password }).href,
    /** As `countersign ledger --role` takes them. */
    names: isMysql(ownerUrl) ? hosts.map((host) => `${name}@${host}`) : [name],
    grant: (...grants: string[]) =>
      asOwner(ownerUrl, ['SELECT 1', ...grants.map((grant) => `GRANT ${grant} TO ${grantees}`)]),
  };
}

const hasWildcard = (contract: Contract) => JSON.stringify(contract).includes('"*"');

async function readingGrants(url: string, contract: Contract) {
  const listing = `SELECT table_schema AS s, table_name AS t FROM information_schema.tables WHERE table_schema = database()`;
  const tables = (
    isMysql(url)
      ? await onMysql(url, listing)
      : await onPostgres(
          url,
          `SELECT nspname AS s, relname AS t FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
           WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$|countersign$)'`,
        )
  ) as { s: string; t: string }[];
  const text = JSON.stringify(contract).toLowerCase();
  const words = new Set(text.split(/[^\p{L}\p{N}_]+/u));
  const isNamed = (name: string) =>
    hasWildcard(contract) ||
    words.has(name.toLowerCase()) ||
    (/\W/.test(name) && text.includes(name.toLowerCase()));
  const quote = (name: string) => quoteName(name, isMysql(url) ? 'mysql' : 'postgres');
  if (isMysql(url) && hasWildcard(contract))
    return [`SELECT, SHOW VIEW ON ${new URL(url).pathname.slice(1)}.*`];
  return tables
    .filter(({ t }) => isNamed(t) && t !== 'countersign_applied')
    .flatMap(({ s, t }) =>
      isMysql(url)
        ? [`SELECT, SHOW VIEW ON ${quote(s)}.${quote(t)}`]
        : [`USAGE ON SCHEMA ${quote(s)}`, `SELECT ON ${quote(s)}.${quote(t)}`],
    );
}

async function withEngine<Result>(url: string, work: (engine: Engine) => Promise<Result>) {
  const { engine, close } = await openDatabase({ url });
  return work(engine).finally(close);
}

/**
 * On a server, a reader with `SELECT` on the tables that the contract names, and a writer with what
 * `countersign ledger` prints. A file has no roles.
 */
export async function leastPrivilege(
  url: string,
  contract: Contract,
): Promise<{ db: string; writeDb?: string }> {
  if (!/^(postgres|mysql)/.test(url)) return { db: url };
  const reader = await createRole(url);
  await reader.grant(...(await readingGrants(url, contract)));
  if (!isMysql(url) && hasWildcard(contract))
    await asOwner(url, [
      `ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO ${reader.names}`,
    ]);
  if (contract.writes.length === 0) return { db: reader.url };

  const writer = await createRole(url);
  // An owner's catalog would span the whole MySQL server, and be slow.
  const catalog = await withEngine(reader.url, (engine) => engine.catalog());
  const writes = [...bindWrites(contract, catalog).values()].flatMap(({ write }) => write ?? []);
  const statements = await withEngine(url, (engine) =>
    Promise.all(
      writer.names.map((role) => setupStatements(engine, writes, catalog, { role, undo: true, contract })),
    ),
  );
  await asOwner(url, statements.flat());
  return { db: reader.url, writeDb: writer.url };
}

/** The same for a contract's file, as a command's flags. */
export async function flagsFor({ contract, db: url }: { contract: string; db: string }) {
  const { db, writeDb } = await leastPrivilege(url, await loadContract(contract));
  return ['--contract', contract, '--db', db, ...(writeDb ? ['--write-db', writeDb] : [])];
}
