import { beforeAll, expect, it } from 'vitest';
import type { Guard } from '../../src/guard/guard.js';
import { ANONYMOUS } from '../support/caller.js';
import { describeWith } from '../support/needs.js';
import { postgresServer } from '../support/servers.js';
import { codesOf, guardOver } from './support/guards.js';
import { contractOf } from './support/shop.js';

describeWith([postgresServer], "PostgreSQL's enums, domains and extensions", () => {
  let guard: Guard;
  beforeAll(async () => {
    const setup = `CREATE SCHEMA extra; CREATE TABLE t (name text); CREATE TABLE vault (secret text);
      CREATE EXTENSION unaccent; CREATE EXTENSION pg_trgm; CREATE EXTENSION hstore; CREATE EXTENSION citext;
      CREATE EXTENSION tablefunc; CREATE EXTENSION fuzzystrmatch SCHEMA extra;
      CREATE FUNCTION known(text) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT $1 IN (SELECT secret FROM public.vault)';
      CREATE FUNCTION word_similarity(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT secret FROM public.vault';
      CREATE TYPE mood AS ENUM ('glad'); CREATE TYPE extra.size AS ENUM ('s'); CREATE TYPE extra.vault AS ENUM ('v');
      CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE DOMAIN small AS positive CHECK (VALUE < 9);
      CREATE DOMAIN email AS citext CHECK (VALUE ~ '@');
      CREATE DOMAIN guess AS text CHECK (known(VALUE)); CREATE DOMAIN second_guess AS guess;
      CREATE DOMAIN cast_guess AS text CHECK (VALUE::guess IS NOT NULL);
      CREATE DOMAIN relation AS regclass; CREATE DOMAIN vault_row AS vault;
      CREATE TYPE coded AS ENUM ('a');
      CREATE FUNCTION decoded(int) RETURNS coded LANGUAGE sql AS $$SELECT 'a'::public.coded$$;
      CREATE CAST (int AS coded) WITH FUNCTION decoded(int)`;
    guard = await guardOver('postgres', setup, contractOf('public', ['t']));
  });
  const codesFor = (expression: string) => codesOf(guard.check(`SELECT ${expression} FROM t`, ANONYMOUS));

  it.each([
    "'glad'::mood",
    'CAST(name AS public."mood")',
    "'{glad}'::mood[]",
    "'s'::extra.size",
    '1::small',
    'name::email',
    'name::citext',
    'unaccent(name)',
    "public.similarity(name, 'a')",
    "extra.levenshtein(name, 'a')",
  ])('let %s pass', (expression) => expect(codesFor(expression)).toEqual([]));

  it.each(['guess', 'second_guess', 'cast_guess', 'relation', 'vault_row', 'vault', 'coded'])(
    "refuse a cast to %s, which runs a user's code or shows a table",
    (type) => expect(codesFor(`NULL::${type}`)).toEqual(['type-not-allowed']),
  );

  it.each(["known('a')", 'word_similarity(1)', 'set_limit(0.1)', "crosstab('SELECT 1')", 't.hstore'])(
    'refuse %s',
    (expression) => expect(codesFor(expression)).toContain('function-not-allowed'),
  );
});

it("lets a cast to DuckDB's enums and named types pass", async () => {
  const setup = "CREATE TYPE Mood AS ENUM ('glad'); CREATE TYPE cents AS BIGINT; CREATE TABLE t (m Mood)";
  const guard = await guardOver('duckdb', setup, contractOf('main', ['t']));
  expect(codesOf(guard.check("SELECT 1::main.cents FROM t WHERE m = 'glad'::mood", ANONYMOUS))).toEqual([]);
  expect(codesOf(guard.check('SELECT NULL::t', ANONYMOUS))).toEqual(['type-not-allowed']);
});
