import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { openDatabase as openDocket } from '../../src/stores/sql/open-database.js';
import { faultOf, LIMITS } from '../engines/subjects.js';
import { onPostgres } from '../support/databases.js';
import {
  findProgram,
  findRecentProgram,
  freePort,
  type LocalServer,
  startPostgres,
} from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import {
  makeCertificates,
  nullIfRefused,
  ON,
  type Outcome,
  outcomeOf,
  PASSWORD,
  printedBy,
  program,
  relayTo,
  SERVERS,
  withOwnEnvironment,
} from './support.js';

const APP = 'postgres://app:SECRET@HOST/shop';
const as = (role: string) => APP.replace('app', role);

/** Variables, if any, stand before the URL. */
type Row = readonly [line: string, outcomes: readonly Outcome[]];

const AS_PSQL: Row[] = [
  [APP, ON.preferred],
  [`${APP}?sslmode=disable`, ON.plain],
  [`${APP}?sslmode=allow`, ON.plain],
  [`${APP}?sslmode=prefer&sslrootcert=ROOTS`, ['plain', 'verified', 'verified']],
  [`${APP}?sslmode=require`, ON.required],
  [`${APP}?ssl=true`, ON.required],
  [`${APP}?sslmode=require&sslrootcert=ROOTS`, ON.issuer],
  [`${APP}?sslmode=verify-ca&sslrootcert=ROOTS`, ON.issuer],
  [`${APP}?sslmode=verify-ca`, ON.never],
  [`${APP}?sslmode=verify-full&sslrootcert=ROOTS`, ON.host],
  [`${APP}?sslmode=verify-full&sslrootcert=FILES/absent.crt`, ON.never],
  [`${APP}?sslmode=disable&sslmode=require`, ON.required],
  [`${APP}?sslmode=required`, ON.never],
  [`${APP}?sslmode=`, ON.never],
  [`${APP}?ssl_mode=require`, ON.never],
  [`${APP}?sslmode=require&ssl_min_protocol_version=TLSv1.3`, ON.required],
  [`${APP}?sslmode=require&channel_binding=require`, ON.required],
  [`${APP}?sslmode=verify-full&sslrootcert=ROOTS&channel_binding=require`, ON.host],
  [`${APP}?sslmode=disable&channel_binding=require`, ON.never],
  [`${APP}?channel_binding=disable&gssencmode=disable&connect_timeout=30&keepalives_idle=5`, ON.preferred],
  [`${as('trusted')}?channel_binding=require`, ON.never],
  [`${as('cleartext')}?channel_binding=require`, ON.never],
  [as('cleartext'), ON.preferred],
  [`${as('tls_only')}?sslmode=allow`, ON.required],
  [as('plain_only'), ON.plain],
  [`${as('plain_only')}?sslmode=require`, ON.never],
  [`${as('certified')}?sslcert=FILES/client.crt&sslkey=FILES/client.key`, ON.required],
  [`${as('certified')}?sslcert=FILES/client.crt&sslkey=FILES/open.key`, ON.never],
  [as('certified'), ON.never],
  ['postgres://app:wrong@HOST/shop', ON.never],
  ['postgres://app@HOST/shop', ON.never],
  ['postgresql://HOST?user=app&password=SECRET&dbname=shop', ON.preferred],
  ['postgres://app:SECRET@/shop?host=SOCKET&port=PORT&sslmode=require', ON.plain],
  ['postgres://app:SECRET@SOCKET:PORT/shop', ON.plain],
  ['postgres://app:SECRET@[::ffff:127.0.0.1]:PORT/shop', ON.preferred],
  [
    'postgres://app:SECRET@localhost:PORT/shop?hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert=ROOTS',
    ['refused', 'refused', 'verified'],
  ],
  ['postgres://app:SECRET@127.0.0.1:CLOSED,HOST/shop?target_session_attrs=read-write', ON.preferred],
  [`${APP}?target_session_attrs=standby`, ON.never],
  [`${APP}?target_session_attrs=prefer-standby`, ON.preferred],
  [`PGSSLMODE=require ${APP}`, ON.required],
  [`PGSSLMODE=require ${APP}?sslmode=disable`, ON.plain],
  [`PGSSLMODE=verify-full PGSSLROOTCERT=ROOTS ${APP}`, ON.host],
  [`PGCHANNELBINDING=require ${APP}`, ON.required],
  [
    `PGHOST=127.0.0.1 PGPORT=PORT PGUSER=app PGPASSWORD=${PASSWORD} PGDATABASE=shop postgres://`,
    ON.preferred,
  ],
  ['PGPASSFILE=FILES/passwords postgres://app@HOST/shop', ON.preferred],
];

