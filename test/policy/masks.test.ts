import { createHmac } from 'node:crypto';
import { expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { ask, openFirm } from './firm.js';

const maskKey = 'a key that no reply may hold';
const VALUES = `CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR(40), n INTEGER, d DATE);
  INSERT INTO t VALUES (1, 'ana.silva@example.org', 5550142, '1990-07-14'), (2, '555-0142', 42, '2001-01-01'),
    (3, 'é@b@c.org', NULL, NULL), (4, 'abcd', NULL, NULL), (5, NULL, NULL, NULL)`;
const masking = (column: string, mask: string) =>
  `access: { masks: [{ column: S.t.${column}, mask: ${mask}, except_roles: [boss] }] }`;
const hmac = (text: string) => createHmac('sha256', maskKey).update(text).digest('hex');

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `masks on ${engine}`, () => {
    it.each([
      ['v', 'email', ['a***@example.org', '****', 'é***@c.org', '****', null]],
      ['v', 'last4', ['****.org', '****0142', '****.org', '****', null]],
      ['n', 'last4', ['****0142', '****', null, null, null]],
      ['v', 'redact', ['****', '****', '****', '****', null]],
      ['n', 'nullify', [null, null, null, null, null]],
      ['d', 'year', ['1990-01-01', '2001-01-01', null, null, null]],
      ['v', 'hash', [...['ana.silva@example.org', '555-0142', 'é@b@c.org', 'abcd'].map(hmac), null]],
      ['n', '{ sql: "n - n % 10 + id" }', [5550141, 42, null, null, null]],
      ['v', `{ sql: "'hidden'" }`, ['hidden', 'hidden', 'hidden', 'hidden', null]],
    ])('%s under %s', async (column, mask, expected) => {
      const { manager } = await openFirm(engine, { sql: VALUES, access: masking(column, mask), maskKey });
      expect(await ask(manager, `SELECT ${column} FROM t ORDER BY id`)).toEqual(
        expected.map((value) => [value]),
      );
    });

    it('hold in filters, joins, groups and orderings, but not for an excepted role', async () => {
      const { gateway, manager, schema } = await openFirm(engine, {
        sql: VALUES,
        access: masking('v', 'redact'),
      });
      const probe = "SELECT id FROM t WHERE v = 'abcd' AND id + 0 > 0";
      expect(await ask(manager, probe)).toEqual([]);
      expect(await ask(gateway.session({ roles: ['boss'] }), probe)).toEqual([[4]]);
      expect(await ask(manager, 'SELECT count(*), count(DISTINCT a.v) FROM t a JOIN t b USING (v)')).toEqual([
        [16, 1],
      ]);
      expect(await ask(manager, 'SELECT id FROM t WHERE id < 5 ORDER BY v, id')).toEqual([
        [1],
        [2],
        [3],
        [4],
      ]);
      const { data } = await manager.call('describe_table', { schema, table: 't' });
      expect(data?.columns).toContainEqual(expect.objectContaining({ name: 'v', masked: 'redact' }));
    });

    it('block a column that is computed from a masked one', async () => {
      const stored = engine === 'duckdb' ? '' : 'STORED';
      const sql = `CREATE TABLE t (v VARCHAR(9), loud VARCHAR(9) GENERATED ALWAYS AS (upper(v)) ${stored})`;
      const { manager } = await openFirm(engine, { sql, access: masking('v', 'redact') });
      expect(await ask(manager, 'SELECT loud FROM t')).toBe('blocked-column');
    });

    it('need a key for hash, which is in no SQL, name or error', async () => {
      const firm = { sql: VALUES, access: masking('v', 'hash') };
      await expect(openFirm(engine, firm)).rejects.toThrow(/firm\.yml:\d+.*COUNTERSIGN_MASK_KEY/);
      const { manager } = await openFirm(engine, { ...firm, maskKey });
      const pad = Buffer.from(Buffer.from(maskKey).map((byte) => byte ^ 0x36)).toString('hex');
      for (const sql of [
        'SELECT (SELECT max(v) FROM t)',
        'SELECT v, count(*) + nope FROM t',
        'SELECT CAST(v AS DATE) FROM t',
      ])
        expect(JSON.stringify(await manager.call('run_query', { sql }))).not.toMatch(
          new RegExp(`${maskKey}|${pad}`, 'i'),
        );
    });
  });

it('hashes all of a SQLite text, an empty one and one with a NUL too', async () => {
  const sql = "CREATE TABLE t (id INTEGER, v TEXT); INSERT INTO t VALUES (1, ''), (2, 'a' || char(0) || 'b')";
  const { manager } = await openFirm('sqlite', { sql, access: masking('v', 'hash'), maskKey });
  expect(await ask(manager, 'SELECT v FROM t ORDER BY id')).toEqual([[hmac('')], [hmac('a\0b')]]);
});
