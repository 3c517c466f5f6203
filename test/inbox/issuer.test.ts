import { request } from 'node:http';
import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { connectAgent, eventually, mockServer } from '../server/site.js';
import { chainShop } from '../support/chain-shop.js';
import { countersign } from '../support/cli.js';
import { INBOX_CLIENT, startIssuer } from '../support/issuer.js';
import { describeWith } from '../support/needs.js';
import { startServe } from '../support/serve.js';
import { button, cardShows, chromiumProgram, launchBrowser, shows } from './support/browser.js';

const ACCOUNTS = {
  dana: { email: 'dana@example.com', groups: ['approvers'], realm_access: { roles: ['finance'] } },
  bo: { email: 'bo@example.com', groups: ['staff'], realm_access: { roles: ['finance'] } },
};

/** Two processes behind one address. One begins each sign-in, and the other finishes it. */
async function openCluster() {
  const origin = await mockServer((incoming, outgoing) => {
    const { url = '', method, headers } = incoming;
    const to = servers[url === '/api/sign-in' ? 0 : 1]?.origin;
    const passed = request(to + url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(passed.on('error', () => outgoing.destroy()));
  });
  const issuer = await startIssuer(ACCOUNTS, origin);
  onTestFinished(issuer.close);
  const shop = await chainShop();
  const docket = ['--docket', shop.docket];
  const made = await countersign(['token', 'create', ...docket, '--agent', 'bot', '--role', 'buyer']);
  const flags = [
    ...[...shop.flags, ...docket, '--public-url', origin, '--oidc-issuer', issuer.url],
    ...['--oidc-client-id', INBOX_CLIENT.id, '--oidc-client-secret', INBOX_CLIENT.secret],
    ...['--oidc-reviewer', 'groups=approvers', '--oidc-principal-claim', 'email'],
  ];
  const servers = await Promise.all([startServe(flags), startServe(flags)]);
  onTestFinished(async () => void (await Promise.all(servers.map(({ stop }) => stop()))));
  return { origin, issuer: issuer.url, servers, agent: await connectAgent(origin, made.stdout.trim()) };
}

const leave = (page: Page) => page.getByRole('button', { name: /^Sign in at/ }).click();

async function logIn(page: Page, account: string) {
  await leave(page);
  await page.getByLabel('Account', { exact: true }).fill(account);
  await button(page, 'Continue').click();
}

describeWith([chromiumProgram], "signing in at the company's issuer", () => {
  const { visitor } = launchBrowser();

  it("leads a reviewer, and no one else, from an agent's link to an approval", async () => {
    const cluster = await openCluster();
    const { origin, agent } = cluster;
    const filed = await agent.callTool({
      name: 'set_price',
      arguments: { key: { id: 1 }, values: { price: 12 } },
    });
    const entryUrl = `${origin}/entries/${Object(filed.structuredContent).entryId}`;
    const page = await visitor(cluster);

    await page.goto('/sign-in?code=stray&state=stray');
    await shows(page, 'That sign-in was not begun in this tab');
    await page.goto(entryUrl);
    await leave(page);
    await button(page, 'Cancel').click();
    await shows(page, 'The sign-in did not go through');
    await logIn(page, 'bo');
    await shows(page, 'bo@example.com is not a reviewer here');

    await logIn(page, 'dana');
    await cardShows(page, 'price');
    expect(page.url()).toBe(entryUrl);
    await button(page, 'Approve').click();
    await cardShows(page, 'Approved by dana@example.com');
    await eventually(async () => {
      const read = await agent.callTool({
        name: 'run_query',
        arguments: { sql: 'SELECT price FROM main.products' },
      });
      expect(read.structuredContent).toMatchObject({ rows: [[12]] });
    });

    await button(page, 'Sign out').click();
    await leave(page);
    await page.getByLabel('Account', { exact: true }).waitFor();
  });
});
