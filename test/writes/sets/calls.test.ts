import { expect, it } from 'vitest';
import type { WriteEngine } from '../../../src/engines/engine.js';
import { EngineError } from '../../../src/engines/engine-error.js';
import { describeEngine } from '../../engines/subjects.js';
import { onMysql } from '../../support/databases.js';
import { openShop, reviewer, type ShopOptions } from '../shop.js';

const TABLE =
  'CREATE TABLE tally (id INTEGER PRIMARY KEY, total DECIMAL(8,2) NOT NULL CHECK (total < 100)); INSERT INTO tally VALUES (1, 0)';
const ADD = 'UPDATE tally SET total = total + amount';

const ROUTINES = {
  postgres: [
    `CREATE PROCEDURE plain(amount numeric, INOUT note text DEFAULT 'x') SECURITY DEFINER LANGUAGE plpgsql AS $$ BEGIN ${ADD}; END $$`,
    `CREATE FUNCTION valued(skipped int DEFAULT 0, amount numeric DEFAULT 0) RETURNS int SECURITY DEFINER LANGUAGE sql AS $$ ${ADD} RETURNING 1 $$`,
    `CREATE PROCEDURE commits(amount numeric) SECURITY DEFINER LANGUAGE plpgsql AS $$ BEGIN ${ADD}; COMMIT; ${ADD}; END $$`,
  ],
  mysql: [
    `CREATE PROCEDURE plain(amount DECIMAL(8,2), OUT note TEXT) BEGIN ${ADD}; SELECT 1; END`,
    `CREATE FUNCTION valued(amount DECIMAL(8,2)) RETURNS INT DETERMINISTIC BEGIN ${ADD}; RETURN 1; END`,
    `CREATE PROCEDURE commits(amount DECIMAL(8,2)) BEGIN ${ADD}; COMMIT; ${ADD}; END`,
  ],
};

const contractFor = (schema: string, field = 'amount') => `
version: "1.0"
name: calls
semantic: { allowed_tables: [{ schema: ${schema}, tables: [tally] }] }
writes:
${['plain', 'valued', 'commits'].map((name) => `  - { name: ${name}, operation: call, procedure: ${schema}.${name}, fields: { ${field}: { required: true, min: 1 } } }`).join('\n')}
`;

/** The connection is lost once, just after the procedure has returned. */
const losingCall = (writer: WriteEngine): WriteEngine => {
  let isLost = false;
  return {
    ...writer,
    transaction: (work) =>
      writer.transaction((real) =>
        work({
          async execute(...statement) {
            const result = await real.execute(...statement);
            if (isLost || !statement[0].startsWith('CALL')) return result;
            isLost = true;
            throw new EngineError('connection', 'The connection has been lost.');
          },
        }),
      ),
  };
};

for (const engine of ['postgres', 'mysql'] as const)
  describeEngine(engine, [TABLE, ...ROUTINES[engine]].join(';\n'), (subject) => {
    async function open(options: ShopOptions = {}) {
      const shop = await openShop(subject, { edit: (_, schema) => contractFor(schema), ...options });
      await shop.sql('UPDATE tally SET total = 0');
      const run = async (name: string, amount: string) =>
        shop.approve(await shop.propose(name, { values: { amount } }));
      return { ...shop, run, total: async () => Number(await shop.value('SELECT total FROM tally')) };
    }

    it('calls a procedure or a function once, which its card says cannot be undone', async () => {
      const shop = await open();
      expect((await shop.call('plain', { values: { amount: '0' } })).text).toContain('at least 1');
      const done = await shop.run('plain', '1.25');
      expect(done).toMatchObject({
        operation: 'call',
        execution: 'executed',
        irreversible: expect.stringContaining('procedure'),
      });
      expect(done.warnings.join()).toContain('not shown, and cannot be undone');
      await expect(shop.reviews.undo(reviewer('audit'), done.entryId)).rejects.toMatchObject({
        code: 'undo-impossible',
      });
      expect((await shop.call('plain', { values: { amount: '1.25' } })).refusal?.code).toBe('sent-before');
      await shop.run('valued', '2');
      expect((await shop.run('plain', '99')).outcome).toMatchObject({ code: 'check-failed' });
      expect(await shop.total()).toBe(3.25);
    });

    it('never runs twice a procedure that commits by itself, and says so if it may have kept part', async () => {
      const shop = await open();
      const [whole, part] = [await shop.run('commits', '10'), await shop.run('commits', '50')];
      const expected =
        engine === 'mysql'
          ? ['applied', 'call-interrupted', 70]
          : ['database-refused', 'database-refused', 0];
      expect([whole.outcome?.code, part.outcome?.code, await shop.total()]).toEqual(expected);
    });

    it('runs a call at most once when its connection is lost', async () => {
      const shop = await open({ wrapWriter: losingCall });
      const { entryId } = await shop.run(engine === 'mysql' ? 'commits' : 'plain', '7');
      const { outcome } = await shop.settled(entryId);
      expect([outcome?.code, await shop.total()]).toEqual([
        engine === 'mysql' ? 'call-interrupted' : 'applied',
        7,
      ]);
    });

    if (engine === 'mysql')
      it('waits for the call of an executor that lives, and gives up that of one that has died', async () => {
        const shop = await open();
        const entryId = await shop.propose('plain', { values: { amount: '8' } });
        const holder = await shop.writer.transaction(async (each) => {
          await each.execute("SELECT get_lock('countersign 0', 0)");
          return (await each.execute('SELECT connection_id()')).rows[0]?.[0];
        });
        const { hash } = await shop.view(entryId);
        await shop.sql(
          `INSERT INTO countersign_applied VALUES ('${entryId}', '${hash}', 'called', 'running countersign 0', '${shop.clock.now().toISOString()}')`,
        );
        expect((await shop.approve(entryId)).execution).toBe('unexecuted');
        await onMysql(subject.url, `KILL ${holder}`);
        await expect.poll(async () => (await shop.settled(entryId)).outcome?.code).toBe('call-interrupted');
        expect(await shop.total()).toBe(0);
      });

    it('refuses at start-up fields that are not the arguments', async () => {
      await expect(
        open({ edit: (_, schema) => contractFor(schema, 'sum'), database: subject.database }),
      ).rejects.toThrow(/must be the arguments of \w+\.commits, which takes \(amount\)/);
    });
  });
