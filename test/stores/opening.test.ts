import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { query } from '../../src/stores/sql/database.js';
import { migrate } from '../../src/stores/sql/migrate.js';
import { MIGRATIONS } from '../../src/stores/sql/migrations.js';
import { openDatabase } from '../../src/stores/sql/open-database.js';
import { onPostgres } from '../support/databases.js';
import { freePort } from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { describeOnEachStore, onDocket, openForTest } from '../support/storage.js';

async function refusalOf(url: string, create = true) {
  const error = await openStorage(url, { create }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).not.toMatch(/\n|hunter/);
  return error.message;
}

describe('opening a Docket', () => {
  it('makes its files private', async () => {
    const folder = join(scratchFolder(), 'new');
    await openForTest(`sqlite:${join(folder, 'docket.sqlite')}`);
    const modes = ['.', ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mode & 0o777);
    expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
  });

  it('makes no file for a command that only reads', async () => {
    const folder = join(scratchFolder(), 'new');
    expect(await refusalOf(`sqlite:${folder}/docket.sqlite`, false)).toContain(`no Docket at ${folder}`);
    expect(existsSync(folder)).toBe(false);
    expect(await refusalOf('memory:', false)).toContain('belongs to the process');
  });

  it('leaves alone a file that is not a Docket', async () => {
    const folder = scratchFolder();
    const [text, shop] = [join(folder, 'notes.txt'), join(folder, 'shop.sqlite')];
    writeFileSync(text, 'These are notes.\n'.repeat(50));
    await onDocket(`sqlite:${shop}`, 'CREATE TABLE migrations (id integer)');
    for (const path of [text, shop]) {
      const before = readFileSync(path);
      expect(await refusalOf(`sqlite:${path}`)).toContain('is not a Docket');
      expect(readFileSync(path)).toEqual(before);
    }
    expect(await refusalOf(`sqlite:${folder}`)).toContain('is a folder');
    expect(await refusalOf(`sqlite:${text}/docket.sqlite`)).toContain('cannot be opened');
  });

  it.each([
    '',
    'docket.sqlite',
    'sqlite:',
    'mysql://ana:hunter2@127.0.0.1/shop',
    'sqlite://ana:hunter2@127.0.0.1/shop',
    'postgres://ana:hunter/2@127.0.0.1/shop',
    'postgres://127.0.0.1:1/hunter2@127.0.0.1/shop',
    'postgres://127.0.0.1:1#hunter2@127.0.0.1/shop',
  ])('refuses the URL %j', async (url) => {
    expect(await refusalOf(url)).toContain("The Docket's URL");
  });

  it('names a server that cannot be reached, without the password', async () => {
    const place = `127.0.0.1:${await freePort()}/shop`;
    expect(await refusalOf(`postgres://ana:hunter2@${place}?password=hunter2`)).toMatch(
      new RegExp(`${place}.*ECONNREFUSED`),
    );
  });
});

describeOnEachStore('migrations', (freshUrl) => {
  it('run only where a Docket may be created', async () => {
    const url = await freshUrl();
    expect(await refusalOf(url, false)).toContain('never creates one');
    await (await openStorage(url)).close();
    expect(await (await openForTest(url, { create: false })).healthy()).toBe(true);
  });

  it('apply a later step once and whole, and this release then refuses the format by name', async () => {
    const url = await freshUrl();
    const databases = await Promise.all([openDatabase(url, true), openDatabase(url, true)]);
    const later = 'CREATE TABLE countersign.later (id integer);';
    await expect(migrate(databases[0], false, [...MIGRATIONS, () => `${later} NOT SQL`])).rejects.toThrow();
    await Promise.all(databases.map((database) => migrate(database, false, [...MIGRATIONS, () => later])));
    await Promise.all(databases.map((database) => database.close()));
    expect(await refusalOf(url)).toMatch(
      new RegExp(`has format ${MIGRATIONS.length + 1}, written by Countersign \\d`),
    );
  });
});

describeWith([postgresServer], 'a migration of a large Docket', () => {
  it("outlasts the server's time limit and our own, and so does a gateway that waits for it", async () => {
    const url = await freshPostgres();
    await (await openStorage(url)).close();
    const watcher = new pg.Client(url);
    await watcher.connect();
    onTestFinished(() => watcher.end());
    await watcher.query(`SELECT pg_advisory_lock(7);
      ALTER DATABASE ${watcher.database} SET statement_timeout = '1min'`);
    const databases = await Promise.all([openDatabase(url, true), openDatabase(url, true)]);
    const slow = `SELECT pg_advisory_xact_lock(7);
      CREATE TABLE countersign.later AS SELECT current_setting('statement_timeout') AS limited`;

    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const migrated = Promise.all(databases.map((each) => migrate(each, false, [...MIGRATIONS, () => slow])));
    const WAITERS = `SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE datname = current_database() AND NOT granted`;
    while ((await watcher.query(WAITERS)).rowCount !== 2);
    vi.advanceTimersByTime(3_600_000);
    await watcher.query('SELECT pg_advisory_unlock(7)');
    await migrated;
    expect((await watcher.query('TABLE countersign.later')).rows).toEqual([{ limited: '0' }]);
    await Promise.all(databases.map((database) => database.close()));
  });
});

describeOnEachStore('transactions that begin together', (freshUrl) => {
  it('fail alone', async () => {
    const database = await openDatabase(await freshUrl(), true);
    const add = (name: string) =>
      database.transaction(function* () {
        yield* query('INSERT INTO countersign.outbox_receivers (receiver, seq) VALUES ($1, 0)', name);
        if (name === 'b') throw new Error('b fails');
      });
    const outcomes = await Promise.allSettled(['a', 'b', 'c'].map(add));
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await database.all('SELECT receiver FROM countersign.outbox_receivers ORDER BY 1')).toEqual([
      { receiver: 'a' },
      { receiver: 'c' },
    ]);
    await database.close();
  });
});

describeWith([postgresServer], 'a Docket in PostgreSQL', () => {
  it('keeps to its own schema, and syncs commits where the database would not', async () => {
    const url = await freshPostgres();
    await onPostgres(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = off`);
    const database = await openDatabase(url, true);
    expect(await database.all('SHOW synchronous_commit')).toEqual([{ synchronous_commit: 'on' }]);
    await database.close();
    expect(await onPostgres(url, 'SELECT DISTINCT schemaname FROM pg_stat_user_tables')).toEqual([
      { schemaname: 'countersign' },
    ]);
  });

  it('needs no more than a schema that a DBA has made for its role', async () => {
    const url = new URL(await freshPostgres());
    const role = `${url.pathname.slice(1)}_role`;
    await onPostgres(url.href, `CREATE ROLE ${role} LOGIN PASSWORD 'hunter2'`);
    const asRole = Object.assign(new URL(url), { username: role, password: 'hunter2' }).href;
    expect(await refusalOf(asRole)).toContain('permission denied');
    await onPostgres(url.href, `CREATE SCHEMA countersign AUTHORIZATION ${role}`);
    expect(await (await openForTest(asRole)).healthy()).toBe(true);
  });
});
