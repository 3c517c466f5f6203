import { text } from 'node:stream/consumers';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { openStorage } from '../../src/stores/open-storage.js';
import { countersign } from '../support/cli.js';
import { createDatabase, onPostgres } from '../support/databases.js';
import { findProgram, startPostgres } from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { makeShop } from './shop.js';
import { ask, connectAgent, eventually, mockServer, watch } from './site.js';

// `notes` has no unique key, so a write that ran twice would leave two rows.
const WAIT_FOR_LOCK = `
  CREATE FUNCTION wait_for_lock() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$;
  CREATE TRIGGER held AFTER INSERT ON notes FOR EACH ROW EXECUTE FUNCTION wait_for_lock()`;

const ownPostgres = { present: findProgram('initdb') !== undefined, remedy: 'install PostgreSQL' };

describeWith([ownPostgres], 'three servers on one PostgreSQL Docket', () => {
  it('show a write live and run it once, through a kill and a restart of the database', async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const [db, docket] = [await createDatabase(postgres.url), await createDatabase(postgres.url)];
    const flags = await flagsFor(await makeShop(scratchFolder(), db));
    await onPostgres(db, WAIT_FOR_LOCK);
    const notices: { event: string; entryId: string }[] = [];
    const hook = await mockServer(async (request, response) => {
      notices.push(JSON.parse(await text(request)).countersign);
      response.end();
    });
    const start = async () => {
      const server = await startServe([
        ...flags,
        '--docket',
        docket,
        '--webhook-url',
        hook,
        '--webhook-secret',
        'a-secret-of-some-length',
      ]);
      onTestFinished(async () => void (await server.stop()));
      return server;
    };
    const [first, second, third] = await Promise.all([start(), start(), start()]);
    const storage = await openStorage(docket);
    const { token: agentToken } = await storage.tokens.create({
      role: 'agent',
      name: 'support',
      tenant: 'default',
    });
    const { token } = await storage.tokens.create({ role: 'reviewer', name: 'ana', tenant: 'default' });
    await storage.close();

    const stream = await watch(second.origin, token);
    const shown = (change: object) =>
      eventually(() => expect(stream.events()).toContainEqual(expect.objectContaining(change)));
    const propose = async (origin: string, id: number) => {
      const values = { id, customer_id: 1, body: 'Called.' };
      const { structuredContent } = await (await connectAgent(origin, agentToken)).callTool({
        name: 'add_note',
        arguments: { values },
      });
      expect(structuredContent).toHaveProperty('entryId');
      return structuredContent as { entryId: string };
    };
    const approve = async (entryId: string) =>
      (
        await ask(third.origin, `POST /api/entries/${entryId}/decision`, {
          token,
          body: { decision: 'approve' },
        })
      ).status;

    const { entryId } = await propose(first.origin, 1);
    await shown({ entryId, status: 'pending' });
    await eventually(() => expect(notices).toHaveLength(1));

    // The trigger waits for this lock, so the kill and the restart come in the middle of the write.
    const holder = new pg.Client(db).on('error', () => {});
    await holder.connect();
    await holder.query('SELECT pg_advisory_lock(1)');
    expect(await approve(entryId)).toBe(200);
    await eventually(async () =>
      expect(
        await onPostgres(
          db,
          "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND NOT granted",
        ),
      ).toHaveLength(1),
    );
    await first.stop('SIGKILL');
    await postgres.restart();

    await shown({ entryId, execution: 'executed' });
    await eventually(async () => expect(await approve(entryId)).toBe(409));
    expect(await eventually(() => propose(third.origin, 1))).toMatchObject({
      entryId,
      execution: 'executed',
    });
    const later = await eventually(() => propose(third.origin, 2));
    await shown({ entryId: later.entryId, status: 'pending' });
    expect(await onPostgres(db, 'SELECT id FROM notes')).toEqual([{ id: 1 }]);

    // Only a notice that the kill or the restart interrupted may come twice.
    await eventually(() =>
      expect(notices).toContainEqual(expect.objectContaining({ entryId: later.entryId })),
    );
    expect(await Promise.all([second.stop(), third.stop()])).toEqual([0, 0]);
    expect(notices.filter((notice) => notice.entryId === later.entryId)).toHaveLength(1);
    expect((await countersign(['audit', 'verify', '--docket', docket])).status).toBe(0);
  });
});
