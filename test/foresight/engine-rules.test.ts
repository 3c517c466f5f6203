import { expect, it } from 'vitest';
import { arrange, type EngineName, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { added, changed, dropped, many, openFirm, readable } from './open-firm.js';

/** The writes `add`, `change` and `drop` of the table `t`. */
const openTable = (engine: EngineName, sql: string, fields: string[], others: string[] = []) =>
  openFirm(engine, sql, {
    semantic: readable('t', ...others),
    writes: [
      { name: 'add', ...many('create', 't', ['id', ...fields]) },
      { name: 'change', ...many('update', 't', fields) },
      { name: 'drop', ...many('delete', 't') },
    ],
  });

for (const engine of ['postgres', 'sqlite'] as const)
  describeWith(NEEDS[engine], `the rules of ${engine}`, () => {
    it('judges a partial index on an expression', async () => {
      const { faultsOf, runs } = await openTable(
        engine,
        `CREATE TABLE t (id INTEGER PRIMARY KEY, email TEXT, gone INTEGER);
         CREATE UNIQUE INDEX live ON t (lower(email) DESC) WHERE gone IS NULL;
         INSERT INTO t VALUES (1, 'Ana', NULL), (2, 'ANA', 1), (3, 'Bo', 1)`,
        ['email', 'gone'],
      );
      expect(
        await faultsOf('add', added({ id: 4, email: 'aNa' }, { id: 5, email: 'cy' }, { id: 6, email: 'CY' })),
      ).toEqual(['1 email duplicate-key', '3 email duplicate-key']);
      expect(await faultsOf('change', changed({ id: 2, gone: null }))).toEqual(['1 gone duplicate-key']);
      await runs('add', added({ id: 4, email: 'ana', gone: 1 }, { id: 5, email: 'bo' }));
    });

    it('judges a deferred key by the end of the set', async () => {
      const { faultsOf, runs } = await openFirm(
        engine,
        `CREATE TABLE parent (id INTEGER PRIMARY KEY);
         CREATE TABLE t (id INTEGER PRIMARY KEY, parent_id INTEGER REFERENCES parent DEFERRABLE INITIALLY DEFERRED)`,
        {
          semantic: readable('t', 'parent'),
          writes: [
            {
              name: 'both',
              steps: [
                { name: 'child', ...many('create', 't', ['id', 'parent_id']) },
                { name: 'parent', ...many('create', 'parent', ['id']) },
              ],
            },
          ],
        },
      );
      const steps = (id: number) => ({
        steps: { child: added({ id: 1, parent_id: 1 }), parent: added({ id }) },
      });
      expect(await faultsOf('both', steps(2))).toEqual(['child 1 parent_id reference-not-found']);
      await runs('both', steps(1));
    });
  });

const COLLATED: Record<EngineName, string> = {
  postgres: `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    CREATE TABLE t (id INTEGER PRIMARY KEY, loose TEXT, exact TEXT COLLATE loose);
    CREATE UNIQUE INDEX a ON t (loose COLLATE loose); CREATE UNIQUE INDEX b ON t (exact COLLATE "C");`,
  sqlite: `CREATE TABLE t (id INTEGER PRIMARY KEY, loose TEXT, exact TEXT COLLATE NOCASE, UNIQUE (loose COLLATE NOCASE), UNIQUE (exact COLLATE BINARY));`,
  mysql: `CREATE TABLE t (id INTEGER PRIMARY KEY, loose VARCHAR(9) COLLATE utf8mb4_general_ci UNIQUE, exact VARCHAR(9) COLLATE utf8mb4_bin UNIQUE);`,
  duckdb: `CREATE TABLE t (id INTEGER PRIMARY KEY, loose TEXT, exact TEXT COLLATE NOCASE UNIQUE); CREATE UNIQUE INDEX a ON t (lower(loose));`,
};

const FORGIVING: Partial<Record<EngineName, string>> = {
  postgres: `CREATE FUNCTION mend() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.n := abs(NEW.n);
      INSERT INTO parent VALUES (NEW.parent_id); RETURN NEW; END $$;
    CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION mend(); ALTER FUNCTION mend() SECURITY DEFINER`,
  mysql: `CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW BEGIN SET NEW.n = abs(NEW.n); INSERT INTO parent VALUES (NEW.parent_id); END`,
  sqlite: `CREATE TRIGGER mend BEFORE INSERT ON t BEGIN INSERT INTO parent VALUES (NEW.parent_id); END`,
};

for (const [engine, sql] of Object.entries(COLLATED) as [EngineName, string][])
  describeWith(NEEDS[engine], `on ${engine}`, () => {
    it("compares as the index does, whatever the column's collation", async () => {
      const { faultsOf, runs } = await openTable(engine, `${sql} INSERT INTO t VALUES (1, 'a', 'a')`, [
        'loose',
        'exact',
      ]);
      expect(
        await faultsOf(
          'add',
          added({ id: 2, loose: 'A' }, { id: 3, loose: 'b' }, { id: 4, loose: 'B' }, { id: 5, exact: 'a' }),
        ),
      ).toEqual(['1 loose duplicate-key', '3 loose duplicate-key', '4 exact duplicate-key']);
      await runs('add', added({ id: 2, exact: 'A' }, { id: 3, exact: 'b' }, { id: 4, exact: 'B' }));
    });

    if (FORGIVING[engine])
      it('refuses nothing that a trigger may put right', async () => {
        const { file } = await openTable(
          engine,
          `CREATE TABLE parent (id INTEGER PRIMARY KEY);
           CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0), parent_id INTEGER, FOREIGN KEY (parent_id) REFERENCES parent (id));
           ${FORGIVING[engine]}`,
          ['n', 'parent_id'],
          ['parent'],
        );
        const { view, run } = await file(
          'add',
          added({ id: 1, n: engine === 'sqlite' ? 1 : -1, parent_id: 7 }),
        );
        expect(view.alerts[0]).toContain('may refuse');
        expect((await run()).execution).not.toBe('unexecuted');
      });
  });

describeWith(NEEDS.postgres, 'on postgres', () => {
  it('judges domains, also nested and in arrays, and forgets a rule that is dropped', async () => {
    const { faultsOf, runs, call, url } = await openTable(
      'postgres',
      `CREATE DOMAIN positive AS integer CHECK (VALUE > 0); CREATE DOMAIN digit AS positive CONSTRAINT small CHECK (VALUE < 10);
       CREATE TABLE t (id INTEGER PRIMARY KEY, one digit, several digit[], twice INTEGER GENERATED ALWAYS AS (id * 2) STORED CHECK (twice < 20))`,
      ['one', 'several'],
    );
    expect(
      await faultsOf(
        'add',
        added(
          { id: 1, one: 0 },
          { id: 2, one: 10 },
          { id: 3, several: [1, 0] },
          { id: 4, one: 9, several: [null, 1] },
          { id: 10 },
        ),
      ),
    ).toEqual(['1 one check-failed', '2 one check-failed', '3 several check-failed', '5 id check-failed']);
    expect((await call('add', added({ id: 2, one: 10 }))).text).toContain('< 10');
    await arrange(url, 'ALTER DOMAIN digit DROP CONSTRAINT small');
    await runs('add', added({ id: 2, one: 10 }));
  });

  it("judges partitions, and each one's own keys", async () => {
    const { faultsOf, runs } = await openTable(
      'postgres',
      `CREATE TABLE parent (id INTEGER PRIMARY KEY);
       CREATE TABLE t (id INTEGER PRIMARY KEY, parent_id INTEGER) PARTITION BY RANGE (id);
       CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20);
       ALTER TABLE low ADD FOREIGN KEY (parent_id) REFERENCES parent`,
      ['parent_id'],
      ['parent'],
    );
    expect(
      await faultsOf('add', added({ id: 1, parent_id: 7 }, { id: 11, parent_id: 7 }, { id: 21 })),
    ).toEqual(['1 parent_id reference-not-found', '3 id check-failed']);
    await runs('add', added({ id: 11, parent_id: 7 }));
  });

  it('tells nothing of rows that row-level security hides, and does not take them for missing', async () => {
    const { file, runs } = await openTable(
      'postgres',
      `CREATE TABLE parent (id INTEGER PRIMARY KEY); INSERT INTO parent VALUES (7); ALTER TABLE parent ENABLE ROW LEVEL SECURITY;
       CREATE TABLE t (id INTEGER PRIMARY KEY, parent_id INTEGER REFERENCES parent); INSERT INTO t VALUES (1, NULL);
       CREATE TABLE child (t_id INTEGER REFERENCES t); INSERT INTO child VALUES (1); ALTER TABLE child ENABLE ROW LEVEL SECURITY;
       CREATE POLICY writers ON child USING (has_table_privilege('t', 'DELETE'))`,
      ['parent_id'],
      ['parent', 'child'],
    );
    await runs('add', added({ id: 2, parent_id: 7 }));
    expect((await file('drop', dropped(1))).view.alerts).toEqual([
      expect.stringContaining('Rows of child still refer'),
    ]);
  });
});
