import { expect, it } from 'vitest';
import { describeEngine } from '../engines/subjects.js';
import { relayTo } from '../support/relay.js';
import { openForTest } from '../support/storage.js';

describeEngine('postgres', 'SELECT 1', (server) => {
  it("gives up a Docket's silent connections, and goes on with new ones", async () => {
    const relay = await relayTo(server.url);
    const { tokens } = await openForTest(relay.url);
    const create = (name: string) => tokens.create({ role: 'agent', name, tenant: 'default' });
    await Promise.all([...'abcde'].map(create));
    relay.silence();
    await expect(create('lost')).rejects.toThrow('went silent');
    await create('heard');
  });
});
