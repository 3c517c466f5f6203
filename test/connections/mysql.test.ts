import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { faultOf, LIMITS } from '../engines/subjects.js';
import { onMysql } from '../support/databases.js';
import { findRecentProgram, type LocalServer, startMariadb, startMysql } from '../support/local-servers.js';
import { describeWith, type Need } from '../support/needs.js';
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

type Row = readonly [user: string, query: string, outcomes: readonly Outcome[]];

/** Each parameter is one of the client's own flags. */
const AS_MYSQL: Row[] = [
  ['app', '', ON.preferred],
  ['app', 'ssl-mode=DISABLED', ON.plain],
  ['app', 'ssl-mode=PREFERRED', ON.preferred],
  ['app', 'ssl-mode=REQUIRED', ON.required],
  ['app', 'ssl_mode=required', ON.required],
  ['app', 'ssl-mode=REQUIRED&ssl-ca=ROOTS', ON.required],
  ['app', 'ssl-mode=REQUIRED&tls-version=TLSv1.3', ON.required],
  ['app', 'ssl-ca=ROOTS', ON.issuer],
  ['app', 'ssl-mode=VERIFY_CA&ssl-ca=ROOTS', ON.issuer],
  ['app', 'ssl-mode=VERIFY_CA', ON.never],
  ['app', 'ssl-mode=VERIFY_CA&ssl-ca=FILES/absent.crt', ON.never],
  ['app', 'ssl-mode=VERIFY_IDENTITY&ssl-ca=ROOTS', ON.host],
  ['app', 'ssl-mode=SOMETIMES', ON.never],
  ['app', 'tsl-mode=REQUIRED', ON.never],
  ['app', 'socket=SOCKET', ON.plain],
  ['app', 'connect-timeout=30', ON.preferred],
  ['certified', 'ssl-cert=FILES/client.crt&ssl-key=FILES/client.key', ON.required],
  ['certified', '', ON.never],
];

/** Other clients' spellings, and where we differ on purpose. */
const BEYOND_MYSQL: Row[] = [
  ['app', 'ssl-mode=VERIFY_IDENTITY', ON.host],
  ['app', 'sslaccept=strict', ON.host],
  ['app', 'sslaccept=strict&sslcert=ROOTS', ON.host],
  ['app', 'sslaccept=accept_invalid_certs', ON.required],
  ['app', 'ssl={}', ON.host],
  ['app', 'ssl=true', ON.host],
  ['app', 'ssl={"rejectUnauthorized":true}', ON.host],
  ['app', 'ssl={"rejectUnauthorized":false}', ON.required],
  ['app', 'ssl=INLINE', ON.host],
  ['app', 'ssl=Amazon%20RDS', ON.never],
  ['app', 'tls=skip-verify', ON.required],
  ['app', 'sslMode=VERIFY_IDENTITY&serverTimezone=UTC', ON.host],
  ['app', 'useSSL=true&serverSslCert=ROOTS', ON.issuer],
  ['app', 'useSSL=true&requireSSL=true', ON.required],
  ['app', 'useSSL=true&verifyServerCertificate=true&sslca=ROOTS', ON.issuer],
  ['app', 'useSSL=false&allowPublicKeyRetrieval=true&reconnect=true', ON.plain],
  ['app', 'ssl-mode=DISABLED&sslaccept=strict', ON.never],
];

const client = findRecentProgram('mysql');
const mysql: Need = {
  present: !!client && !!findRecentProgram('mysqld'),
  remedy: "set COUNTERSIGN_TEST_PROGRAMS to a folder with MySQL's mysqld and mysql",
};

const PRODUCTS = [
  {
    name: 'MariaDB',
    need: program('mariadbd'),
    start: startMariadb,
    noTls: { ssl: '0' },
    status: 'information_schema',
  },
  {
    name: 'MySQL',
    need: mysql,
    start: startMysql,
    noTls: { 'tls-version': '' },
    status: 'performance_schema',
  },
];

