// A write's effects beyond the values that it sets: triggers, and foreign keys that cascade.
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { describeEngine } from '../engines/subjects.js';
import { onPostgres } from '../support/databases.js';
import { openShop } from './shop.js';
import { schemaFor } from './shop-definition.js';

const NOTES = `CREATE TABLE note (id INTEGER PRIMARY KEY, org VARCHAR(10), customer_id INTEGER, reply_to INTEGER,
    FOREIGN KEY (customer_id) REFERENCES customer (id) ON DELETE CASCADE,
    FOREIGN KEY (reply_to) REFERENCES note (id) ON DELETE CASCADE);
  INSERT INTO note VALUES (1, 'acme', 1, 1), (2, 'acme', NULL, 1)`;

const MOVES_TO_ZETA = {
  sqlite:
    "CREATE TRIGGER moves AFTER UPDATE OF city ON customer BEGIN UPDATE customer SET org = 'zeta' WHERE id = NEW.id; END",
  mysql: "CREATE TRIGGER moves BEFORE UPDATE ON customer FOR EACH ROW SET NEW.org = 'zeta'",
  postgres: `CREATE FUNCTION moves() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.org = 'zeta'; RETURN NEW; END $$;
    CREATE TRIGGER moves BEFORE UPDATE ON customer FOR EACH ROW EXECUTE FUNCTION moves()`,
};

// DuckDB has neither triggers nor cascading foreign keys.
for (const engine of ['sqlite', 'postgres', 'mysql'] as const)
  describeEngine(engine, [schemaFor(engine), NOTES, MOVES_TO_ZETA[engine]].join(';\n'), (subject) => {
    it("fails an update that a trigger carries out of the proposer's rows", async () => {
      const shop = await openShop(subject);
      const entryId = await shop.propose('update_customer', { key: { id: 2 }, values: { city: 'Lyon' } });
      expect((await shop.approve(entryId)).outcome?.code).toBe('outside-row-rules');
      expect(await shop.sql('SELECT org, city FROM customer WHERE id = 2')).toEqual([['acme', 'Rome']]);
    });

    it("keeps a declared cascade, at any depth, within the proposer's rows", async () => {
      const edit = (text: string) =>
        text.replace('name: delete_customer,', 'name: delete_customer, cascade: true,');
      const shop = await openShop(subject, { edit });
      const remove = (request_id: string) => ({ key: { id: 1 }, request_id });
      const entryId = await shop.propose('delete_customer', remove('first'));
      await shop.sql("INSERT INTO note VALUES (3, 'zeta', NULL, 2)");
      expect((await shop.approve(entryId)).outcome?.code).toBe('outside-row-rules');
      expect((await shop.call('delete_customer', remove('second'))).refusal?.code).toBe('outside-row-rules');
      expect(await shop.value('SELECT count(*) FROM note')).toBe(3);

      await shop.approve(await shop.propose('delete_customer', remove('third'), 'group'));
      expect(await shop.value('SELECT count(*) FROM note')).toBe(0);
    });

    it.each([
      [
        'through their parent',
        (s: string) => `{ table: ${s}.label, through: { invoice_id: ${s}.invoice.id } }`,
        undefined,
      ],
      [
        'by a condition',
        (s: string) => `{ table: ${s}.label, where: "word <> 'gift'" }`,
        'outside-row-rules',
      ],
      ['by nothing', (s: string) => `{ table: ${s}.note, where: "TRUE" }`, 'outside-row-rules'],
    ])('judges a cascade into rows that are granted %s', async (_, entry, code) => {
      const edit = (text: string, s: string) =>
        text.replace(`${s}.label, `, '').replace('access:\n', `access:\n  rows: [${entry(s)}]\n`);
      const shop = await openShop(subject, { edit });
      expect((await shop.call('purge_line', { key: { invoice_id: 98, place: 1 } })).refusal?.code).toBe(code);
    });

    if (engine === 'postgres')
      it('refuses an undeclared cascade into rows that row-level security hides', async () => {
        const writeUrl = new URL(subject.url);
        const role = `writer_${writeUrl.pathname.slice(1)}`;
        await onPostgres(
          subject.url,
          `CREATE ROLE ${role}; GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role}; ALTER TABLE label ENABLE ROW LEVEL SECURITY`,
        );
        onTestFinished(
          async () => void (await onPostgres(subject.url, `DROP OWNED BY ${role}; DROP ROLE ${role}`)),
        );
        writeUrl.searchParams.set('options', `-c role=${role}`);
        const database = await openDatabase({ url: subject.url, writable: true, writeUrl: writeUrl.href });
        onTestFinished(() => database.close());
        const shop = await openShop(subject, { database });
        const hidden = await shop.writer.transaction((each) => each.execute('SELECT * FROM label'));
        expect(hidden.rows).toEqual([]);
        expect((await shop.call('delete_line', { key: { invoice_id: 98, place: 1 } })).refusal?.code).toBe(
          'would-cascade',
        );
      });
  });
