// PostgreSQL 16's and 17's syntax, against PostgreSQL's own parser, so that any server will do for the suite.
import { expect, it } from 'vitest';
import { parseContract } from '../../src/contract/load.js';
import { createGuard } from '../../src/guard/guard.js';
import { ANONYMOUS } from '../support/caller.js';
import { compare } from './fuzz/compare.js';
import { postgresOracle } from './fuzz/oracles.js';

const guard = createGuard({
  dialect: 'postgres',
  contract: parseContract({
    name: 'json',
    semantic: {
      allowed_tables: [{ schema: 'public', tables: ['t'] }],
      rules: [
        { name: 'c', description: 'c', enforcement: 'block', query_check: { blocked_columns: ['card'] } },
      ],
    },
  }),
});

const QUERIES = [
  'JSON_ARRAY(SELECT a FROM t ORDER BY a DESC)',
  'JSON_ARRAY(SELECT a FROM t RETURNING jsonb)',
  'JSON_ARRAY(SELECT s FROM t FORMAT JSON RETURNING text)',
  'JSON_ARRAY(WITH c AS (SELECT 1) SELECT * FROM c)',
  'JSON_ARRAY((SELECT 1) UNION (SELECT 2))',
  'JSON_ARRAY(VALUES (1), (2))',
  'JSON_ARRAY((SELECT 1))',
  'JSON_ARRAY((SELECT 1), 2 NULL ON NULL)',
  'JSON_ARRAY()',
  'JSON_ARRAY(RETURNING jsonb)',
  "JSON_ARRAY(s || ' ' FORMAT JSON, a ABSENT ON NULL RETURNING bytea FORMAT JSON ENCODING utf8)",
  'JSON_OBJECT(RETURNING jsonb)',
  "JSON_OBJECT('a': s FORMAT JSON, 'b' VALUE a + 1 ABSENT ON NULL WITH UNIQUE RETURNING jsonb)",
  "JSON_OBJECT('{a,1}')",
  'JSON_OBJECTAGG(a: s FORMAT JSON WITHOUT UNIQUE KEYS) FILTER (WHERE a > 0)',
  'JSON_ARRAYAGG(s FORMAT JSON ORDER BY a NULL ON NULL RETURNING jsonb) ',
  's IS JSON WITH UNIQUE KEYS',
  's IS NOT JSON OBJECT WITHOUT UNIQUE AND true',
  'JSON(s FORMAT JSON WITH UNIQUE KEYS)',
  'JSON_SCALAR(a)',
  'JSON_SERIALIZE(s FORMAT JSON RETURNING bytea)',
  `JSON_EXISTS(s::jsonb, '$.n ? (@ > $x && @ < $Y)' PASSING a - 1 AS x, 9 AS "Y" FALSE ON ERROR)`,
  "JSON_VALUE(s FORMAT JSON, '$.n' PASSING s FORMAT JSON AS j RETURNING int DEFAULT -1 ON EMPTY NULL ON ERROR)",
  "JSON_QUERY(s::jsonb, '$.n' RETURNING text WITHOUT ARRAY WRAPPER OMIT QUOTES ON SCALAR STRING EMPTY ON EMPTY EMPTY OBJECT ON ERROR)",
  `j.* FROM t, JSON_TABLE(s FORMAT JSON, '$' AS root PASSING a AS x COLUMNS (i FOR ORDINALITY, n text FORMAT JSON PATH '$.n' WITH WRAPPER,
    e boolean EXISTS PATH '$.e', NESTED PATH '$.l[*]' AS items COLUMNS (v int PATH '$')) ERROR ON ERROR) j`,
].map((item) => `SELECT ${item}${item.startsWith('j.*') ? '' : ' FROM t'}`);

it.each(QUERIES)('reads as PostgreSQL does, and allows: %s', async (sql) => {
  expect(await compare(sql, 'postgres', await postgresOracle())).toBe('agree');
  expect(guard.check(sql, ANONYMOUS)).toMatchObject({ allowed: true });
});

it.each([
  ['SELECT JSON_ARRAY(SELECT a FROM secret)', 'secret'],
  ['SELECT JSON_ARRAY(SELECT card FROM t)', 'card'],
  ['SELECT JSON_ARRAY(card FORMAT JSON) FROM t', 'card'],
  ["SELECT JSON_EXISTS('1', '$' PASSING card AS x) FROM t", 'card'],
  ["SELECT j.n FROM t, JSON_TABLE('1', '$x' PASSING card AS x COLUMNS (n text PATH '$')) j", 'card'],
])('sees what is read in %s', (sql, name) => {
  expect(guard.check(sql, ANONYMOUS)).toMatchObject({
    allowed: false,
    violations: [{ code: expect.not.stringMatching('parse'), message: expect.stringContaining(name) }],
  });
});
