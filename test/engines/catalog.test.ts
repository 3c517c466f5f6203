import { expect, it } from 'vitest';
import { quoteName } from '../../src/sql/print/quote.js';
import { arrange, describeEngine, ENGINES, faultOf } from './subjects.js';

const LOOSE = {
  duckdb: 'VARCHAR COLLATE NOCASE',
  sqlite: 'TEXT COLLATE NOCASE',
  postgres: 'TEXT COLLATE loose',
  mysql: 'VARCHAR(9) COLLATE utf8mb4_general_ci',
};

for (const name of ENGINES) {
  const [items, price] = [quoteName('Order"Items', name), quoteName('Unit, Price', name)];
  const setup = `
    ${name === 'postgres' ? `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);` : ''}
    CREATE TABLE orders (id BIGINT NOT NULL, region INTEGER NOT NULL DEFAULT 1, code VARCHAR(8) UNIQUE, PRIMARY KEY (region, id));
    CREATE TABLE ${items} (
      ${price} DECIMAL(10,2), tenant ${LOOSE[name]}, order_id BIGINT, region INTEGER, quantity INTEGER,
      doubled INTEGER GENERATED ALWAYS AS (quantity * 2) ${name === 'postgres' ? 'STORED' : 'VIRTUAL'},
      FOREIGN KEY (region, order_id) REFERENCES orders (region, id) ${name === 'duckdb' ? '' : 'ON DELETE CASCADE'});
    CREATE UNIQUE INDEX by_price ON ${items} (${price}, quantity);
    ${name === 'mysql' ? '' : `CREATE UNIQUE INDEX by_formula ON ${items} (region, (quantity + 1));`}
    CREATE VIEW codes AS SELECT code FROM orders;
    CREATE TABLE notes (id INTEGER);`;

  describeEngine(name, setup, (shop) => {
    it('describes keys, types and defaults', async () => {
      expect(await shop.table('orders')).toMatchObject({
        kind: 'table',
        transactional: true,
        primaryKey: ['region', 'id'],
        uniqueKeys: [['code']],
        columns: [
          { name: 'id', nullable: false, hasDefault: false, type: { range: { max: '9223372036854775807' } } },
          { name: 'region', hasDefault: true, generated: false },
          { name: 'code', nullable: true, hasDefault: false, type: name === 'duckdb' ? {} : { length: 8 } },
        ],
      });
      expect(await shop.table('codes')).toMatchObject({ kind: 'view', columns: [{ name: 'code' }] });
    });

    it('shows names that need quotes exactly as stored', async () => {
      const table = await shop.table('Order"Items');
      expect(table).toMatchObject({
        uniqueKeys: [['Unit, Price', 'quantity']],
        foreignKeys: [
          {
            columns: ['region', 'order_id'],
            references: { name: 'orders' },
            referencedColumns: ['region', 'id'],
            cascadesOnDelete: name !== 'duckdb',
          },
        ],
      });
      expect(table?.columns[0]).toMatchObject({
        name: 'Unit, Price',
        type: { family: 'decimal', precision: 10, scale: 2 },
      });
      expect(table?.columns.filter(({ type }) => type.comparesLoosely).map((column) => column.name)).toEqual([
        'tenant',
      ]);
      expect(table?.columns.at(-1)).toMatchObject({
        generated: true,
        expression: expect.stringContaining('quantity'),
      });
      expect((await shop.read(`SELECT ${price} FROM ${items}`)).columns[0]?.name).toBe('Unit, Price');
    });

    // No other process can open a DuckDB file that is in use.
    const change = (sql: string) =>
      name === 'duckdb' ? shop.writer.transaction(({ execute }) => execute(sql)) : arrange(shop.url, sql);
    const noticed = async (...statements: string[]) => {
      const before = await shop.engine.schemaVersion();
      for (const sql of statements) await change(sql);
      expect(await shop.engine.schemaVersion()).not.toBe(before);
    };

    // A server's version spans objects that other suites are changing.
    it.runIf(name !== 'mysql')('keeps its version while only data changes', async () => {
      await change('INSERT INTO notes VALUES (1)');
      await expect
        .poll(
          async () => {
            const before = await shop.engine.schemaVersion();
            await change('INSERT INTO notes VALUES (1)');
            return (await shop.engine.schemaVersion()) === before;
          },
          { timeout: 10_000 },
        )
        .toBe(true);
    });

    it('notices each change of schema', async () => {
      await shop.read('SELECT * FROM notes');
      await noticed('ALTER TABLE notes ADD COLUMN body TEXT');
      expect((await shop.read('SELECT * FROM notes')).columns).toHaveLength(2);
      await shop.read('SELECT body FROM notes');
      await noticed('ALTER TABLE notes RENAME COLUMN body TO words');
      expect(await faultOf(shop.read('SELECT body FROM notes'))).toBe('invalid');
      await noticed(
        'DROP TABLE notes',
        'CREATE VIEW notes AS SELECT region AS id, code AS words FROM orders',
      );
      expect((await shop.table('notes'))?.kind).toBe('view');
    });

    it('notices a renamed table, a replaced view and a new key', async () => {
      await change('CREATE TABLE drafts (id INTEGER NOT NULL PRIMARY KEY)');
      await noticed('ALTER TABLE drafts RENAME TO papers');
      const view = 'VIEW codes AS SELECT code FROM orders WHERE region = 4711';
      await (name === 'sqlite'
        ? noticed('DROP VIEW codes', `CREATE ${view}`)
        : noticed(`CREATE OR REPLACE ${view}`));
      expect((await shop.table('codes'))?.definition?.sql).toContain('4711');
      await change('CREATE TABLE pages (paper_id INTEGER)');
      const key = 'FOREIGN KEY (paper_id) REFERENCES papers (id)';
      await (name === 'sqlite' || name === 'duckdb'
        ? noticed('DROP TABLE pages', `CREATE TABLE pages (paper_id INTEGER, ${key})`)
        : noticed(`ALTER TABLE pages ADD ${key}`));
      expect((await shop.table('pages'))?.foreignKeys).toHaveLength(1);
    });

    it.runIf(name === 'postgres')('notices a table become a partition or an heir', async () => {
      await change('CREATE TABLE parted (n int) PARTITION BY LIST (n); CREATE TABLE elder (n int)');
      await noticed('CREATE TABLE ones PARTITION OF parted FOR VALUES IN (1)');
      await noticed('ALTER TABLE parted DETACH PARTITION ones');
      await noticed('ALTER TABLE ones INHERIT elder');
      expect((await shop.table('ones'))?.parents).toEqual([{ schema: 'public', name: 'elder' }]);
    });

    it.runIf(name !== 'sqlite')('notices a new function, and a comment', async () => {
      await noticed(
        {
          duckdb: 'CREATE MACRO Twice(n) AS n * 2',
          postgres: `CREATE FUNCTION "Twice"(n int) RETURNS int LANGUAGE sql AS 'SELECT n * 2'`,
          mysql: 'CREATE FUNCTION Twice(n int) RETURNS int DETERMINISTIC RETURN n * 2',
          sqlite: '',
        }[name],
      );
      expect((await shop.engine.catalog()).userFunctions).toContain('twice');
      await change('CREATE TABLE sales (id INTEGER)');
      await noticed(
        name === 'mysql' ? `ALTER TABLE sales COMMENT 'All sales'` : `COMMENT ON TABLE sales IS 'All sales'`,
      );
      expect((await shop.table('sales'))?.description).toBe('All sales');
    });
  });
}
