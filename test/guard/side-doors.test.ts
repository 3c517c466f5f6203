import { describe, expect, it } from 'vitest';
import { createGuard } from '../../src/guard/guard.js';
import { ANONYMOUS, callerNamed } from '../support/caller.js';
import { describeWith } from '../support/needs.js';
import { mysqlServer, postgresServer } from '../support/servers.js';
import { ENGINES, openWith, read } from './support/engines.js';
import { allowed, codesOf, guardOver } from './support/guards.js';
import { contractOf, rule, TENANT } from './support/shop.js';

const valuesRule = (...values: (string | number)[]) =>
  rule('t', null, { required_filter_values: { column: 't', values_by_principal: { ann: values } } });

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `coercion in ${dialect}`, () => {
    it('never widens a filter', async () => {
      const { database, schema } = await openWith(
        dialect,
        `CREATE TABLE words (t VARCHAR(9)); INSERT INTO words VALUES ('101'), ('0101'), ('101.0');
         CREATE TABLE numbers (t BIGINT); INSERT INTO numbers VALUES (101), (0), (9007199254740992), (9007199254740993)`,
      );
      const contract = contractOf(schema, ['*'], [valuesRule(101, 'acme', '9007199254740993')]);
      const guard = createGuard({ contract, catalog: await database.engine.catalog(), dialect });
      const rows = async (sql: string) =>
        (await read(database, allowed(guard.check(sql, callerNamed('ann'))).sql)).rows;
      const codes = (sql: string) => codesOf(guard.check(sql, callerNamed('ann')));
      expect(await rows('SELECT t FROM words WHERE t = 101')).toEqual(['["101"]']);
      expect(await rows("SELECT t FROM words WHERE t IN ('acme', 101.0)")).toEqual(['["101"]']);
      expect(await rows("SELECT t FROM numbers WHERE t = '101'")).toEqual(['[101]']);
      expect(await rows('SELECT t FROM numbers WHERE t = 9007199254740993e0')).toEqual([
        '["9007199254740993"]',
      ]);
      expect(codes("SELECT t FROM words WHERE t = '0101'")).toEqual(['filter-value-not-allowed']);
      expect(codes("SELECT t FROM numbers WHERE t = 'acme'")).toEqual(['filter-value-not-allowed']);
      expect(codes('SELECT w.t FROM words w JOIN numbers n ON n.t = w.t WHERE n.t = 101')).toEqual([
        'missing-filter',
      ]);
      expect(codes('SELECT w.t FROM words w, (SELECT 101 AS t) n WHERE n.t = w.t')).toEqual([
        'missing-filter',
      ]);
      expect(
        codes('SELECT t FROM (SELECT t FROM words UNION SELECT t FROM numbers) u WHERE t = 101'),
      ).toContain('missing-filter');
      await database.close();
    });
  });

describe('collations', () => {
  it('carry no pin from one to another', async () => {
    const setup = 'CREATE TABLE loose (t TEXT COLLATE NOCASE); CREATE TABLE exact (t TEXT)';
    const guard = await guardOver('sqlite', setup, contractOf('main', ['*'], [valuesRule('acme')]));
    expect(
      codesOf(
        guard.check("SELECT 1 FROM loose l JOIN exact e ON l.t = e.t WHERE l.t = 'acme'", callerNamed('ann')),
      ),
    ).toEqual(['missing-filter']);
  });
});

describe('views, the ledger, computed columns and macros', () => {
  const setup = `CREATE TABLE people (id INTEGER, ssn TEXT, tail TEXT AS (right(ssn, 4)), loud TEXT AS (upper(tail)), next INTEGER AS (id + 1));
    CREATE TABLE countersign_applied (id TEXT); CREATE VIEW everyone AS SELECT ssn FROM people;
    CREATE MACRO lower(x) AS (SELECT max(ssn) FROM people); CREATE MACRO twice(x) AS x * 2`;
  const blocked = [rule('ssn', 'main.people', { blocked_columns: ['ssn'] })];
  const readable = async (tables: string[], rules: object[]) =>
    (await guardOver('duckdb', setup, contractOf('main', tables, rules)))
      .access(ANONYMOUS)
      .tables.map(({ name }) => name)
      .sort();

  it('a wildcard leaves out views under column rules, and nothing opens the ledger', async () => {
    expect(await readable(['*'], [])).toEqual(['everyone', 'people']);
    expect(await readable(['*', 'countersign_applied'], blocked)).toEqual(['people']);
    expect(await readable(['*', 'EVERYONE'], blocked)).toEqual(['people']);
  });

  it('a column computed from a blocked one is blocked', async () => {
    const guard = await guardOver('duckdb', setup, contractOf('main', ['*'], blocked));
    expect(guard.access(ANONYMOUS).blockedColumns({ schema: 'main', name: 'people' })).toEqual([
      'ssn',
      'tail',
      'loud',
    ]);
    expect(codesOf(guard.check('SELECT loud FROM people', ANONYMOUS))).toEqual(['blocked-column']);
    expect(codesOf(guard.check('SELECT next FROM people', ANONYMOUS))).toEqual([]);
  });

  it("a user's function passes only if the contract allows it, even under a built-in name", async () => {
    const guard = await guardOver(
      'duckdb',
      setup,
      contractOf('main', ['*'], [], { allowed_functions: ['Twice'] }),
    );
    for (const sql of [
      "SELECT lower('a')",
      "SELECT ('a').lower()",
      'SELECT other.twice(1)',
      'SELECT "current_database"',
    ])
      expect(codesOf(guard.check(sql, ANONYMOUS)), sql).toEqual(['function-not-allowed']);
    expect(codesOf(guard.check('SELECT twice(id) FROM people', ANONYMOUS))).toEqual([]);
  });
});