for (const { name, need, start, noTls, status } of PRODUCTS) {
  describeWith([need, program('openssl')], `a URL of ${name}`, () => {
    const IS_ENCRYPTED = `SELECT variable_value <> '' FROM ${status}.session_status WHERE variable_name = 'Ssl_cipher'`;
    let server: LocalServer;
    let files = '';
    withOwnEnvironment();

    beforeAll(async () => {
      [server, files] = [await start(), makeCertificates()];
      await onMysql(server.url, 'CREATE DATABASE shop');
      for (const [user, demand] of Object.entries({ app: 'NONE', certified: 'X509', tls_only: 'SSL' }))
        await onMysql(
          server.url,
          `CREATE USER ${user}@localhost IDENTIFIED BY '${PASSWORD}' REQUIRE ${demand}; GRANT SELECT ON shop.* TO ${user}@localhost`,
        );
    });
    afterAll(() => server?.stop());

    const filled = (query: string, roots: string) =>
      query
        .replace('ROOTS', roots)
        .replaceAll('FILES', files)
        .replace('SOCKET', server.socket)
        .replace('INLINE', () => encodeURIComponent(JSON.stringify({ ca: readFileSync(roots, 'utf8') })));
    const urlOf = (user: string, query: string, host = new URL(server.url).host) =>
      `mysql://${user}:${encodeURIComponent(PASSWORD)}@${host}/shop?${query}`;

    async function ours(user: string, query: string) {
      const database = await openDatabase({ url: urlOf(user, query) }).catch(nullIfRefused);
      if (!database) return null;
      const { rows } = await database.engine.read(IS_ENCRYPTED, LIMITS).finally(database.close);
      return rows[0]?.[0] === 1;
    }

    async function theirs(user: string, query: string) {
      const place = query.includes('socket') ? [] : ['-h127.0.0.1', `-P${new URL(server.url).port}`];
      const flags = query ? query.split('&').map((parameter) => `--${parameter}`) : [];
      const login = ['--no-defaults', '--no-login-paths', `-u${user}`, `-p${PASSWORD}`];
      const printed = await printedBy(client ?? '', [...login, ...place, ...flags, '-NBe', IS_ENCRYPTED]);
      return printed === null ? null : printed === '1';
    }

    describe.each(SERVERS)('on a server with %s', (kind) => {
      const agrees =
        (connect: typeof ours) =>
        async (...[user, query, outcomes]: Row) =>
          expect(await outcomeOf(files, (roots) => connect(user, filled(query, roots)))).toBe(
            outcomes[SERVERS.indexOf(kind)],
          );

      beforeAll(async () => {
        await server.restart(
          kind === 'no TLS'
            ? (noTls as Record<string, string>)
            : {
                'ssl-cert': join(files, `${kind}.crt`),
                'ssl-key': join(files, `${kind}.key`),
                'ssl-ca': join(files, 'roots.crt'),
              },
        );
        // MySQL takes a password in plain text only once it has it in its cache.
        await onMysql(urlOf('app', `socketPath=${server.socket}`), 'SELECT 1');
      });

      it.each([...AS_MYSQL, ...BEYOND_MYSQL])('%s ?%s', agrees(ours));

      if (name === 'MySQL') {
        it.each(AS_MYSQL)('mysql agrees on %s ?%s', agrees(theirs));

        it.each([
          ['', kind === 'no TLS' ? null : true],
          ['ssl-mode=DISABLED', null],
          ['ssl-mode=DISABLED&get-server-public-key=true', false],
        ])('signs in as mysql does when the password is in no cache: ?%s', async (query, expected) => {
          for (const connect of [ours, theirs]) {
            await onMysql(server.url, 'FLUSH PRIVILEGES');
            expect(await connect('app', query)).toBe(expected);
          }
        });
      }

      if (kind === 'self-signed')
        it('kills a cancelled query over the same TLS', async () => {
          const relay = await relayTo(server.url);
          const url = urlOf('tls_only', `ssl-mode=VERIFY_IDENTITY&ssl-ca=${files}/roots.crt`, relay.host);
          const { engine, close } = await openDatabase({ url });
          onTestFinished(close);
          const running = () =>
            onMysql(
              server.url,
              `SELECT 1 FROM information_schema.processlist WHERE user = 'tls_only' AND info LIKE '%benchmark%'`,
            );
          const stop = new AbortController();
          const options = { ...LIMITS, timeoutMs: 600_000, signal: stop.signal };
          const fault = faultOf(engine.read('SELECT benchmark(1e12, sha2(rand(), 256))', options));
          await expect.poll(running, { timeout: 60_000 }).toHaveLength(1);
          stop.abort();
          expect(await fault).toBe('cancelled');
          await expect.poll(running, { timeout: 60_000 }).toHaveLength(0);
          expect(relay.sent).toHaveLength(2);
          expect(Buffer.concat(relay.sent.flat()).includes('tls_only')).toBe(false);
        });
    });
  });
}
