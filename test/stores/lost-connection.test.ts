import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { StorageError } from '../../src/stores/index.js';
import { describeWith } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

/** A cable to the test server that can be pulled. */
async function cableTo(url: string) {
  const { hostname, port } = new URL(url);
  const sockets = new Set<Socket>();
  let connected = true;
  const server = createServer((client) => {
    if (!connected) return void client.destroy();
    const upstream = connect(Number(port || 5432), hostname);
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${(server.address() as AddressInfo).port}` }).href,
    pull() {
      connected = false;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      connected = true;
    },
  };
}

describeWith([postgresServer], 'a lost connection to the Docket', () => {
  it('is a clear error and no approval, and everything recovers without a restart', async () => {
    const url = await freshPostgres();
    const cable = await cableTo(url);
    const storage = await openForTest(cable.url);
    const elsewhere = createGate({ docket: (await openForTest(url)).docket });
    const gate = createGate({ docket: storage.docket, authorization: allowAll });
    // This one loses the connection between reading the entry and writing the decision.
    const unlucky = createGate({
      docket: storage.docket,
      authorization: { mayDecide: () => cable.pull() === undefined },
    });
    const heard: string[] = [];
    await storage.subscribe(({ entryId }) => heard.push(entryId));
    const id = await fileOne(gate, proposalOf(1));

    await expect(unlucky.decide(id, { kind: 'approve' }, turnOf())).rejects.toThrow(StorageError);
    await expect(fileOne(gate, proposalOf(2, { maxPending: 9 }))).rejects.toThrow(
      /^The Docket at postgres:.* is unavailable/,
    );
    expect(await storage.healthy()).toBe(false);
    await storage.audit.record({
      kind: 'read',
      tenant: 'acme',
      principal: null,
      contractDigest: null,
      detail: {},
    });
    const missed = await fileOne(elsewhere, proposalOf(3));

    cable.mend();
    await vi.waitUntil(() => storage.healthy(), 60_000);
    expect(await gate.get(id, turnOf())).toMatchObject({ status: 'pending' });
    await vi.waitFor(() => expect(heard).toEqual([id, missed]), 60_000);
    expect(await gate.decide(id, { kind: 'approve' }, turnOf())).toMatchObject({ status: 'approved' });
    expect(await storage.audit.verify()).toMatchObject({ ok: true, checked: 4 });
  });
});
