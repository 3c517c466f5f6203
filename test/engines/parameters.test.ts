import { createHmac } from 'node:crypto';
import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { createGuard } from '../../src/guard/guard.js';
import { contractOf } from '../guard/support/shop.js';
import { ANONYMOUS } from '../support/caller.js';
import { describeEngine, ENGINES, faultOf, LIMITS } from './subjects.js';

const KEY = 'a key for the hash mask';
const padded = (pad: number) =>
  Buffer.from(Buffer.from(KEY.padEnd(64, '\0')).map((byte) => byte ^ pad)).toString('hex');
const parameters = [padded(0x36), padded(0x5c)];
const options = { ...LIMITS, parameters };
const hmac = (text: string | null) =>
  text === null ? null : createHmac('sha256', KEY).update(text).digest('hex');

const HASH = {
  postgres: (x: string) =>
    `encode(sha256(decode($2,'hex') || sha256(decode($1,'hex') || convert_to(CAST(${x} AS text),'UTF8'))),'hex')`,
  duckdb: (x: string) => `sha256(unhex($2) || unhex(sha256(unhex($1) || encode(CAST(${x} AS VARCHAR)))))`,
  mysql: (x: string) =>
    `SHA2(CONCAT(UNHEX(@countersign_2), UNHEX(SHA2(CONCAT(UNHEX(@countersign_1), CAST(CONVERT(${x} USING utf8mb4) AS BINARY)), 256))), 256)`,
  sqlite: (x: string) => `countersign_hmac(?1, ?2, CAST(${x} AS TEXT))`,
};
const FIRST = { postgres: '$1', duckdb: '$1', mysql: '@countersign_1', sqlite: '?1' };
const QUOTES_FIRST = {
  postgres: 'SELECT CAST($1 AS integer)',
  duckdb: 'SELECT CAST($1 AS integer)',
  mysql: 'SELECT 9223372036854775807 + length(@countersign_1)',
  sqlite: `SELECT json_extract('{}', ?1)`,
};
const REACHES = [
  ...[
    '$1',
    '?',
    '?1',
    ':x',
    '$x',
    '@x',
    '@countersign_1',
    'id=@countersign_1',
    `@'countersign_1'`,
    '@@version',
  ],
  ...[
    `countersign_hmac('', '', name)`,
    `"COUNTERSIGN_HMAC"('', '', name)`,
    'current_query()',
    `getvariable('x')`,
  ],
  ...[
    'performance_schema.user_variables_by_thread',
    'pg_stat_activity',
    'sqlite_stmt',
    'duckdb_prepared_statements()',
  ].map((source) => `(SELECT count(*) FROM ${source})`),
];
const NAMES = ['ana@example.org', 'Zoë 😀 ', '', null];

for (const name of ENGINES) {
  const setup = `
    CREATE TABLE people (id INTEGER, name VARCHAR(40) ${name === 'mysql' ? 'CHARACTER SET utf8mb4' : ''});
    INSERT INTO people VALUES ${NAMES.map((text, id) => `(${id}, ${text === null ? 'NULL' : `'${text}'`})`)}`;
  const hashed = `SELECT ${HASH[name]('name')} AS a, ${HASH[name]('id')} AS b FROM people ORDER BY id`;

  describeEngine(name, setup, (shop) => {
    it('computes HMAC-SHA256 from the padded keys, for a role that can only select', async () => {
      const engine =
        name === 'postgres' || name === 'mysql' ? await shop.engineWith('SELECT ON people') : shop.engine;
      const { rows } = await engine.read(hashed, options);
      expect(rows).toEqual(NAMES.map((text, id) => [hmac(text), hmac(String(id))]));
      expect((await engine.plan(hashed, options)).rowsScanned).not.toBeNull();
    });

    it('runs a query that leaves its parameters unused', async () => {
      expect((await shop.read(`SELECT '?2'`, options)).rows).toEqual([['?2']]);
      expect((await shop.read(`SELECT length(${FIRST[name]})`, options)).rows).toEqual([[128]]);
      await shop.engine.plan('SELECT 1', options);
    });

    it(`puts them out of reach of an agent's SQL`, async () => {
      const catalog = await shop.engine.catalog();
      const guard = createGuard({
        contract: contractOf(catalog.searchPath[0] ?? '', ['*'], []),
        catalog,
        dialect: name,
      });
      // `@x` is an absolute value in some dialects, and `$x` a column in another, so these fail in the engine.
      const runs = async (expression: string) => {
        const verdict = guard.check(`SELECT ${expression} FROM people`, ANONYMOUS);
        return verdict.allowed && (await faultOf(shop.read(verdict.query.sql, options))) === 'none';
      };
      expect(await runs('name')).toBe(true);
      for (const expression of REACHES) expect(await runs(expression), expression).toBe(false);
    });

    it('keeps them from errors, and from the queries that follow', async () => {
      const first = `SELECT ${FIRST[name]}`;
      const leftOver = () => shop.value(first).catch(() => null);
      expect((await shop.read(first, options)).rows).toEqual([[parameters[0]]]);
      expect(await leftOver()).toBeNull();
      const error = await shop.read(QUOTES_FIRST[name], options).catch((failure) => failure);
      expect(error).toMatchObject({ fault: 'runtime' });
      expect(inspect(error, { depth: null })).not.toContain(parameters[0]?.slice(0, 16));
      expect(await leftOver()).toBeNull();
    });
  });
}
