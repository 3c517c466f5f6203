import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { redactUrl } from '../../src/engines/database-url.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { openDatabase as openDocket } from '../../src/stores/sql/open-database.js';
import { freePort } from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';
import { relayTo, withOwnEnvironment } from './support.js';

const host = `127.0.0.1:${await freePort()}`;

const refusalOf = (opening: Promise<unknown>) => opening.then(() => 'opened', String);

describe('a parameter that is not honoured', () => {
  withOwnEnvironment();

  it.each([
    ['decimalNumbers=true', 'decimalNumbers'],
    ['typeCast=false', 'typeCast'],
    ['multipleStatements=true', 'multipleStatements'],
    ['flags=-FOUND_ROWS', 'flags'],
    ['nestTables=true', 'nestTables'],
    ['charset=latin1', 'charset'],
    ['timezone=%2B09:00', 'timezone'],
    ['constructor=1', 'constructor'],
    ['ssl={"ciphers":"hunter2"}', 'ciphers'],
    ['ssl={"key":"hunter2', 'ssl'],
    ['connect-timeout=soon', 'connect-timeout'],
  ])('is refused by name in MySQL: %s', async (query, name) => {
    const refusal = await refusalOf(openDatabase({ url: `mysql://me:hunter2@${host}/shop?${query}` }));
    expect(refusal).toMatch(new RegExp(`^SetupError: The database URL.* "?${name}`));
    expect(refusal).not.toContain('hunter2');
  });

  it.each([
    ['binary=true', 'binary'],
    ['replication=database', 'replication'],
    ['client_encoding=LATIN1', 'client_encoding'],
    ['gssencmode=require', 'gssencmode'],
    ['service=shop', 'service'],
    ['options=-c%20session_replication_role%3Dreplica', 'session_replication_role'],
    ['options=--array-nulls%3Doff', 'array_nulls'],
    ['options=-clc_monetary%3DC', 'lc_monetary'],
    ['options=-c%20countersign.principal%3Dann', 'countersign.principal'],
    ['options=-P', '-P'],
    ['sslmode=disable&ssl=true', 'sslmode'],
  ])('is refused by name in PostgreSQL, for the Docket too: %s', async (query, name) => {
    const url = `postgres://me:hunter2@${host}/shop?${query}`;
    for (const opening of [() => openDatabase({ url }), () => openDocket(url, true)]) {
      const refusal = await refusalOf(opening());
      expect(refusal).toMatch(new RegExp(`^SetupError: The (database|Docket's) URL.* "?${name}`));
      expect(refusal).not.toContain('hunter2');
    }
  });

  it('is refused in a variable, and in the URL of the writing role', async () => {
    const url = `postgres://me@${host}/shop`;
    expect(await refusalOf(openDatabase({ url, writeUrl: `${url}?binary=true`, writable: true }))).toContain(
      '"binary"',
    );
    vi.stubEnv('PGSERVICE', 'shop');
    expect(await refusalOf(openDatabase({ url }))).toContain('PGSERVICE');
  });
});

it.each([
  'jdbc:postgresql://me:hunter2@localhost/shop',
  'postgres://localhost/shop?sslpassword=hunter2',
  'postgres://localhost/shop?pass%77ord=hunter2',
  'mysql://localhost/shop?ssl={"key":"hunter2"}',
  'mysql://localhost/shop?ssl-key-password=hunter2',
])('shows no secret of %s', (url) => expect(redactUrl(url)).not.toContain('hunter2'));

describeWith([postgresServer, mysqlServer], 'connect_timeout', () => {
  async function openings(query: string, ready: () => Promise<unknown>) {
    const through = async (serverUrl: string) =>
      `${Object.assign(new URL(serverUrl), { host: (await relayTo(serverUrl, ready)).host })}?${query}`;
    const [postgres, mysql] = [await through(await freshPostgres()), await through(await freshMysql())];
    return Promise.all(
      [openDatabase({ url: postgres }), openDatabase({ url: mysql }), openDocket(postgres, true)].map(
        (opening) => refusalOf(opening.then((opened) => opened.close())),
      ),
    );
  }

  it('waits for a database that is slow to wake', async () => {
    expect(await openings('connect_timeout=120', () => sleep(5500))).toEqual(['opened', 'opened', 'opened']);
  });

  it('gives up on one that never answers, and says how to wait longer', async () => {
    for (const refusal of await openings('connect_timeout=2', () => new Promise(() => {})))
      expect(refusal).toMatch(/no answer in 2 s.*connect_timeout/);
  });
});
