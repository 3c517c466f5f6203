import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createdWith, NEEDS } from '../engines/subjects.js';
import { countersign } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { freshPostgres } from '../support/servers.js';
import { ask, openSite } from './site.js';

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

for (const store of ['sqlite', 'postgres'] as const)
  describeWith(NEEDS[store], `two gateways that share a Docket in ${store}`, () => {
    it("each take only their own contract's agent tokens", async () => {
      const folder = scratchFolder();
      const docket = [
        '--docket',
        store === 'sqlite' ? `sqlite:${join(folder, 'docket')}` : await freshPostgres(),
      ];
      const db = await createdWith('sqlite', 'CREATE TABLE t (n INTEGER)');
      const serve = async (name: string) => {
        const contract = ['--contract', join(folder, `${name}.yml`)];
        writeFileSync(
          contract[1] ?? '',
          `name: ${name}\nsemantic: { allowed_tables: [{ schema: main, tables: [t] }] }`,
        );
        const { origin, stop } = await startServe([...contract, '--db', db, ...docket]);
        onTestFinished(async () => void (await stop()));
        const headers = { accept: 'application/json, text/event-stream' };
        return {
          contract,
          call: (token: string) => ask(origin, 'POST /mcp', { token, body: PING, headers }),
        };
      };
      const token = async (...flags: string[]) =>
        (await countersign(['token', 'create', '--agent', 'ann', ...docket, ...flags])).stdout.trim();

      const shop = await serve('shop');
      const [forShop, forAny] = [await token(...shop.contract), await token()];
      expect((await shop.call(forAny)).status).toBe(200);
      const payroll = await serve('payroll');
      expect((await shop.call(forShop)).status).toBe(200);
      expect(await payroll.call(forShop)).toMatchObject({
        status: 403,
        text: expect.stringContaining('another contract'),
      });
      for (const { call } of [shop, payroll])
        expect(await call(forAny)).toMatchObject({
          status: 403,
          text: expect.stringContaining('--contract FILE'),
        });
    });
  });

it('filters the log by principal, and refuses a parameter that it would ignore', async () => {
  const { storage, ask: request, ana } = await openSite();
  for (const principal of ['ann', 'ann2', 'a"é', null])
    await storage.audit.record({
      kind: 'read',
      tenant: 'default',
      principal,
      contractDigest: null,
      detail: { principal: 'ann' },
    });
  const principals = async (query: string) => {
    const { status, json } = await request(`GET /api/log?${query}`, { token: ana });
    return status === 200 ? json.items.map((item: { principal: string }) => item.principal) : status;
  };
  expect(await principals('principal=ann')).toEqual(['ann']);
  expect(await principals(`principal=${encodeURIComponent('a"é')}`)).toEqual(['a"é']);
  expect(await principals('principal=nobody')).toEqual([]);
  expect(await principals('principle=ann')).toBe(400);
  expect(await principals('principal=ann&principal=ann2')).toBe(400);
  expect((await request('GET /api/entries?stauts=pending', { token: ana })).status).toBe(400);
});
