// The contract names two tables, so the reading role sees no other.
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { parseContract } from '../../src/contract/load.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { ledgerDdl } from '../../src/writes/target/ledger.js';
import { arrange, describeEngine } from '../engines/subjects.js';
import { createRole, leastPrivilege } from '../support/roles.js';
import { freshMysql } from '../support/servers.js';
import { openShop, reviewer } from './shop.js';
import { schemaName } from './shop-definition.js';

const TABLES = `
  CREATE TABLE client (id INTEGER PRIMARY KEY, code VARCHAR(9) UNIQUE, city VARCHAR(9));
  CREATE TABLE bill (id INTEGER PRIMARY KEY, client_id INTEGER, FOREIGN KEY (client_id) REFERENCES client (id) ON DELETE CASCADE);
  CREATE TABLE item (bill_id INTEGER, FOREIGN KEY (bill_id) REFERENCES bill (id) ON DELETE CASCADE);
  CREATE TABLE visit (client_id INTEGER, FOREIGN KEY (client_id) REFERENCES client (id) ON DELETE SET NULL);
  CREATE TABLE badge (client_code VARCHAR(9), FOREIGN KEY (client_code) REFERENCES client (code) ON UPDATE CASCADE);
  CREATE TABLE tag (id INTEGER PRIMARY KEY, word VARCHAR(9))`;

const ROWS = `DELETE FROM countersign_applied; DELETE FROM badge; DELETE FROM visit; DELETE FROM client; DELETE FROM tag;
  INSERT INTO client VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x'), (4, 'd', 'x');
  INSERT INTO bill VALUES (10, 1); INSERT INTO item VALUES (10); INSERT INTO visit VALUES (2); INSERT INTO badge VALUES ('c');
  INSERT INTO tag VALUES (1, 'old')`;

const LOWERS = {
  sqlite:
    'CREATE TRIGGER lowers AFTER UPDATE ON tag BEGIN UPDATE tag SET word = lower(word) WHERE id = NEW.id; END',
  mysql: 'CREATE TRIGGER lowers BEFORE UPDATE ON tag FOR EACH ROW SET NEW.word = lower(NEW.word)',
  postgres: `CREATE FUNCTION lowers() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.word = lower(NEW.word); RETURN NEW; END $$;
    CREATE TRIGGER lowers BEFORE UPDATE ON tag FOR EACH ROW EXECUTE FUNCTION lowers()`,
};

const edit = (_: string, s: string) => `
name: clients
semantic: { allowed_tables: [{ schema: ${s}, tables: [client, tag] }] }
writes:
  - { name: drop_client, table: ${s}.client, operation: delete, key: [id] }
  - { name: purge_client, table: ${s}.client, operation: delete, key: [id], cascade: true }
  - { name: edit_client, table: ${s}.client, operation: update, key: [id], fields: { code: {}, city: {} } }
  - { name: edit_tag, table: ${s}.tag, operation: update, key: [id], fields: { word: {} } }
`;

const client = (id: number, values?: object) => ({ key: { id }, values });