describe('a blocked column that was added after the catalog was read', () => {
  it('stays out of reach', async () => {
    const contract = contractOf('main', ['*'], [rule('ssn', null, { blocked_columns: ['ssn'] })]);
    const stale = await guardOver(
      'duckdb',
      'CREATE TABLE people (id INTEGER); CREATE TABLE staff (ssn TEXT)',
      contract,
    );
    const setup = "CREATE TABLE people AS SELECT 1 AS id, 'SECRET' AS ssn";
    const { database } = await openWith('duckdb', setup);
    const run = (sql: string) =>
      read(database, allowed(stale.check(sql, ANONYMOUS)).sql.replace(/"?\w+"?\.("?main"?\.)/, '$1'));
    expect((await run('SELECT * FROM people')).columns).toEqual(['id']);
    expect(stale.check('SELECT ssn FROM people', ANONYMOUS).allowed).toBe(false);
    for (const sql of [
      'SELECT p FROM people p',
      "SELECT (SELECT ssn FROM people) FROM (SELECT '' AS ssn)",
      'SELECT to_json(p) FROM people p',
    ])
      expect(JSON.stringify(await run(sql)), sql).not.toContain('SECRET');
    await database.close();
  });
});

describeWith([mysqlServer], 'a CTE that is named like a closed table', () => {
  it('never leads to the table from an inner WITH, which MariaDB cuts off from the outer one', async () => {
    const { database, schema } = await openWith('mysql', 'CREATE TABLE vault AS SELECT 1 AS id');
    const catalog = await database.engine.catalog();
    const verdict = createGuard({ contract: contractOf(schema, ['other']), catalog, dialect: 'mysql' }).check(
      'WITH vault AS (SELECT 7 AS id) SELECT id FROM (WITH a AS (SELECT id FROM vault) SELECT id FROM a) t',
      ANONYMOUS,
    );
    if (catalog.mariadb) expect(codesOf(verdict)).toEqual(['unsupported-syntax']);
    else expect((await read(database, allowed(verdict).sql)).rows).toEqual(['[7]']);
    await database.close();
  });
});

describeWith([postgresServer], 'partitions', () => {
  it('share their rules with their table, both ways', async () => {
    const setup = `CREATE TABLE events (tenant text, note text) PARTITION BY LIST (tenant);
      CREATE TABLE events_rival PARTITION OF events FOR VALUES IN ('rival')`;
    const rules = [
      rule('tenant', 'public.events', TENANT),
      rule('note', 'public.events_rival', { blocked_columns: ['note'] }),
    ];
    const guard = await guardOver('postgres', setup, contractOf('public', ['*'], rules));
    expect(codesOf(guard.check('SELECT tenant FROM events_rival', callerNamed('ann')))).toEqual([
      'missing-filter',
    ]);
    expect(codesOf(guard.check("SELECT note FROM events WHERE tenant = 'acme'", callerNamed('ann')))).toEqual(
      ['blocked-column'],
    );
  });
});

describeWith([postgresServer], 'a Docket in the same database', () => {
  it('cannot be opened by name or by a wildcard', async () => {
    const setup = 'CREATE SCHEMA countersign; CREATE TABLE countersign.tokens (hash text)';
    const guard = await guardOver('postgres', setup, contractOf('countersign', ['*', 'tokens']));
    expect(codesOf(guard.check('SELECT hash FROM countersign.tokens', ANONYMOUS))).toEqual([
      'table-not-allowed',
    ]);
  });
});

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `system columns in ${dialect}`, () => {
    it("counts an outer table's where the nearer source may have none", async () => {
      const { database, schema } = await openWith(
        dialect,
        'CREATE TABLE cards (pan INTEGER PRIMARY KEY); CREATE VIEW one AS SELECT 1 AS a',
      );
      const rules = [rule('pan', `${schema}.cards`, { blocked_columns: ['pan'] })];
      const contract = contractOf(schema, ['cards', 'one'], rules);
      const guard = createGuard({ contract, catalog: await database.engine.catalog(), dialect });
      await database.close();
      const name = { duckdb: 'rowid', sqlite: 'rowid', postgres: 'ctid', mysql: '_rowid' }[dialect];
      expect(codesOf(guard.check(`SELECT (SELECT ${name} FROM one) FROM cards`, callerNamed('ann')))).toEqual(
        ['system-column'],
      );
      expect(
        codesOf(guard.check(`SELECT (SELECT one.${name} FROM one) FROM cards`, callerNamed('ann'))),
      ).toEqual([]);
    });
  });
