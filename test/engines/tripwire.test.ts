import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { arrange, describeEngine } from './subjects.js';

const SCHEMA = `
  CREATE TABLE read (id int PRIMARY KEY); CREATE TABLE other (id int PRIMARY KEY, note text); CREATE TABLE gone (id int);
  CREATE VIEW seen AS SELECT id FROM other; CREATE SCHEMA side; CREATE TABLE side.far (id int);
  CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN amount AS int;
  CREATE FUNCTION mood_of(int) RETURNS mood LANGUAGE sql AS $$SELECT 'calm'::mood$$;`;

describeEngine('postgres', SCHEMA, (shop) => {
  const versionAfter = async (sql: string) => {
    await arrange(shop.url, sql);
    return (await shop.read('SELECT id FROM read', { withSchemaVersion: true })).schemaVersion;
  };
  const COMMIT = 'SELECT txid_current()';

  it.each([
    'ALTER TABLE other ADD COLUMN tenant text',
    'ALTER TABLE other RENAME COLUMN note TO card',
    'ALTER TABLE other ADD FOREIGN KEY (id) REFERENCES read',
    'ALTER TABLE side.far INHERIT gone',
    'CREATE UNIQUE INDEX ON side.far (id)',
    'CREATE OR REPLACE VIEW seen AS SELECT id FROM read',
    'GRANT SELECT ON other TO PUBLIC',
    'GRANT UPDATE (id) ON other TO PUBLIC',
    'ALTER SCHEMA side RENAME TO aside',
    'DROP TABLE gone CASCADE',
    'CREATE TABLE fresh (id int)',
    'ALTER TABLE fresh ADD COLUMN tenant text',
    `CREATE FUNCTION lower(int) RETURNS int LANGUAGE sql AS 'SELECT 1'`,
    'CREATE CAST (int AS mood) WITH FUNCTION mood_of(int)',
    'ALTER DOMAIN amount ADD CHECK (mood_of(VALUE) IS NOT NULL)',
  ])("vouches for the schema past others' commits, but not past %s", async (change) => {
    await shop.engine.catalog();
    // The server may drop every plan for reasons of its own, which costs only a full check.
    await expect
      .poll(async () => (await shop.engine.schemaVersion()) === (await versionAfter(COMMIT)), {
        timeout: 20_000,
      })
      .toBe(true);
    expect(await versionAfter(change)).toBeUndefined();
    expect(await versionAfter(COMMIT)).toBeUndefined();
  });

  it('does not vouch for a read that waited for a migration, and ran on what that left', async () => {
    await arrange(shop.url, `CREATE TABLE swapped AS SELECT 'a note' AS note, '4111' AS card`);
    const migration = new pg.Client(shop.url);
    await migration.connect();
    onTestFinished(() => migration.end());
    await migration.query('BEGIN; ALTER TABLE swapped DROP note; ALTER TABLE swapped RENAME card TO note');
    await shop.engine.schemaVersion();
    const read = shop.read('SELECT note FROM swapped', { withSchemaVersion: true });
    const WAITERS = `SELECT 1 FROM pg_locks WHERE relation = 'swapped'::regclass AND NOT granted`;
    await expect.poll(async () => (await migration.query(WAITERS)).rowCount, { timeout: 20_000 }).toBe(1);
    await migration.query('COMMIT');
    const { rows, schemaVersion } = await read;
    expect({ rows, schemaVersion }).toEqual({ rows: [['4111']], schemaVersion: undefined });
  });
});
