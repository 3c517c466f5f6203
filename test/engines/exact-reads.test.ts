import { expect, it } from 'vitest';
import { arrange, describeEngine, ENGINES } from './subjects.js';

const BITS = `CREATE TABLE t (id INT PRIMARY KEY, b BIT(8), w BIT(64), one BIT(1));
  INSERT INTO t VALUES (1, 5, 18446744073709551615, 0), (2, 53, 12345678, 1), (3, NULL, NULL, NULL);
  CREATE VIEW v AS SELECT id, coalesce(b) AS b FROM t; CREATE VIEW plain AS SELECT * FROM t`;

describeEngine('mysql', BITS, (subject) => {
  it.each<[string, (number | null)[]]>([
    ['SELECT min(b) FROM t', [5]],
    ['SELECT max(b) FROM t;', [53]],
    ['SELECT min(b) FROM t GROUP BY id ORDER BY id DESC', [null, 53, 5]],
    ['SELECT min(b) AS m, max(b) AS m FROM t', [5]],
    ['SELECT min(b) AS m FROM t GROUP BY id HAVING m > 0 ORDER BY m DESC', [53, 5]],
    ['SELECT (SELECT b FROM t WHERE id = 1)', [5]],
    ['SELECT coalesce(b, b) FROM t ORDER BY id DESC LIMIT 2 OFFSET 1', [53, 5]],
    ["SELECT if(id, b, b), ') LIMIT \\'' FROM t ORDER BY id DESC", [null, 53, 5]],
    ['SELECT b FROM t WHERE id = 2 UNION ALL SELECT min(b) FROM t', [53, 5]],
    ['SELECT min(b) FROM t UNION SELECT b FROM t ORDER BY 1 DESC', [53, 5, null]],
    ['SELECT lag(b) OVER (ORDER BY id) FROM t ORDER BY id', [null, 5, 53]],
    ['WITH c AS (SELECT b FROM t) SELECT min(b) FROM c', [5]],
    ['SELECT b FROM v ORDER BY id', [5, 53, null]],
    ['SELECT b FROM plain ORDER BY id', [5, 53, null]],
    ['SELECT x.b, t.* FROM plain x JOIN t USING (id) ORDER BY id DESC', [null, 53, 5]],
    ['SELECT b AS m, id AS n FROM t ORDER BY n DESC', [null, 53, 5]],
    ['SELECT b FROM t ORDER BY id', [5, 53, null]],
  ])('gives the bits of %s', async (sql, values) => {
    const { rows } = await subject.read(sql);
    expect(rows.map(([bits]) => bits)).toEqual(
      values.map((value) => value?.toString(2).padStart(8, '0') ?? null),
    );
  });

  it('gives an aggregate over a view, which MariaDB makes an integer and MySQL bits', async () => {
    expect(await subject.value('SELECT min(b) FROM v')).toBeOneOf([5, '00000101']);
  });

  it('gives a single bit alike, stored or computed', async () => {
    const { rows } = await subject.read(
      'SELECT one, coalesce(one), (SELECT max(one) FROM t) FROM t WHERE id < 3',
    );
    expect(rows.map((row) => row.join())).toEqual(['0,0,1', '1,1,1']);
  });

  it('keeps the names, widths and caps of computed bits', async () => {
    expect(await subject.read('SELECT min(w), max(w) AS top, max(one) FROM t')).toMatchObject({
      columns: [{ name: 'min(w)', type: 'bit' }, { name: 'top' }, { name: 'max(one)' }],
      rows: [[(12345678).toString(2).padStart(64, '0'), '1'.repeat(64), '1']],
    });
    expect(await subject.read('SELECT b FROM v ORDER BY id', { maxRows: 1 })).toMatchObject({
      rows: [['00000101']],
      cutBy: 'rows',
    });
  });
});

for (const encoding of ['UTF-8', 'UTF-16le', 'UTF-16be'])
  describeEngine(
    'sqlite',
    `PRAGMA encoding = '${encoding}'; CREATE TABLE t (id INTEGER, s TEXT);
     INSERT INTO t VALUES (1, 'é' || char(0) || 'b'), (2, char(0)), (3, char(1) || '61'), (4, char(65533)), (5, 'plain')`,
    (subject) => {
      it(`gives whole text from a database in ${encoding}, to reads and writes alike`, async () => {
        const sql = 'SELECT s FROM t ORDER BY id DESC; -- the end';
        const rows = [['plain'], ['\ufffd'], ['\u000161'], ['\0'], ['é\0b']];
        expect(await subject.read(sql)).toMatchObject({ columns: [{ name: 's', type: 'TEXT' }], rows });
        expect((await subject.writer.transaction(({ execute }) => execute(sql))).rows).toEqual(rows);
      });
    },
  );

describeEngine('sqlite', 'CREATE TABLE t (a); INSERT INTO t VALUES (1)', (subject) => {
  it.each(["x'61e962'", "x'80'", "x'00ff'", "x'efbfbdff'"])(
    'refuses the text %s, which is not UTF-8',
    async (bytes) => {
      await expect(subject.read(`SELECT CAST(${bytes} AS TEXT) AS s`)).rejects.toThrow(
        /value of s .* AS BLOB/,
      );
    },
  );

  it('computes each value once', async () => {
    const { rows } = await subject.read(
      "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT iif(random() > 0, 'a' || char(0), 'b') FROM n",
    );
    expect(new Set(rows.flat())).toEqual(new Set(['a\0', 'b']));
  });

  it('names the columns that a table has now', async () => {
    const names = async () => (await subject.read('SELECT * FROM t')).columns.map(({ name }) => name);
    expect(await names()).toEqual(['a']);
    await arrange(subject.url, 'ALTER TABLE t RENAME a TO b');
    expect(await names()).toEqual(['b']);
    await arrange(subject.url, 'ALTER TABLE t ADD c');
    expect(await names()).toEqual(['b', 'c']);
  });
});

const LONG_FAILURES = {
  postgres: 'SELECT repeat(city, 700000)::int FROM t',
  duckdb: 'SELECT repeat(city, 700000)::int FROM t',
  sqlite: "SELECT json_extract('1', printf('%.*c', 3000000, city)) FROM t",
  mysql: 'SELECT ~0 + length(repeat(city, 700000)) FROM t',
};

for (const name of ENGINES)
  describeEngine(name, "CREATE TABLE t (city VARCHAR(9)); INSERT INTO t VALUES ('Lyon')", (subject) => {
    it('fails with a short message, however long the error', async () => {
      const error = await subject.read(LONG_FAILURES[name], { maxBytes: 1000 }).catch((thrown) => thrown);
      expect(error.fault).toBe('runtime');
      expect(error.message.length).toBeLessThan(3000);
      if (name === 'postgres') expect(error.message).toContain('invalid input syntax');
      expect(await subject.value('SELECT city FROM t')).toBe('Lyon');
    });

    if (name === 'duckdb')
      it('fails when the error comes after the first rows', async () => {
        const sql = "SELECT CASE WHEN i < 900000 THEN i ELSE error('late') END FROM range(1000000) r(i)";
        await expect(subject.read(sql, { maxRows: 2e6, maxBytes: 1e8 })).rejects.toThrow('late');
      });

    if (name === 'postgres')
      it('does not take a flood of notices for a cut result', async () => {
        await arrange(
          subject.url,
          `CREATE FUNCTION noisy() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE WARNING '%', repeat('x', 3000000); RETURN 1; END $$`,
        );
        await expect(subject.read('SELECT noisy()', { maxBytes: 1000 })).rejects.toThrow('notices');
      });
  });