const AS_PSQL_16: Row[] = [
  [`${APP}?sslrootcert=system`, ON.host],
  [`${APP}?sslrootcert=system&sslmode=require`, ON.never],
  [`${APP}?require_auth=scram-sha-256`, ON.preferred],
  [`${as('cleartext')}?require_auth=!password`, ON.never],
  [`${as('trusted')}?require_auth=scram-sha-256,md5`, ON.never],
];

/** Other clients' spellings, and where we differ on purpose. */
const BEYOND_PSQL: Row[] = [
  ['jdbc:postgresql://HOST/shop?user=app&password=SECRET&ssl=true&sslrootcert=ROOTS', ON.host],
  [`${APP}?schema=public&pgbouncer=true&connection_limit=1&sslaccept=strict&sslcert=ROOTS`, ON.host],
  [`${APP}?sslmode=require&supa=base-pooler.x`, ON.required],
  [`${APP}?sslmode=no-verify`, ON.required],
  [`${APP}?sslmode=verify-full`, ON.host],
  [`${APP}?sslmode=require&sslrootcert=FILES/absent.crt`, ON.never],
];

const ROLES = {
  app: 'host scram-sha-256',
  trusted: 'host trust',
  cleartext: 'host password',
  tls_only: 'hostssl scram-sha-256',
  plain_only: 'hostnossl scram-sha-256',
  certified: 'hostssl cert',
};

const IS_ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
const SSL_REQUEST = '0000000804d2162f';

const psql = findRecentProgram('psql') ?? findProgram('psql') ?? 'psql';