// DuckDB has neither triggers nor cascading foreign keys.
for (const engine of ['sqlite', 'postgres', 'mysql'] as const)
  describeEngine(engine, `${TABLES};\n${LOWERS[engine]}`, (subject) => {
    beforeEach(() => arrange(subject.url, `${ledgerDdl(engine)}; ${ROWS}`));

    it('refuses a write that would delete, empty or change rows which no card shows', async () => {
      const shop = await openShop(subject, { edit });
      expect((await shop.call('drop_client', client(1))).refusal?.code).toBe('would-cascade');
      expect((await shop.call('drop_client', client(2))).refusal?.code).toBe('would-cascade');
      expect((await shop.call('edit_client', client(3, { code: 'z' }))).refusal?.code).toBe('would-cascade');
      const renamed = await shop.approve(await shop.propose('edit_client', client(4, { code: 'z' })));
      expect(renamed.outcome?.code).toBe('applied');
      expect((await shop.approve(await shop.propose('drop_client', client(4)))).outcome?.code).toBe(
        'applied',
      );
    });

    it('names on the card each table that a declared cascade reaches, at any depth', async () => {
      const shop = await openShop(subject, { edit });
      const deleted = await shop.approve(await shop.propose('purge_client', client(1)));
      expect(deleted.warnings.join()).toMatch(/deletes rows of \w+\.bill, \w+\.item\./);
      expect(await shop.value('SELECT count(*) FROM item')).toBe(0);
      const emptied = await shop.view(await shop.propose('purge_client', client(2)));
      expect(emptied.warnings.join()).toMatch(/changes rows of \w+\.visit\./);
    });

    it.each(['drop_client', 'purge_client'])(
      'fails %s if rows came to depend on the row since its card',
      async (name) => {
        const shop = await openShop(subject, { edit });
        const entryId = await shop.propose(name, client(4));
        await shop.sql('INSERT INTO bill VALUES (11, 4)');
        expect((await shop.approve(entryId)).outcome?.code).toBe('would-cascade');
        expect(await shop.value('SELECT count(*) FROM bill WHERE id = 11')).toBe(1);
      },
    );

    it('names a trigger on the card, and tells both sides what it stored', async () => {
      const shop = await openShop(subject, { edit });
      const input = { key: { id: 1 }, values: { word: 'NEW' } };
      const { entryId, warnings, outcome } = await shop.approve(await shop.propose('edit_tag', input));
      // MySQL, unlike MariaDB, shows a trigger only to a role that may drop it.
      if (engine !== 'mysql' || (await shop.reader.catalog()).mariadb)
        expect(warnings.join()).toContain('lowers');
      expect(outcome?.message).toContain('word is "new", not "NEW"');
      expect((await shop.call('edit_tag', input)).data).toMatchObject({
        replayed: true,
        alteredByDatabase: ['word'],
      });
      await shop.approve((await shop.reviews.undo(reviewer('audit'), entryId)).entryId);
      expect(await shop.value('SELECT word FROM tag')).toBe('old');
    });

    if (engine === 'sqlite') return;

    it('refuses what may cascade where the writing role cannot look', async () => {
      const schema = schemaName(engine, subject.url);
      const { db } = await leastPrivilege(subject.url, parseContract(edit('', schema)));
      const writer = await createRole(subject.url);
      await writer.grant('SELECT, UPDATE, DELETE ON client', 'SELECT, INSERT, UPDATE ON countersign_applied');
      const database = await openDatabase({ url: db, writable: true, writeUrl: writer.url });
      onTestFinished(() => database.close());
      const shop = await openShop(subject, { edit, database });
      const refused = await shop.call('drop_client', client(1));
      expect(refused.refusal?.code).toBe('would-cascade');
      expect(refused.text).toContain('countersign ledger');
      expect((await shop.call('edit_client', client(3, { code: 'z' }))).refusal?.code).toBe('would-cascade');
      const moved = await shop.approve(await shop.propose('edit_client', client(3, { city: 'y' })));
      expect(moved.outcome?.code).toBe('applied');
      const declared = await shop.view(await shop.propose('purge_client', client(1)));
      expect(declared.warnings.join()).toMatch(engine === 'mysql' ? /any table/ : /bill/);
    });

    it('follows a key from another schema, whatever its name', async () => {
      const own = schemaName(engine, subject.url);
      const other = engine === 'mysql' ? schemaName(engine, await freshMysql()) : 'far';
      const child = `${other}.${engine === 'mysql' ? '`old-é`' : '"old-é"'}`;
      await arrange(
        subject.url,
        `CREATE SCHEMA IF NOT EXISTS ${other};
         CREATE TABLE ${child} (id INTEGER, FOREIGN KEY (id) REFERENCES ${own}.client (id) ON DELETE CASCADE);
         INSERT INTO ${child} VALUES (4)`,
      );
      onTestFinished(() => arrange(subject.url, `DROP TABLE ${child}; DROP SCHEMA ${other}`));
      const shop = await openShop(subject, { edit });
      expect((await shop.call('drop_client', client(4))).refusal?.code).toBe('would-cascade');
      await shop.sql(`DELETE FROM ${child}`);
      await shop.propose('drop_client', client(4));
    });

    if (engine === 'postgres')
      it('follows keys to a partition, and to a computed column', async () => {
        await arrange(
          subject.url,
          `CREATE TABLE sale (id int, year int, UNIQUE (id, year)) PARTITION BY LIST (year);
           CREATE TABLE sale_1 PARTITION OF sale (UNIQUE (id)) FOR VALUES IN (1);
           CREATE TABLE sale_2 PARTITION OF sale FOR VALUES IN (2);
           CREATE TABLE memo (id int REFERENCES sale_1 (id) ON DELETE CASCADE);
           CREATE TABLE shelf (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED UNIQUE);
           CREATE TABLE box (twice int REFERENCES shelf (twice) ON UPDATE CASCADE);
           INSERT INTO sale VALUES (1, 1); INSERT INTO memo VALUES (1); INSERT INTO shelf VALUES (1, 1); INSERT INTO box VALUES (2)`,
        );
        const more = (text: string, s: string) => `${edit(text, s)}
  - { name: drop_sale, table: public.sale, operation: delete, key: [id, year] }
  - { name: edit_shelf, table: public.shelf, operation: update, key: [id], fields: { n: {} } }`;
        const shop = await openShop(subject, { edit: more });
        expect((await shop.call('drop_sale', { key: { id: 1, year: 1 } })).refusal?.code).toBe(
          'would-cascade',
        );
        expect((await shop.call('edit_shelf', { key: { id: 1 }, values: { n: 2 } })).refusal?.code).toBe(
          'would-cascade',
        );
      });
  });
