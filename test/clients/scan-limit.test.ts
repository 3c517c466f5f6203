import { expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { openShop } from '../gateway/shop.js';
import { describeWith } from '../support/needs.js';

const rows = Array.from({ length: 20_000 }, (_, id) => `(${id}, '${id < 10 ? 'rare' : 'usual'}', ${id})`);
// No ANALYZE: a table that has just been loaded is as large as any other.
const sql = `
  CREATE TABLE big (id INTEGER PRIMARY KEY, kind VARCHAR(10), n INTEGER);
  INSERT INTO big VALUES ${rows.join(', ')};
  CREATE INDEX by_kind ON big (kind);
  CREATE TABLE small (id INTEGER PRIMARY KEY);
  INSERT INTO small VALUES (1);
  CREATE VIEW seen AS SELECT n FROM big;`;
const options = {
  sql,
  tables: ['big', 'small', 'seen'],
  contract: { resources: { max_rows_scanned: 3000 } },
};

const TOO_MANY = [
  'SELECT sum(n) FROM big',
  'SELECT sum(small.n) FROM big AS small',
  'SELECT sum(n) FROM seen',
  'SELECT n FROM big ORDER BY n + 1 LIMIT 1',
  'SELECT id FROM small WHERE id < (SELECT sum(n) FROM big)',
  'SELECT sum(n) FROM big WHERE id > 5',
];
const UNINDEXED = 'SELECT kind FROM big WHERE n = 7';
const FEW = ['SELECT id FROM small', 'SELECT n FROM big WHERE id = 7'];

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `max_rows_scanned on ${engine}`, () => {
    it('refuses a scan of a large table, and nothing small', async () => {
      const { alice } = await openShop({ engine, ...options });
      // DuckDB's estimate is of the rows that pass a filter, since it can skip the blocks that have none.
      const tooMany = engine === 'duckdb' ? TOO_MANY : [...TOO_MANY, UNINDEXED];
      const outcomes: Record<string, string> = {};
      for (const sql of [...tooMany, ...FEW])
        outcomes[sql] = (await alice.call('run_query', { sql })).refusal?.code ?? 'ok';
      expect(outcomes).toEqual(
        Object.fromEntries([...tooMany.map((sql) => [sql, 'scan-limit']), ...FEW.map((sql) => [sql, 'ok'])]),
      );
    });
  });

it('estimates on SQLite the rows that each way of reading a table visits', async () => {
  const { alice } = await openShop(options);
  const expected = {
    'SELECT count(*) FROM big': 20_000,
    'SELECT * FROM big LIMIT 5': 5,
    'SELECT * FROM big ORDER BY id DESC LIMIT 5 OFFSET 4000': 4005,
    'SELECT * FROM big WHERE n < 0 LIMIT 5': 20_000,
    'SELECT * FROM big WHERE id > 100 LIMIT 5': 5,
    'SELECT max(id) FROM big': 1,
    'SELECT n FROM big WHERE id BETWEEN 11 AND 20': 10,
    'SELECT n FROM big WHERE id < 20': 20,
    'SELECT n FROM big WHERE id < 20 ORDER BY id DESC': 20,
    // No estimate tells whether a value is there, since its row may be hidden.
    "SELECT n FROM big WHERE kind = 'absent'": 10_000,
    "SELECT n FROM big WHERE kind = 'usual'": 10_000,
    "SELECT n FROM big WHERE kind < 's'": 5000,
    "SELECT n FROM big WHERE kind BETWEEN 'a' AND 'b'": 313,
    "SELECT n FROM big WHERE kind = 'usual' AND id >= 19000": 2500,
    'SELECT n FROM small JOIN big ON big.id = small.id': 2,
    'SELECT a.n FROM big a JOIN big b ON a.n = b.n': 40_000,
  };
  const found: Record<string, unknown> = {};
  for (const sql of Object.keys(expected))
    found[sql] = (await alice.call('inspect_query', { sql })).data?.estimated_rows;
  expect(found).toEqual(expected);
});
