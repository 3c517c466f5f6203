// Two `serve` processes over a target and a Docket, each on a private PostgreSQL server behind a relay.
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStorage } from '../../dist/stores/open-storage.js';
import { onPostgres } from '../../test/support/databases.js';
import { startPostgres } from '../../test/support/local-servers.js';
import { startServe } from '../../test/support/serve.js';
import { startRelay } from '../../test/support/start-relay.js';
import { AGENTS } from '../server/agents.js';
import { contractText, SHOPS, TABLES } from './bank.js';

export type Site = Awaited<ReturnType<typeof startSite>>;

/** `onEnd` is given what must be stopped, in the order that it was started. */
export async function startSite(onEnd: (stop: () => unknown) => void) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-soak-'));
  onEnd(() => rmSync(folder, { recursive: true }));
  const database = async () => {
    const server = await startPostgres();
    onEnd(server.stop);
    const relay = await startRelay(server.url);
    onEnd(relay.close);
    return { server, relay };
  };
  const [target, docket] = [await database(), await database()];
  await onPostgres(target.server.url, TABLES);

  const storage = await openStorage(docket.server.url);
  const agents: { token: string; shop: number }[] = [];
  for (let index = 0; index < AGENTS; index++) {
    const attributes = { shop: index % SHOPS };
    const request = { role: 'agent', name: `agent-${index}`, tenant: 'default', attributes } as const;
    agents.push({ token: (await storage.tokens.create(request)).token, ...attributes });
  }
  const reviewer = (await storage.tokens.create({ role: 'reviewer', name: 'ana', tenant: 'default' })).token;
  await storage.close();

  const contract = join(folder, 'contract.yml');
  let editions = 0;
  const editContract = () => {
    writeFileSync(`${contract}.new`, contractText(++editions));
    renameSync(`${contract}.new`, contract);
  };
  editContract();
  const flags = ['--contract', contract, '--db', target.relay.url, '--docket', docket.relay.url];
  const serve = async () => {
    const gateway = await startServe([...flags, '--log-level', 'warn']);
    onEnd(() => gateway.stop());
    return gateway;
  };
  const gateways = [await serve(), await serve()] as const;
  return { target, docket, gateways, agents, reviewer, editContract, editions: () => editions };
}