describeWith(['initdb', 'psql', 'openssl'].map(program), 'a PostgreSQL URL', () => {
  let server: LocalServer;
  let files = '';
  let closedPort = 0;
  withOwnEnvironment();

  beforeAll(async () => {
    [server, files, closedPort] = [await startPostgres(), makeCertificates(), await freePort()];
    // One owner for the Docket's tables, whoever signs in.
    await onPostgres(server.url, 'CREATE ROLE owner');
    await onPostgres(server.url, 'CREATE DATABASE shop OWNER owner');
    await (
      await openDocket(`${server.url.replace(/postgres$/, 'shop')}?options=-c%20role%3Downer`, true)
    ).close();
    const rules = ['host all postgres all trust', 'local all app scram-sha-256'];
    for (const [role, rule] of Object.entries(ROLES)) {
      await onPostgres(server.url, `CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}' IN ROLE owner`);
      rules.push(rule.replace(' ', ` all ${role} all `));
    }
    writeFileSync(join(files, 'hba.conf'), rules.join('\n'));
    writeFileSync(
      join(files, 'passwords'),
      `*:1:*:*:wrong\n127.0.0.1:*:shop:app:${PASSWORD.replace(':', '\\:')}\n`,
      { mode: 0o600 },
    );
    if (process.getuid?.() === 0)
      execFileSync('chown', ['postgres', 'self-signed.key', 'other-host.key'], { cwd: files });
  });
  afterAll(() => server?.stop());

  const serve = (kind: (typeof SERVERS)[number]) =>
    server.restart({
      hba_file: join(files, 'hba.conf'),
      ...(kind !== 'no TLS' && {
        ssl: 'on',
        ssl_cert_file: join(files, `${kind}.crt`),
        ssl_key_file: join(files, `${kind}.key`),
        ssl_ca_file: join(files, 'authority.crt'),
      }),
    });

  /** Sets the line's variables, and gives its URL. */
  function urlOf(line: string, roots = '') {
    const { host, port } = new URL(server.url);
    const places: Record<string, string> = {
      HOST: host,
      PORT: port,
      CLOSED: String(closedPort),
      SOCKET: encodeURIComponent(server.socket),
      SECRET: encodeURIComponent(PASSWORD),
      FILES: files,
      ROOTS: roots,
    };
    const words = line.replace(/\b[A-Z]+\b/g, (word) => places[word] ?? word).split(' ');
    for (const word of words.slice(0, -1)) vi.stubEnv(...(word.split('=') as [string, string]));
    return words.at(-1) ?? '';
  }

  const clients = {
    async target(url: string) {
      const database = await openDatabase({ url }).catch(nullIfRefused);
      if (!database) return null;
      const { rows } = await database.engine.read(IS_ENCRYPTED, LIMITS).finally(database.close);
      return rows[0]?.[0] === true;
    },
    async docket(url: string) {
      const docket = await openDocket(url, false).catch(nullIfRefused);
      if (!docket) return null;
      const rows = await docket.all<{ ssl: boolean }>(IS_ENCRYPTED).finally(() => docket.close());
      return rows[0]?.ssl === true;
    },
    async psql(url: string) {
      const printed = await printedBy(psql, ['-XAtw', '-c', IS_ENCRYPTED, url]);
      return printed === null ? null : printed === 't';
    },
  };

  const outcome = (client: keyof typeof clients, line: string) =>
    outcomeOf(files, (roots) => clients[client](urlOf(line, roots)));

  describe.each(SERVERS)('on a server with %s', (kind) => {
    const expected = (outcomes: readonly Outcome[]) => outcomes[SERVERS.indexOf(kind)];
    beforeAll(() => serve(kind));

    it.each([...AS_PSQL, ...AS_PSQL_16, ...BEYOND_PSQL])('%s', async (line, outcomes) => {
      expect(await outcome('target', line)).toBe(expected(outcomes));
      expect(await outcome('docket', line)).toBe(expected(outcomes));
    });

    it.each(AS_PSQL)('psql agrees on %s', async (line, outcomes) => {
      expect(await outcome('psql', line)).toBe(expected(outcomes));
    });

    const recent = {
      present: !!findRecentProgram('psql'),
      remedy: 'set COUNTERSIGN_TEST_PROGRAMS to a folder with psql 16 or later',
    };
    describeWith([recent], 'a recent psql', () => {
      it.each(AS_PSQL_16)('agrees on %s', async (line, outcomes) => {
        expect(await outcome('psql', line)).toBe(expected(outcomes));
      });
    });
  });

  describe('with TLS', () => {
    beforeAll(() => serve('self-signed'));

    it('trusts the root certificate in the home folder, as psql does', async () => {
      const folder = join(process.env.HOME ?? '', '.postgresql');
      mkdirSync(folder);
      for (const client of [clients.target, clients.psql]) {
        const found = await outcomeOf(files, (roots) => {
          copyFileSync(roots, join(folder, 'root.crt'));
          return client(urlOf(`${APP}?sslmode=require`));
        });
        expect(found).toBe('verified');
      }
    });

    it('encrypts the writer, a cancellation and the listener too', async () => {
      const relay = await relayTo(server.url);
      const url = urlOf(`${APP}?sslmode=verify-full&sslrootcert=FILES/roots.crt`.replace('HOST', relay.host));
      const { engine, close } = await openDatabase({ url, writable: true });
      onTestFinished(close);
      const docket = await openDocket(url, false);
      onTestFinished(() => docket.close());
      onTestFinished(docket.watch(() => {}));
      const running = (text: string) =>
        onPostgres(
          server.url,
          `SELECT 1 FROM pg_stat_activity WHERE usename = 'app' AND query LIKE '%${text}%'`,
        );
      await expect.poll(() => running('LISTEN'), { timeout: 60_000 }).toHaveLength(1);

      const stop = new AbortController();
      const fault = faultOf(
        engine.read('SELECT pg_sleep(600)', { ...LIMITS, timeoutMs: 600_000, signal: stop.signal }),
      );
      await expect.poll(() => running('pg_sleep'), { timeout: 60_000 }).toHaveLength(1);
      stop.abort();
      expect(await fault).toBe('cancelled');
      await expect.poll(() => running('pg_sleep'), { timeout: 60_000 }).toHaveLength(0);
      const openings = relay.sent.flatMap(([first]) => first?.toString('hex') ?? []);
      expect(openings.length).toBeGreaterThanOrEqual(5);
      expect(new Set(openings)).toEqual(new Set([SSL_REQUEST]));
    });

    it('sends no password to a server that does not bind the channel', async () => {
      const relay = await relayTo(server.url);
      const url = urlOf(
        `${as('cleartext')}?sslmode=disable&channel_binding=require`.replace('HOST', relay.host),
      );
      await expect(openDatabase({ url })).rejects.toThrow('channel_binding');
      expect(Buffer.concat(relay.sent.flat()).includes(PASSWORD)).toBe(false);
    });

    it('passes options and a schema on, and lets neither change a value', async () => {
      const options = encodeURIComponent(
        '-c client_encoding=LATIN1 -c extra_float_digits=-9 --app.region=a\\ b',
      );
      const { engine, close } = await openDatabase({
        url: urlOf(`${APP}?options=${options}&schema=My%20Shop`),
      });
      onTestFinished(close);
      const sql = `SELECT chr(233), 1 / 3::float8, current_setting('app.region'), current_setting('search_path')`;
      expect((await engine.read(sql, LIMITS)).rows).toEqual([['é', 1 / 3, 'a b', '"My Shop"']]);
    });

    it("leaves nothing of the Docket's in a pooler's session", async () => {
      const docket = await openDocket(
        urlOf(`${APP}?pgbouncer=true&options=-c%20synchronous_commit%3Doff`),
        false,
      );
      onTestFinished(() => docket.close());
      // A plain SELECT writes nothing, and so is sent without the settings.
      const sql = `WITH kept AS (TABLE pg_prepared_statements)
        SELECT current_setting('synchronous_commit') AS durable, count(*) AS kept FROM kept`;
      expect(await docket.all(sql)).toEqual([{ durable: 'on', kept: 0 }]);
    });
  });
});
